"""Feature weights by counting (Tuggener 2016, equation 5.5), and the table that stores them."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from typing import NamedTuple

from spacy_coref_de.scorers.salience.features import Features

SMOOTHING = 2.0
_COLUMNS = ["pronoun", "feature", "value", "weight", "right", "seen"]
_DIGITS = 4


class Instance(NamedTuple):
    """One pronoun in training: its type and, nearest first, each candidate's features and whether it is right."""

    kind: str
    rows: list[Features]
    labels: list[bool]


class Entry(NamedTuple):
    weight: float
    right: int
    seen: int


class Weights:
    """By type of pronoun and feature: how many times likelier than average a candidate with that feature is right."""

    def __init__(self, table: Mapping[tuple[str, str], Entry]) -> None:
        self.table = table
        self._by_kind: dict[str, dict[str, float]] = {}
        for (kind, feature), entry in table.items():
            self._by_kind.setdefault(kind, {})[feature] = entry.weight

    def __call__(self, kind: str, rows: Sequence[Features]) -> list[dict[str, float]]:
        """Each candidate's factors. A feature that training never saw is neutral."""
        weight = self._by_kind.get(kind, {}).get
        return [{feature: weight(feature, 1.0) for feature in row} for row in rows]

    @classmethod
    def count(cls, instances: Iterable[Instance], smoothing: float = SMOOTHING) -> "Weights":
        """`smoothing` adds that many average candidates to each feature's counts. With 0 this is equation 5.5."""
        if smoothing < 0:
            raise ValueError(f"smoothing is a number of candidates, 0 or more, not {smoothing}.")
        seen: Counter[tuple[str, str]] = Counter()
        right: Counter[tuple[str, str]] = Counter()
        candidates: Counter[str] = Counter()
        antecedents: Counter[str] = Counter()
        for kind, rows, labels in instances:
            candidates[kind] += len(labels)
            antecedents[kind] += sum(labels)
            for row, label in zip(rows, labels, strict=True):
                keys = [(kind, feature) for feature in row]
                seen.update(keys)
                if label:
                    right.update(keys)
        table = {}
        for key in sorted(seen):
            bias = candidates[key[0]] / antecedents[key[0]]
            weight = (right[key] * bias + smoothing) / (seen[key] + smoothing)
            table[key] = Entry(float(f"{weight:.{_DIGITS}g}"), right[key], seen[key])
        return cls(table)

    def to_tsv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        writer.writerow(_COLUMNS)
        writer.writerows((kind, *feature.split("=", 1), *entry) for (kind, feature), entry in self.table.items())
        return text.getvalue()

    @classmethod
    def from_tsv(cls, text: str) -> "Weights":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter="\t")
        rows = (row for row in reader if "".join(row).strip())
        if next(rows, None) != _COLUMNS:
            raise ValueError(
                f"A table of salience weights begins with the tab-separated columns {', '.join(_COLUMNS)}."
            )
        table = {}
        for row in rows:
            try:
                kind, name, value, weight, right, seen = row
                entry = table[kind, f"{name}={value}"] = Entry(float(weight), int(right), int(seen))
            except ValueError as error:
                raise ValueError(f"Line {reader.line_num} of the salience weights is malformed: {error}.") from error
            if entry.weight < 0 or not isfinite(entry.weight):
                raise ValueError(f"Line {reader.line_num} of the salience weights: {weight} is no weight of 0 or more.")
        return cls(table)
