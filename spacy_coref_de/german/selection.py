"""Markables for phrases that a user has chosen."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy_coref_de.german.markables import describe, find_markables, in_reading_order, make_group
from spacy_coref_de.german.nominals import make_nominal
from spacy_coref_de.german.syntax import Syntax
from spacy_coref_de.resolution.markable import Markable


class Choice(NamedTuple):
    start: int
    end: int
    heads: tuple[int, ...]  # Empty if not given.
    root: int
    kind: str  # Empty to keep the kind that the parse suggests.


def select_markables(syntax: Syntax, choices: Iterable[Choice]) -> list[Markable]:
    """A phrase that we would have found ourselves keeps all that we know of it. Any other is read as a noun."""
    found = find_markables(syntax)
    known: dict[tuple[int, ...], Markable] = {(markable.root,): markable for markable in found if not markable.members}
    known |= {markable.heads: markable for markable in found}
    by_extent = {(markable.start, markable.end): markable for markable in found}

    def headed_by(heads: tuple[int, ...]) -> Markable:
        if heads in known:
            return known[heads]
        if len(heads) > 1:
            known[heads] = make_group([headed_by((head,)) for head in heads], syntax)
        else:
            known[heads] = make_nominal(syntax, heads[0], list(heads))
            known[heads].doubtful = False
            describe(known[heads], syntax)
        return known[heads]

    selected: dict[Markable, None] = {}
    for start, end, heads, root, kind in choices:
        markable = headed_by(heads) if heads else by_extent.get((start, end)) or headed_by((root,))
        markable.start, markable.end, markable.kind = start, end, kind or markable.kind
        selected[markable] = None
    return in_reading_order(list(selected))
