"""Choosing the reader or writer for a path."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_coref_de.corpora.docbin import format_docbin, read_docbin
from spacy_coref_de.corpora.document import Document
from spacy_coref_de.corpora.files import write_whole
from spacy_coref_de.corpora.jsonl import format_jsonl, read_jsonl


def read_corpus(path: str | Path, format: str | None = None) -> Iterator[Document]:
    """The documents of a file, or of a folder's files in the order of their names."""
    path = Path(path)
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        yield from (read_docbin if (format or file.suffix[1:]) == "spacy" else read_jsonl)(file)


def write_corpus(documents: Iterable[Document], path: str | Path, format: str | None = None) -> None:
    """Write one file, whole or not at all."""
    with write_whole(path, binary=True) as stream:
        if (format or Path(path).suffix[1:]) == "spacy":
            stream.write(format_docbin(documents))
        else:
            stream.writelines(format_jsonl(document).encode() for document in documents)
