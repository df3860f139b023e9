"""The learned gate: how far a candidate's features move its score."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from thinc.api import Adam, Linear, Relu, chain, fix_random_seed

from spacy_coref_de.semantics.features import FEATURES
from spacy_coref_de.semantics.knowledge import read_arrays

FORMAT_VERSION = 1
_LOG_SHARE = FEATURES.index("log_share")


class Case(NamedTuple):
    """A pronoun's candidates: their features, which of them are right, and how much a mistake would cost."""

    features: np.ndarray
    right: np.ndarray
    weight: float = 1.0


class Gate(NamedTuple):
    """One hidden layer. With zero weights it leaves the scorer's order alone."""

    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray

    def shares(self, features: np.ndarray) -> np.ndarray:
        """The candidates' new shares of what they had together."""
        scores = features[:, _LOG_SHARE] + np.maximum(features @ self.hidden + self.bias, 0) @ self.output
        odds = np.exp(scores - scores.max(), dtype=np.float64)
        return odds / odds.sum()

    def to_disk(self, path: Path) -> None:
        np.savez_compressed(path, version=FORMAT_VERSION, **self._asdict())

    @classmethod
    def from_disk(cls, path: Path) -> Self:
        arrays = read_arrays(path, FORMAT_VERSION)
        return cls(*(arrays[name] for name in cls._fields))


def train_gate(
    cases: Sequence[Case], used: Sequence[str] = FEATURES, *, members: int = 8, epochs: int = 12, seed: int = 0
) -> Gate:
    """Maximise the probability of the right candidates, from the `used` features alone.

    Several small networks are trained, and their mean is written as one wide layer.
    """
    cases = [case for case in cases if case.right.any()]
    if not cases:
        raise ValueError(
            "No pronoun has a right antecedent among several candidates, so the gate has nothing to learn."
        )
    rows = np.concatenate([case.features for case in cases])
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    scale = np.isin(FEATURES, used) * (spread > 1e-4) / np.maximum(spread, 0.05)
    lengths = np.array([len(case.right) for case in cases])
    offered = np.arange(lengths.max()) < lengths[:, None]
    inputs, prior = np.zeros((*offered.shape, len(FEATURES)), np.float32), np.full(offered.shape, -np.inf, np.float32)
    right = np.zeros_like(offered)
    inputs[offered], prior[offered] = (rows - mean) * scale, rows[:, _LOG_SHARE]
    right[offered] = np.concatenate([case.right for case in cases])
    weights = np.array([case.weight for case in cases])[:, None]
    layers = [
        _train_member(inputs, prior, right, weights / weights.mean(), epochs, seed * members + member)
        for member in range(members)
    ]
    hidden, bias, output = (np.concatenate(part) for part in zip(*layers, strict=True))
    hidden = (hidden * scale).T.astype(np.float32)
    return Gate(hidden, bias - mean @ hidden, output / members)


def _train_member(
    inputs: np.ndarray, prior: np.ndarray, right: np.ndarray, weights: np.ndarray, epochs: int, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    fix_random_seed(seed)
    rng = np.random.default_rng(seed)
    hidden, output = Relu(24, len(FEATURES)), Linear(1, 24)
    model = chain(hidden, output).initialize()
    optimizer = Adam(L2=0.1)
    for epoch in range(epochs):
        optimizer.learn_rate = 0.006 * (1 - epoch / epochs)
        for batch in np.array_split(rng.permutation(len(inputs)), len(inputs) // 128 + 1):
            corrections, backprop = model.begin_update(inputs[batch].reshape(-1, len(FEATURES)))
            scores = prior[batch] + corrections.reshape(len(batch), -1)
            odds = np.exp(scores - scores.max(axis=1, keepdims=True))
            wanted = (odds + 1e-20) * right[batch]
            gradient = odds / odds.sum(axis=1, keepdims=True) - wanted / wanted.sum(axis=1, keepdims=True)
            backprop((gradient * weights[batch] / len(batch)).reshape(-1, 1).astype(np.float32))
            model.finish_update(optimizer)
    return np.asarray(hidden.get_param("W")), np.asarray(hidden.get_param("b")), np.asarray(output.get_param("W"))[0]
