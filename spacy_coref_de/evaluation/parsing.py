"""Parsing a key that lacks the heads or parts of speech that scoring needs."""

from dataclasses import replace

import spacy
from spacy.language import Language

from spacy_coref_de.corpora.docs import document_from_doc
from spacy_coref_de.corpora.document import Document
from spacy_coref_de.texts.pieces import cut

DEFAULT_PIPELINE = "de_core_news_md"


def has_tags(document: Document) -> bool:
    return any(word.tag or word.pos for word in document.words)


def has_tree(document: Document) -> bool:
    return any(word.dep for word in document.words)


def has_heads(document: Document) -> bool:
    return all(mention.heads for chain in document.chains for mention in chain)


def load_parser(name: str) -> Language:
    try:
        nlp = spacy.load(name)
    except OSError as error:
        raise OSError(
            f"The key must be parsed for heads or parts of speech, but the pipeline {name} cannot be loaded. "
            "Run 'spacy-coref-de download', or name another with --pipeline."
        ) from error
    for pipe in nlp.pipe_names:
        if nlp.get_pipe_meta(pipe).factory.startswith("coref_de"):
            nlp.disable_pipe(pipe)
    return nlp


def parse(document: Document, nlp: Language) -> Document:
    """The document with the pipeline's tokens and parse. Where it has tags or named entities of its own, they stay."""
    parsed = replace(document, tokens=[], sentences=[], words=[])
    for offset, text in cut(document.text):
        piece, first = document_from_doc(nlp(text)), len(parsed.tokens)
        if piece.tokens and not (has_tags(piece) and has_tree(piece)):
            raise ValueError("Scoring needs a pipeline that tags and parses German.")
        parsed.tokens += [(start + offset, end + offset) for start, end in piece.tokens]
        parsed.sentences += [(start + offset, end + offset) for start, end in piece.sentences]
        parsed.words += [word._replace(head=(word.head or 0) + first) for word in piece.words]
    own = dict(zip(document.tokens, document.words, strict=False))
    for position, token in enumerate(parsed.tokens):
        if given := own.get(token):
            word = parsed.words[position]
            parsed.words[position] = word._replace(tag=given.tag or word.tag, entity=given.entity or word.entity)
    return parsed
