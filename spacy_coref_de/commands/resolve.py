"""The `resolve` command."""

import shutil
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from spacy_coref_de.commands.corpus_options import plain_warnings

OutputFormat = Literal["chains", "jsonl", "text", "html", "conllu", "conll"]
_BY_EXTENSION = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".html": "html",
    ".htm": "html",
    ".conllu": "conllu",
    ".conll": "conll",
}
_OTHER_CORPORA = ".spacy", ".semeval", ".mmax"


def _known_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise typer.BadParameter(f"There is no encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from error
    return encoding


def _choose_format(format: str | None, output: Path | None, *, resolved: bool) -> str:
    from spacy_coref_de.corpora.files import plain_name

    extension = plain_name(output).suffix.lower() if output else ""
    if extension in _OTHER_CORPORA:
        raise typer.BadParameter(
            f"resolve cannot write {extension}. Write .jsonl, which 'spacy-coref-de convert' can turn into .spacy.",
            param_hint="--output",
        )
    chosen = format or _BY_EXTENSION.get(extension, "jsonl" if resolved else "chains")
    if resolved and chosen != "jsonl":
        raise typer.BadParameter(
            "It adds a field to --format jsonl. For that text alone, use --format text.", param_hint="--resolved"
        )
    return chosen


def resolve(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH",
            help="Text files, JSON Lines files with 'id' and 'text', or folders of them. Without any, or for -, "
            "standard input.",
            show_default=False,
        ),
    ] = None,
    format: Annotated[
        OutputFormat | None,
        typer.Option(
            "--format",
            "-f",
            help="chains: the text with its mentions marked; jsonl: chains with offsets; text: the text with its "
            "pronouns replaced; html: a page; conllu: CorefUD; conll: CoNLL-2012. "
            "By default what the extension of --output says, else chains.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="The file to write. It appears only when whole, and an interrupted run resumes."
        ),
    ] = None,
    resolved: Annotated[
        bool, typer.Option("--resolved", help="Add the text with its pronouns replaced to each jsonl record.")
    ] = False,
    model: Annotated[
        str | None, typer.Option(help="fast (the default), trf, salience, or the folder of a model that you trained.")
    ] = None,
    pipeline: Annotated[
        str, typer.Option(help="The German spaCy pipeline that parses: a name or a folder.")
    ] = "de_core_news_md",
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The least probability of a link. Higher gives fewer and surer links."),
    ] = None,
    encoding: Annotated[
        str, typer.Option(callback=_known_encoding, help="The input's encoding, such as cp1252. Output is UTF-8.")
    ] = "utf-8",
    input_format: Annotated[
        Literal["text", "jsonl"] | None, typer.Option(help="The input's format, if extension and content mislead.")
    ] = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, max=256, help="Processes that share the documents, one core each.")
    ] = 1,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress bar and no summary.")] = False,
) -> None:
    """Find the coreference chains of German texts.

    A record or file that cannot be read is reported and left out, and the exit status is then 1.

    \b
    Examples:
      spacy-coref-de resolve article.txt
      echo "Anna kam. Sie lachte." | spacy-coref-de resolve --format text
      spacy-coref-de resolve novel.txt --output novel.html
      spacy-coref-de resolve corpus/ --output chains.jsonl --jobs 4
    """
    from spacy_coref_de.commands.inputs import STANDARD_INPUT, Reader, find_files, protect_input
    from spacy_coref_de.commands.outputs import Output
    from spacy_coref_de.commands.resolve_run import Run
    from spacy_coref_de.texts.loading import Settings

    chosen = _choose_format(format, output, resolved=resolved)
    if not paths and sys.stdin.isatty():
        raise ValueError("Name a file or folder, or pipe text in. To type it, give - as the file.")
    if STANDARD_INPUT in (paths or ()) and sys.stdin.isatty():
        typer.echo("Type the text, and end it with Ctrl-D (on Windows, Ctrl-Z and Enter).", err=True)
    paths, output = paths or [STANDARD_INPUT], None if output == STANDARD_INPUT else output
    if output is not None and (output.is_dir() or not output.parent.is_dir()):
        raise ValueError(f"Cannot write {output}: --output takes a file in a folder that exists.")
    files = find_files(paths)
    protect_input(paths, files, output)
    width = shutil.get_terminal_size().columns if output is None and sys.stdout.isatty() else None
    run = Run(Settings(pipeline, model, threshold), Output(chosen, resolved, width), jobs, quiet=quiet)
    with plain_warnings():
        run.write(Reader(input_format, encoding, run.report), files, output)
    if run.problems:
        raise ValueError(f"Left out: {run.problems:,}, as listed above. Resolved: {run.documents:,}.")
