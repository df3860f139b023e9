"""Chains in a terminal: the text with its mentions in numbered brackets, then the list of entities."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text
from spacy.tokens import Doc

from spacy_coref_de.chains.records import ChainRecord
from spacy_coref_de.output import marking

# Middle tones, which can be read on light and dark backgrounds.
COLOURS = ("color(33)", "color(166)", "color(35)", "color(170)", "color(136)", "color(37)", "color(204)", "color(99)")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def print_doc(doc: Doc, console: Console | None = None) -> None:
    """Print a resolved Doc."""
    print_chains(doc.text, marking.stored_records(doc), console=console)


def print_chains(text: str, chains: Sequence[ChainRecord], heading: str = "", console: Console | None = None) -> None:
    """Print a text and its chains. Outside a terminal there is no colour, and lines are not wrapped."""
    console = console or Console()
    for line in _lines(text, chains, heading):
        console.print(line, soft_wrap=not console.is_terminal)


def _lines(text: str, chains: Sequence[ChainRecord], heading: str) -> Iterator[Text]:
    if heading:
        yield Text(marking.printable(heading), "bold underline")
    yield from _marked_lines(text, chains)
    yield Text()
    if not chains:
        yield Text("No chains.", "dim")
    width = len(str(len(chains) - 1))
    for number, chain in enumerate(chains):
        weakest = marking.weakest_link(chain)
        yield Text.assemble(
            (f"{number:>{width}}  {marking.entity_name(text, chain)}", f"bold {_colour(number)}"),
            f": {marking.other_forms(text, chain)}",
            ("" if weakest is None else f"  (weakest link {weakest:.0%})", "dim"),
        )


def _marked_lines(text: str, chains: Sequence[ChainRecord]) -> Iterator[Text]:
    line, styles = Text(), [""]
    for piece in marking.bracketed(text, chains):
        if isinstance(piece, str):
            first, *others = piece.split("\n")
            line.append(first, styles[-1])
            for other in others:
                yield line
                line = Text.assemble((other, styles[-1]))
        elif piece.opens:
            styles.append(_colour(piece.chain))
            line.append("[", styles[-1])
        else:
            doubt = "?" if marking.is_unsure(piece.mention) else ""
            line.append(f"{doubt}]{str(piece.chain).translate(_SUBSCRIPTS)}", styles.pop())
    if line:
        yield line


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]
