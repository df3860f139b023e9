"""The optimizer that the shipped rankers are trained with."""

from typing import Any

import numpy as np
from thinc.api import Optimizer

from spacy_coref_de.scorers.ranker.weights import ADAPTERS, TABLES

MOMENTUM = 0.95
TABLE_RATE = 4.0  # A row of a table is seldom used, so it takes larger steps.
ADAPTER_RATE = 0.4  # Larger steps wear away what the encoder knew.
_ADAM_STEP = 0.2  # Adam's usual step per weight, in learning rates.


class Muon(Optimizer):
    """A matrix steps equally far in all directions of its momentum (Jordan et al. 2024). The rest takes Adam."""

    def __call__(self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> tuple[Any, Any]:
        if key[1] in TABLES:
            return super().__call__(key, weights, gradient, lr_scale=lr_scale * TABLE_RATE)
        if key[1].endswith(ADAPTERS):
            return super().__call__(key, weights, gradient, lr_scale=lr_scale * ADAPTER_RATE)
        if weights.ndim != 2 or min(weights.shape) == 1:
            return super().__call__(key, weights, gradient, lr_scale=lr_scale)
        self.mom1[key] = momentum = MOMENTUM * self.mom1.get(key, 0) + gradient
        step = _orthogonal(gradient + MOMENTUM * momentum) * (_ADAM_STEP * max(weights.shape) ** 0.5)
        weights -= lr_scale * self.learn_rate * (step + self.L2 * weights)
        gradient.fill(0)
        return weights, gradient


def _orthogonal(matrix: np.ndarray) -> np.ndarray:
    """The matrix with its singular values set to 1, but for those that are next to nothing."""
    if matrix.shape[0] < matrix.shape[1]:
        return _orthogonal(matrix.T).T
    squares, axes = np.linalg.eigh(matrix.T @ matrix)
    return matrix @ (axes / np.sqrt(np.abs(squares) + 5e-6 * squares.sum() + 1e-30) @ axes.T)
