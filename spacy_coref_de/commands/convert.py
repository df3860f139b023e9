"""The `convert` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from spacy_coref_de.commands.corpus_options import CorpusFormat, plain_warnings


def convert(
    source: Annotated[Path, typer.Argument(help="A corpus: a file, a folder or a tar archive.")],
    target: Annotated[
        Path, typer.Argument(help="The file to write: .jsonl, .conllu, .conll or .spacy. Add .xz to compress.")
    ],
    source_format: Annotated[
        CorpusFormat | None, typer.Option("--from", help="The source's format, if extension and content mislead.")
    ] = None,
    target_format: Annotated[
        Literal["jsonl", "conllu", "conll", "spacy"] | None,
        typer.Option("--to", help="The target's format, if its extension does not say."),
    ] = None,
) -> None:
    """Convert a coreference corpus to JSON Lines, CorefUD CoNLL-U, CoNLL-2012 or .spacy.

    It reads these formats, SemEval-2010 (TüBa-D/Z) and MMAX2.
    """
    from spacy_coref_de.corpora import Document, read_corpus, write_corpus

    if source.is_dir() and target.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"{target} lies in the source folder and would count as part of it. Write it elsewhere.")
    if target.exists() and any(file.exists() and target.samefile(file) for file in (source, *source.rglob("*"))):
        raise ValueError(f"{target} is the source itself. Write to another file.")
    documents = mentions = 0

    def counted() -> Iterator[Document]:
        nonlocal documents, mentions
        for document in read_corpus(source, source_format):
            documents, mentions = documents + 1, mentions + sum(map(len, document.chains))
            yield document
        if not documents:
            raise ValueError(f"{source} holds no documents.")

    with plain_warnings():
        write_corpus(counted(), target, target_format)
    typer.echo(f"Wrote {target}: documents {documents:,}, mentions {mentions:,}.", err=True)
