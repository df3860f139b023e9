"""Chains as plain values. Offsets count characters, so they outlive a change of tokens."""

from typing import NamedTuple

Offsets = tuple[int, int]


class AlternativeRecord(NamedTuple):
    """A mention of an entity that lost a link, with that entity's score."""

    start: int
    end: int
    score: float


class MentionRecord(NamedTuple):
    start: int
    end: int
    heads: tuple[Offsets, ...]
    kind: str = "mention"
    score: float | None = None
    antecedent: int | None = None  # A position in the same chain.
    alternatives: tuple[AlternativeRecord, ...] = ()


class ChainRecord(NamedTuple):
    mentions: tuple[MentionRecord, ...]
    main: int = 0
