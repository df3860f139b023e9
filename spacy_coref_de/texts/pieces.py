"""Cutting long texts into pieces, and grouping short ones into batches."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from spacy_coref_de.texts.lines import PARAGRAPH_BREAK

Item = TypeVar("Item")

PIECE = 20_000  # Characters. A longer text is parsed and resolved piece by piece.
BATCH = 12_000  # Characters. The parser is fastest while a batch fits the processor's cache.
# Best first. A full stop after a short word, a capital or a digit may belong to an abbreviation or a date.
_CUTS = [re.compile(cut) for cut in (PARAGRAPH_BREAK, r"(?:[a-zäöüß]{4}\.|[!?]) (?=[A-ZÄÖÜ„»])", r"[.!?;]\W? ", " ")]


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
