"""Comparing systems mention by mention (Tuggener 2016, sections 3.2.1, 3.2.3 and 5.4.1)."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_coref_de.evaluation.arcs import TN, TP, Judgement

RIGHT = TP, TN


class Comparison(NamedTuple):
    """`transitions` counts the pairs of different outcomes, commonest first."""

    mentions: int
    transitions: dict[tuple[str, str], int]
    p_value: float

    @property
    def difference(self) -> float:
        """The share of mentions whose outcome differs (equation 3.1)."""
        return sum(self.transitions.values()) / self.mentions if self.mentions else 0.0

    @property
    def corrections(self) -> int:
        return sum(count for (_, after), count in self.transitions.items() if after in RIGHT)

    @property
    def new_errors(self) -> int:
        return sum(count for (before, _), count in self.transitions.items() if before in RIGHT)


def _pool(systems: Sequence[Sequence[Judgement]]) -> list[tuple[Judgement, list[str]]]:
    """Each mention that some system has judged, with all systems' outcomes."""
    pool: dict[object, tuple[Judgement, list[str]]] = {}
    for column, judgements in enumerate(systems):
        for each in judgements:
            pool.setdefault((each.number, each.mention), (each, [TN] * len(systems)))[1][column] = each.outcome
    return list(pool.values())


def compare_systems(first: Sequence[Judgement], second: Sequence[Judgement]) -> Comparison:
    """What changes from one system to another. Both were judged against the same key."""
    outcomes = [(before, after) for _, (before, after) in _pool([first, second])]
    transitions = Counter(pair for pair in outcomes if pair[0] != pair[1])
    gains = [(after in RIGHT) - (before in RIGHT) for before, after in outcomes]
    return Comparison(len(outcomes), dict(transitions.most_common()), _p_value(gains))


def _p_value(gains: list[int]) -> float:
    """Of the two-sided t-test for paired samples."""
    from scipy.stats import ttest_1samp

    if len(gains) < 2 or not any(gains):
        return 1.0
    return float(ttest_1samp(gains, 0).pvalue) if np.ptp(gains) else 0.0


def missed_by_all(*systems: Sequence[Judgement]) -> list[tuple[Judgement, list[str]]]:
    """The mentions that every system gets wrong, each with the systems' outcomes: hard cases, or errors in the key."""
    return [(each, outcomes) for each, outcomes in _pool(systems) if set(outcomes).isdisjoint(RIGHT)]
