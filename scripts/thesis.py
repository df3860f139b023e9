"""Rebuild the tables of Tuggener (2016) and Klenner & Tuggener (2011) on labelled corpora. See docs/thesis.md."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language
from spacy.training import Example

from spacy_coref_de.corpora import Document, doc_from_document, read_corpus
from spacy_coref_de.evaluation.parsing import DEFAULT_PIPELINE, load_parser
from spacy_coref_de.evaluation.thesis import Sample
from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.pipeline.training import Labelled, labelled_passage

CORPUS = Path(__file__).resolve().parents[1] / "corpus"


def read(path: Path) -> list[Document]:
    documents = [document for document in read_corpus(path) if document.text.strip()]
    if not any(document.chains for document in documents):
        raise ValueError(f"{path} has no chains.")
    return documents


def parse(documents: list[Document], nlp: Language) -> Iterator[Labelled]:
    for document, doc in zip(documents, nlp.pipe((each.text for each in documents), batch_size=4), strict=True):
        doc.tensor = doc.tensor[:0].copy()  # It is most of a Doc's memory, and no system here reads it.
        yield labelled_passage(Example(doc, doc_from_document(nlp.vocab, document)), read_passage)


def main(
    train: Annotated[Path, typer.Option(help="The corpus to train on.")] = CORPUS / "train.jsonl",
    test: Annotated[list[Path], typer.Option(help="A corpus to measure on. Repeat for more.")] = [CORPUS / "dev.jsonl"],  # noqa: B006
    pipeline: Annotated[str, typer.Option(help="The German pipeline that parses them.")] = DEFAULT_PIPELINE,
    output: Annotated[Path | None, typer.Option(help="Also write the Markdown to this file.")] = None,
) -> None:
    """Train the thesis's system and all that it was compared with, and print their tables as Markdown."""
    try:
        from spacy_coref_de.evaluation.thesis_tables import report

        training, keys = read(train), {str(path): read(path) for path in test}
        nlp = load_parser(pipeline)
        tests = {
            name: [Sample(key, *labelled) for key, labelled in zip(documents, parse(documents, nlp), strict=True)]
            for name, documents in keys.items()
        }
        tables = report(parse(training, nlp), tests)
        typer.echo(tables, nl=False)
        if output is not None:
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_text(tables, encoding="utf-8")
    except (ImportError, OSError, ValueError) as error:
        raise SystemExit(f"Error: {error}") from error


if __name__ == "__main__":
    typer.run(main)
