from io import StringIO

import pytest
from rich.console import Console

from spacy_coref_de.output.terminal import print_chains, print_doc

STORY = "[Anna]0N sucht [[ihren]0q Hund]1n.\n\n[Er]1p? schläft."


def printed(text, chains, heading="", **options):
    console = Console(file=StringIO(), width=33, _environ={}, **options)
    print_chains(text, chains, heading, console)
    return console.file.getvalue()


def test_plain_output(marked):
    assert printed(*marked(STORY)).splitlines() == [
        "[Anna]₀ sucht [[ihren]₀ Hund]₁.",
        "",
        "[Er?]₁ schläft.",
        "",
        "0  Anna: ihren  (weakest link 90%)",
        "1  ihren Hund: Er  (weakest link 30%)",
    ]


def test_a_terminal_gets_a_colour_for_each_chain(marked):
    output = printed(*marked(STORY), force_terminal=True, color_system="256")
    assert "\x1b[38;5;33mAnna\x1b[0m" in output
    assert "\x1b[38;5;166m Hund\x1b[0m" in output


def test_markup_and_escape_codes_stay_text():
    output = printed("[bold]fett[/bold] :smile: \x1b[31m", [], "[/red]\x07")
    assert output == "[/red]␇\n[bold]fett[/bold] :smile: ␛[31m\n\nNo chains.\n"


def test_docs(marked_doc, parser, capsys):
    print_doc(marked_doc(STORY))
    assert capsys.readouterr().out.startswith("[Anna]₀ sucht")
    print_doc(marked_doc(""))
    assert capsys.readouterr().out == "\nNo chains.\n"
    with pytest.raises(ValueError, match="coref_de"):
        print_doc(parser("Anna kam."))
