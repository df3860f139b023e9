"""MUC, B³, CEAF, BLANC and LEA, as the reference scorers define them (Pradhan et al. 2014; Moosavi and Strube 2016).

Each is computed from the sizes of the chains and of their overlaps, so no pair of mentions is ever listed.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from spacy_coref_de.evaluation.assignment import best_pairs

Chains = Sequence[Collection[Hashable]]
METRICS = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "conll": "CoNLL",
}


class Score(NamedTuple):
    """Precision, recall and F1 as fractions."""

    p: float
    r: float
    f: float

    @classmethod
    def from_counts(cls, right_in_key: float, in_key: float, right_in_response: float, in_response: float) -> "Score":
        r = float(right_in_key / in_key) if in_key else 0.0
        p = float(right_in_response / in_response) if in_response else 0.0
        return cls(p, r, 2 * p * r / (p + r) if p + r else 0.0)

    @classmethod
    def mean(cls, scores: Sequence["Score"]) -> "Score":
        return cls(*(sum(score[i] for score in scores) / max(len(scores), 1) for i in range(3)))


def score_chains(documents: Iterable[tuple[Chains, Chains]]) -> dict[str, Score]:
    """All of `METRICS` over pairs of key and response chains, one pair a document. Equal mentions match."""
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(4))
    for key, response in documents:
        for metric, counts in _count([chain for chain in key if chain], [chain for chain in response if chain]).items():
            totals[metric] += counts
    scores = defaultdict(lambda: Score(0.0, 0.0, 0.0), {name: Score.from_counts(*totals[name]) for name in totals})
    # BLANC leaves out a kind of link that the key lacks (Luo et al. 2014).
    scores["blanc"] = Score.mean([scores[links] for links in ("links", "non-links") if totals[links][1]])
    scores["conll"] = Score.mean([scores[metric] for metric in ("muc", "bcub", "ceafe")])
    return {metric: scores[metric] for metric in METRICS}


def _count(key: Chains, response: Chains) -> dict[str, tuple[float, ...]]:
    """For each metric, the numerator and denominator of recall and then of precision."""
    in_key, in_response = _chain_numbers(key), _chain_numbers(response)
    overlaps = Counter((chain, in_response[mention]) for mention, chain in in_key.items() if mention in in_response)
    key_sizes, response_sizes = ([len(chain) for chain in chains] for chains in (key, response))
    recall = _count_side(key_sizes, response_sizes, overlaps)
    precision = _count_side(response_sizes, key_sizes, {(r, k): size for (k, r), size in overlaps.items()})
    counts: dict[str, tuple[float, ...]] = {metric: (*recall[metric], *precision[metric]) for metric in recall}

    similarities = {(k, r): 2 * size / (key_sizes[k] + response_sizes[r]) for (k, r), size in overlaps.items()}
    by_mention = sum(overlaps[pair] for pair in best_pairs(overlaps))
    by_entity = sum(similarities[pair] for pair in best_pairs(similarities))
    counts["ceafm"] = by_mention, len(in_key), by_mention, len(in_response)
    counts["ceafe"] = by_entity, len(key), by_entity, len(response)

    # Pairs of shared mentions that neither side links, by inclusion and exclusion.
    apart = comb(overlaps.total(), 2) - _shared_links(overlaps, 0) - _shared_links(overlaps, 1) + recall["links"][0]
    key_apart, response_apart = (
        comb(len(in_key), 2) - recall["links"][1],
        comb(len(in_response), 2) - precision["links"][1],
    )
    counts["non-links"] = apart, key_apart, apart, response_apart
    return counts


def _chain_numbers(chains: Chains) -> dict[Hashable, int]:
    numbers = {mention: number for number, chain in enumerate(chains) for mention in chain}
    if len(numbers) != sum(map(len, chains)):
        raise ValueError("A mention may occur only once among a document's chains.")
    return numbers


def _count_side(
    sizes: list[int], other_sizes: list[int], overlaps: dict[tuple[int, int], int]
) -> dict[str, tuple[float, float]]:
    """How much of one side's chains the other side has."""
    mentions, shared = sum(sizes), sum(overlaps.values())
    # LEA gives a singleton one link, to itself.
    lea = sum(
        sizes[own] * comb(size, 2) / comb(sizes[own], 2) if sizes[own] > 1 else other_sizes[other] == 1
        for (own, other), size in overlaps.items()
    )
    return {
        "mentions": (shared, mentions),
        "muc": (shared - len(overlaps), mentions - len(sizes)),
        "bcub": (sum(size**2 / sizes[own] for (own, _), size in overlaps.items()), mentions),
        "lea": (lea, mentions),
        "links": (sum(comb(size, 2) for size in overlaps.values()), sum(comb(size, 2) for size in sizes)),
    }


def _shared_links(overlaps: dict[tuple[int, int], int], side: int) -> int:
    """One side's links between mentions that both sides have."""
    sizes: Counter[int] = Counter()
    for pair, size in overlaps.items():
        sizes[pair[side]] += size
    return sum(comb(size, 2) for size in sizes.values())
