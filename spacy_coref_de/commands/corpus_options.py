"""What `evaluate`, `compare` and `convert` share."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from spacy_coref_de.output.marking import one_line

if TYPE_CHECKING:
    from spacy_coref_de.evaluation import Alignment

CorpusFormat = Literal["jsonl", "conllu", "conll", "spacy", "semeval", "mmax2"]
Criterion = Literal["immediate", "inferred", "any", "anchor"]

Key = Annotated[Path, typer.Argument(help="The labelled corpus: a file or a folder, in any format that convert reads.")]
Match = Annotated[
    Literal["head", "exact"], typer.Option(help="Whether mentions match by their head or their whole span.")
]
Pipeline = Annotated[str, typer.Option(help="The spaCy pipeline for a key that lacks heads or parts of speech.")]
Format = Annotated[CorpusFormat | None, typer.Option(help="The format of all files, if extension and content mislead.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show warnings as one line each, without Python's file and line."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: typer.echo(f"Warning: {message}", err=True)
        yield


def align_files(
    key: Path,
    responses: Sequence[Path],
    *,
    match: str,
    singletons: bool,
    tagged: bool,
    pipeline: str,
    format: str | None,
) -> list[list["Alignment"]]:
    from spacy_coref_de.corpora.formats import corpus_files, read_corpus
    from spacy_coref_de.evaluation import align_corpora
    from spacy_coref_de.evaluation.parsing import has_heads

    formats = {found for path in (key, *responses) for _, found in corpus_files(path, format)}
    with plain_warnings():
        keys = list(read_corpus(key, format))
        texts = {document.id: document.text for document in keys}
        systems = [list(read_corpus(path, format, texts=texts)) for path in responses]
        if match == "head" and formats == {"conllu"} and all(map(has_heads, chain(keys, *systems))):
            match = "strict-head"  # So that the figures are the CorefUD scorer's.
        return align_corpora(keys, *systems, match=match, singletons=singletons, tagged=tagged, pipeline=pipeline)


def percent(fraction: float) -> float:
    return round(100 * fraction, 2)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    """Plain columns that are never cut to the terminal's width: text to the left, figures to the right."""
    table = [header, *rows]
    cells = [[f"{cell:.2f}" if isinstance(cell, float) else one_line(str(cell)) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sides = ["<" if isinstance(cell, str) else ">" for cell in table[-1]]
    for row in cells:
        typer.echo(
            "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=True)).rstrip()
        )
