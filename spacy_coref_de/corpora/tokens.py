"""Tokens and sentences for the formats that cannot do without them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import spacy
from spacy.language import Language

from spacy_coref_de.chains.records import Offsets
from spacy_coref_de.corpora.document import Document

_NOT_SPACE = re.compile(r"\S+")


@cache
def blank_german() -> Language:
    return spacy.blank("de")


def tokens_of(document: Document) -> list[Offsets]:
    """The document's own tokens and any words between them; or spaCy's, cut where a mention starts or ends."""
    text = document.text
    if document.words:
        return document.tokens
    if document.tokens:
        edges = [0, *(edge for token in document.tokens for edge in token), len(text)]
        return sorted([*document.tokens, *_words_in(text, list(zip(edges[::2], edges[1::2], strict=True)))])
    cuts = {token.idx for token in blank_german().tokenizer(text)} | {len(text)}
    for chain in document.chains:
        cuts.update(edge for mention in chain for part in (mention.extent, *mention.heads) for edge in part)
    return _words_in(text, list(pairwise(sorted(cuts))))


def _words_in(text: str, stretches: list[Offsets]) -> list[Offsets]:
    return [match.span() for stretch in stretches for match in _NOT_SPACE.finditer(text, *stretch)]


class TokenIndex:
    """Finds tokens by character offsets."""

    def __init__(self, tokens: Sequence[Offsets]) -> None:
        self._starts = [start for start, _ in tokens]
        self._ends = [end for _, end in tokens]

    def covering(self, offsets: Offsets) -> range:
        """The tokens that share a character with this stretch."""
        return range(bisect_right(self._ends, offsets[0]), bisect_left(self._starts, offsets[1]))
