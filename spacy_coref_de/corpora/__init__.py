"""Reading and writing coreference corpora. docs/formats.md describes the formats."""

from spacy_coref_de.corpora.docs import annotate, doc_from_document, document_from_doc
from spacy_coref_de.corpora.document import Document, Mention, Word
from spacy_coref_de.corpora.formats import document_formatter, read_corpus, write_corpus

__all__ = [
    "Document",
    "Mention",
    "Word",
    "annotate",
    "doc_from_document",
    "document_formatter",
    "document_from_doc",
    "read_corpus",
    "write_corpus",
]
