"""Carrying chains over to the same text as another format spells it."""

from bisect import bisect_left
from collections.abc import Callable

from spacy_coref_de.chains.records import Offsets
from spacy_coref_de.corpora.document import Document, Mention
from spacy_coref_de.corpora.tokens import TokenIndex


def without_spaces(text: str) -> str:
    return "".join(text.split())


def chains_on(document: Document, target: Document) -> list[list[Mention]]:
    """The document's chains with offsets into the target's text."""
    if document.text == target.text:
        return document.chains
    move = _by_character(document, target) or _by_token(document, target)
    if move is None:
        texts = [without_spaces(each.text) for each in (target, document)]
        place = next((i for i, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), min(map(len, texts)))
        ours, theirs = (text[max(place - 15, 0) : place + 15] for text in texts)
        raise ValueError(f"Document {target.id} has another text in the response: {theirs!r} instead of {ours!r}.")

    def moved(mention: Mention) -> Mention:
        start, end = (None, None) if mention.start is None else move(mention.extent)
        return Mention(start, end, tuple(map(move, mention.heads)))

    return [list(map(moved, chain)) for chain in document.chains]


def _by_character(document: Document, target: Document) -> Callable[[Offsets], Offsets] | None:
    """For texts that differ only in whitespace."""
    if without_spaces(document.text) != without_spaces(target.text):
        return None
    old, new = ([i for i, char in enumerate(each.text) if not char.isspace()] for each in (document, target))

    def move(offsets: Offsets) -> Offsets:
        first, stop = (bisect_left(old, offset) for offset in offsets)
        return (new[first], new[stop - 1] + 1) if first < stop else (0, 0)

    return move


def _by_token(document: Document, target: Document) -> Callable[[Offsets], Offsets] | None:
    """Row by row, like the reference scorer: responses in columns often leave out or respell the words."""
    if not document.tokens or len(document.tokens) != len(target.tokens):
        return None
    index = TokenIndex(document.tokens)

    def move(offsets: Offsets) -> Offsets:
        inside = index.covering(offsets)
        return (target.tokens[inside[0]][0], target.tokens[inside[-1]][1]) if inside else (0, 0)

    return move
