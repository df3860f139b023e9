"""Parsing clean text: in pieces of bounded size, with a sentence boundary at every paragraph's end."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from spacy.language import Language
from spacy.tokens import Doc

from spacy_coref_de.pipeline.component import CorefComponent
from spacy_coref_de.texts.lines import PARAGRAPH_BREAK

Item = TypeVar("Item")

PIECE = 20_000  # Characters. A longer text is parsed and resolved piece by piece.
BATCH = 12_000  # Characters. The parser is fastest while a batch fits the processor's cache.
# Best first. A full stop after a short word, a capital or a digit may belong to an abbreviation or a date.
_CUTS = [re.compile(cut) for cut in (PARAGRAPH_BREAK, r"(?:[a-zäöüß]{4}\.|[!?]) (?=[A-ZÄÖÜ„»])", r"[.!?;]\W? ", " ")]


class Parser:
    """The part of a pipeline that comes before its coreference component, and that component."""

    def __init__(self, nlp: Language) -> None:
        for position, (_, component) in enumerate(nlp.pipeline):
            if isinstance(component, CorefComponent):
                self.nlp, self.component, self._skipped = nlp, component, nlp.pipe_names[position:]
                return
        raise ValueError('This pipeline has no coreference component. Call nlp.add_pipe("coref_de") first.')

    def parse(self, pieces: list[str]) -> list[Doc]:
        docs = [self.nlp.make_doc(piece) for piece in pieces]
        for doc, piece in zip(docs, pieces, strict=True):
            _mark_paragraphs(doc, piece)
        return list(self.nlp.pipe(docs, batch_size=len(docs), disable=self._skipped))


def _mark_paragraphs(doc: Doc, text: str) -> None:
    """A break is a token, which stays with the sentence before it."""
    for match in re.finditer(PARAGRAPH_BREAK, text):
        if (gap := doc.char_span(*match.span())) is not None and gap.start > 0:
            doc[gap.start].is_sent_start = False
            if gap.end < len(doc):
                doc[gap.end].is_sent_start = True


def cut(text: str) -> Iterator[tuple[int, str]]:
    """One piece or more, each with its offset. They end with a paragraph if possible, else with a sentence."""
    start = 0
    while len(text) - start > PIECE:
        places = ([match.end() for match in kind.finditer(text, start + PIECE // 4, start + PIECE)] for kind in _CUTS)
        end = next(filter(None, places), [start + PIECE])[-1]
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def batches(sized: Iterable[tuple[Item, int]]) -> Iterator[list[Item]]:
    """Group items, given with their number of characters, into batches of `BATCH` at most. A larger item is alone."""
    batch: list[Item] = []
    total = 0
    for item, size in sized:
        if batch and total + size > BATCH:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size + 20  # So that empty texts fill a batch too.
    if batch:
        yield batch
