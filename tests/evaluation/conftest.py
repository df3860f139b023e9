import re

import pytest

from spacy_coref_de.corpora import Document, Mention


@pytest.fixture(scope="session")
def labelled():
    """Makes a Document of a text in which [1 …] marks a span of chain 1, and {1 …} a head."""

    def make(marked, name="d", **fields):
        text, opened, chains = "", [], {}
        for piece in re.split(r"([\[{]\d |[\]}])", marked):
            if piece.startswith(("[", "{")):
                opened.append((piece[1], len(text)))
            elif piece in ("]", "}"):
                chain, start = opened.pop()
                mention = Mention(start, len(text)) if piece == "]" else Mention(heads=((start, len(text)),))
                chains.setdefault(chain, []).append(mention)
            else:
                text += piece
        return Document(name, text, list(chains.values()), **fields)

    return make
