"""spaCy's own `.spacy` files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import DocBin

from spacy_coref_de.corpora.docs import details_of, doc_from_document, document_from_doc
from spacy_coref_de.corpora.document import Document
from spacy_coref_de.corpora.files import open_bytes, plain_name
from spacy_coref_de.corpora.tokens import blank_german


def read_docbin(path: Path) -> Iterator[Document]:
    with open_bytes(path) as stream:
        data = stream.read()
    try:
        docs = DocBin().from_bytes(data)
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is not a complete .spacy file.") from error
    for number, doc in enumerate(docs.get_docs(blank_german().vocab), 1):
        yield document_from_doc(doc, details_of(doc).get("id", f"{plain_name(path).stem}-{number}"))


def format_docbin(documents: Iterable[Document]) -> bytes:
    docs = (doc_from_document(blank_german().vocab, document) for document in documents)
    return DocBin(store_user_data=True, docs=docs).to_bytes()
