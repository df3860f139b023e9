"""The `resolve` command."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer


def resolve(
    path: Annotated[Path, typer.Argument(help="A text file, or JSON Lines with 'id' and 'text'.")],
    format: Annotated[Literal["chains", "jsonl"], typer.Option(help="What to write.")] = "chains",
    model: Annotated[str, typer.Option(help="fast, trf, salience, or the folder of a trained model.")] = "fast",
    pipeline: Annotated[str, typer.Option(help="The German spaCy pipeline that parses.")] = "de_core_news_md",
    threshold: Annotated[float | None, typer.Option(min=0, max=1, help="The least probability of a link.")] = None,
) -> None:
    """Find the coreference chains of German texts."""
    import spacy

    from spacy_coref_de.corpora import Document, document_formatter, read_corpus
    from spacy_coref_de.corpora.docs import chains_of
    from spacy_coref_de.output.terminal import print_doc

    nlp = spacy.load(pipeline)
    nlp.add_pipe("coref_de", config={"model": model, "threshold": threshold})
    is_jsonl = path.suffix == ".jsonl"
    for document in read_corpus(path) if is_jsonl else [Document(path.name, path.read_text(encoding="utf-8-sig"))]:
        doc = nlp(document.text)
        if format == "chains":
            print_doc(doc)
        else:
            document.chains = chains_of(doc) or []
            sys.stdout.write(document_formatter(format)(document))
