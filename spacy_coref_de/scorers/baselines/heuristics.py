"""Choosing an antecedent by one cue (Tuggener 2016, section 5.4.2; Klenner & Tuggener 2011, section 2.4)."""

import random
from collections import Counter
from collections.abc import Sequence

from spacy_coref_de.resolution.markable import SUBJECT
from spacy_coref_de.scorers.salience.features import Features
from spacy_coref_de.scorers.salience.judge import Weigh
from spacy_coref_de.scorers.salience.training import Corpus

Factors = list[dict[str, float]]


def at_random(kind: str, rows: Sequence[Features]) -> Factors:
    """Seeded by the candidates, so that a text's result depends on no other text."""
    generator = random.Random(repr(rows))
    return [{"chance": generator.random()} for _ in rows]


def most_recent(kind: str, rows: Sequence[Features]) -> Factors:
    return [{"recency": 1 / place} for place in range(1, len(rows) + 1)]


def most_recent_subject(kind: str, rows: Sequence[Features]) -> Factors:
    # Enough to lift the furthest subject over the nearest other candidate.
    bonus = {"subject": len(rows) + 1.0}
    recency = most_recent(kind, rows)
    return [
        factors | bonus if f"role={SUBJECT}" in row else factors for row, factors in zip(rows, recency, strict=True)
    ]


def role_salience(corpus: Corpus) -> Weigh:
    """A role weighs as much as its share of all labelled mentions."""
    counts = Counter(f"role={markable.role}" for _, answers in corpus for markable in answers)
    total = max(counts.total(), 1)
    return lambda _, rows: [{f: counts[f] / total for f in row if f.startswith("role=")} for row in rows]
