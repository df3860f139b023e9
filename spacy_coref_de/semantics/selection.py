"""The measures of the co-occurrence graph (Tuggener 2016, section 6.2), on its exported arrays.

A noun in a relation, and a predicate's slot, are each given by a row number: see `row_number`.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from spacy_coref_de.german.arguments import RELATIONS

LARGEST_COUNT = 2**16 - 1
CACHED_SLOTS = 2048


def row_number(word: Any, relation: Any) -> Any:
    """For the numbers of a word and a relation, or arrays of them."""
    return word * len(RELATIONS) + relation


def compatibilities(by_noun: np.ndarray, by_slot: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Formulas 6.5 and 6.6 for each edge: its count against the highest of the noun and the highest of the slot."""
    weights = np.zeros(len(counts), np.float32)
    for rows in (by_noun, by_slot):
        highest = np.zeros(rows.max() + 1, counts.dtype)
        np.maximum.at(highest, rows, counts)
        weights += counts / highest[rows] / 2
    return weights


class Rows(NamedTuple):
    """A sparse matrix in compressed rows, with sorted columns."""

    starts: list[int]
    columns: np.ndarray
    values: np.ndarray

    @staticmethod
    def pack(
        name: str, rows: np.ndarray, columns: np.ndarray, values: np.ndarray, height: int
    ) -> dict[str, np.ndarray]:
        order = np.lexsort((columns, rows))
        return {
            f"{name}_lengths": np.bincount(rows, minlength=height).astype(np.uint32),
            f"{name}_columns": columns[order].astype(np.min_scalar_type(columns.max(initial=0))),
            f"{name}_values": values[order],
        }

    @classmethod
    def of(cls, lengths: np.ndarray, columns: np.ndarray, values: np.ndarray) -> Self:
        return cls([0, *np.cumsum(lengths).tolist()], columns.astype(np.intp), values)

    def row(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        start, end = self.starts[number], self.starts[number + 1]
        return self.columns[start:end], self.values[start:end]


class Selection:
    """What predicates select, and which nouns and slots are alike."""

    def __init__(self, arrays: Mapping[str, np.ndarray], predicates: int) -> None:
        lengths, columns, counts = (arrays[f"edges_{part}"] for part in ("lengths", "columns", "values"))
        by_noun = np.repeat(np.arange(len(lengths)), lengths)
        nouns, relations = np.divmod(by_noun, len(RELATIONS))
        by_slot = row_number(columns.astype(np.intp), relations)
        weights = compatibilities(by_noun, by_slot, counts)
        # Two stable sorts of small integers, which NumPy does in linear time.
        order = np.argsort(columns, kind="stable")
        order = order[np.argsort(relations[order].astype(np.uint8), kind="stable")]
        slots = row_number(predicates, 0)
        self._predicates, self._nouns = predicates, len(lengths) // len(RELATIONS)
        self._of_noun = Rows.of(lengths, columns, weights)
        self._counts = counts
        self._of_slot = Rows.of(
            np.bincount(relations * predicates + columns, minlength=slots), nouns[order], weights[order]
        )
        self._siblings = Rows.of(*(arrays[f"siblings_{part}"] for part in ("lengths", "columns", "values")))
        self._noun_weights = np.bincount(by_noun, weights, len(lengths))
        self._slot_weights = np.bincount(by_slot, weights, slots)
        self.noun_counts = np.bincount(by_noun, counts, len(lengths))
        self.slot_counts = np.bincount(by_slot, counts, slots)
        self._best_arguments = lru_cache(CACHED_SLOTS)(self._find_best_arguments)

    def arguments(self, slot: int) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the nouns seen in a slot, and their compatibilities."""
        predicate, relation = divmod(slot, len(RELATIONS))
        return self._of_slot.row(relation * self._predicates + predicate)

    def edge(self, noun: int, slot: int) -> tuple[int, float]:
        """The count of a pair and its compatibility (6.5), which is above 0 if it was seen at all."""
        predicates, weights = self._of_noun.row(noun)
        predicate = slot // len(RELATIONS)
        at = predicates.searchsorted(predicate)
        if at == len(predicates) or predicates[at] != predicate:
            return 0, 0.0
        return int(self._counts[self._of_noun.starts[noun] + at]), float(weights[at])

    def sibling_compatibility(self, noun: int, slot: int) -> float:
        """Formula 6.10: the compatibility of the most similar noun seen in the slot, times their similarity."""
        siblings, similarities = self._siblings.row(noun)
        nouns, weights = self.arguments(slot)
        if not len(siblings) or not len(nouns):
            return 0.0
        at = nouns.searchsorted(siblings)
        seen = similarities * (nouns.take(at, mode="clip") == siblings)
        best = seen.argmax()
        return float(seen[best] / 255 * weights[at[best]]) if seen[best] else 0.0

    def noun_similarity(self, first: int, second: int) -> float:
        """Formula 6.9. With nouns in different relations, it is the fit of co-arguments (6.2.3)."""
        shared = _shared_weight(self._of_noun.row(first), self._of_noun.row(second))
        return shared and float(shared / (self._noun_weights[first] + self._noun_weights[second]))

    def slot_similarity(self, first: int, second: int) -> float:
        """Section 6.2.2.3: how far two slots take the same nouns."""
        shared = _shared_weight(self.arguments(first), self.arguments(second))
        return shared and float(shared / (self._slot_weights[first] + self._slot_weights[second]))

    def best_argument_similarity(self, noun: int, slot: int) -> float:
        """Section 6.2.2.2: the mean similarity to the slot's most compatible nouns."""
        own, own_weights = self._of_noun.row(noun)
        if not len(own) or not self.slot_counts[slot]:
            return 0.0
        predicates, weights, starts, totals = self._best_arguments(slot)
        dense = np.zeros(self._predicates, np.float32)
        dense[own] = own_weights
        met = dense.take(predicates)
        shared = np.add.reduceat((met + weights) * (met > 0), starts)
        return float((shared / (totals + self._noun_weights[noun])).sum()) / len(starts)

    def _find_best_arguments(self, slot: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        nouns, compatibility = self.arguments(slot)
        best = nouns[np.argsort(-compatibility, kind="stable")[: min(10, max(3, len(nouns) // 10))]]
        rows = row_number(best, slot % len(RELATIONS))
        predicates, weights = zip(*map(self._of_noun.row, rows), strict=True)
        starts = np.cumsum([0, *map(len, predicates[:-1])])
        return np.concatenate(predicates, dtype=np.int32), np.concatenate(weights), starts, self._noun_weights[rows]


def _shared_weight(first: tuple[np.ndarray, np.ndarray], second: tuple[np.ndarray, np.ndarray]) -> float:
    """The sum of both rows' weights in the columns that they share."""
    (few, few_weights), (many, many_weights) = sorted((first, second), key=lambda row: len(row[0]))
    if not len(few):
        return 0.0
    at = many.searchsorted(few)
    return float((few_weights + many_weights.take(at, mode="clip")) @ (many.take(at, mode="clip") == few))
