"""Layers on NumPy arrays that remember their steps in training, so that a network is written only forwards."""

from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

# From the gradient of a step's result to that of one input.
Backward = Callable[[np.ndarray], np.ndarray]
_OPS = NumpyOps()


class Tape:
    """One pass through a model's weights. It trains if it has `rng`. No array may be changed once it has been used."""

    def __init__(self, model: Model, dropout: float = 0.0, rng: np.random.Generator | None = None) -> None:
        self._model, self._dropout, self._rng = model, dropout, rng
        # By the `id` of each result that depends on a weight: itself, and the ways back to its inputs.
        self._steps: dict[int, tuple[np.ndarray, list[tuple[np.ndarray, Backward]]]] = {}
        self._names: dict[int, str] = {}

    def weight(self, name: str) -> np.ndarray:
        array: Any = self._model.get_param(name)
        if self._rng is not None:
            self._names[id(self.watch(array))] = name
        return array

    def watch(self, array: np.ndarray) -> np.ndarray:
        """Have `backprop` find this input's gradient."""
        self._steps.setdefault(id(array), (array, []))
        return array

    def backprop(self, results: Iterable[tuple[np.ndarray, np.ndarray]]) -> dict[int, np.ndarray]:
        """From results and their gradients, add to the weights' gradients. Return the watched inputs' by `id`."""
        gradients = {id(result): gradient.astype(np.float32) for result, gradient in results}
        for key, (_, inputs) in reversed(self._steps.items()):
            if key in self._names and key in gradients:
                self._model.inc_grad(self._names[key], gradients.pop(key))  # type: ignore[arg-type]
            elif inputs and key in gradients:
                gradient = gradients.pop(key)
                for array, backward in inputs:
                    share = backward(gradient)
                    gradients[id(array)] = gradients[id(array)] + share if id(array) in gradients else share
        return gradients

    def dense(self, name: str, *parts: np.ndarray, relu: bool = False, drop: bool = False) -> np.ndarray:
        """A layer over the parts' columns side by side, with dropout before it or ReLU behind."""
        weights, bias = self.weight(name), self.weight(f"{name}_bias")
        inputs = parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1, dtype=np.float32)
        mask = self._mask(inputs) if drop else None
        inputs = inputs if mask is None else inputs * mask
        outputs = inputs @ weights
        outputs += bias
        if self._rng is None:
            return np.maximum(outputs, 0, out=outputs) if relu else outputs

        def to_part(start: int, stop: int) -> Backward:
            return lambda d: d @ weights[start:stop].T * (1 if mask is None else mask[:, start:stop])

        edges = pairwise([0, *accumulate(part.shape[1] for part in parts)])
        to_parts = [(part, to_part(*edge)) for part, edge in zip(parts, edges, strict=True)]
        self._record(outputs, (weights, lambda d: inputs.T @ d), (bias, lambda d: d.sum(axis=0)), *to_parts)
        return self.relu(outputs) if relu else outputs

    def embed(self, name: str, rows: np.ndarray) -> np.ndarray:
        """For each line of `rows`, the sum of those rows of a table."""
        table = self.weight(name)
        return self._record(
            np.add.reduce(table.take(rows.T, axis=0)),
            (table, lambda d: _sum_rows(d.repeat(rows.shape[1], axis=0), rows.ravel(), len(table))),
        )

    def take(self, array: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self._record(array[rows], (array, lambda d: _sum_rows(d, rows, len(array))))

    def pool(self, array: np.ndarray, shares: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
        """For each of `size` groups, the sum of its rows, each times its share."""
        column = shares[:, None]
        return self._record(_sum_rows(array * column, groups, size), (array, lambda d: d[groups] * column))

    def columns(self, array: np.ndarray, start: int, stop: int) -> np.ndarray:
        margins = (0, 0), (start, array.shape[1] - stop)
        return self._record(array[:, start:stop], (array, lambda d: np.pad(d, margins)))

    def add(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self._record(first + second, (first, lambda d: d), (second, lambda d: d))

    def multiply(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self._record(first * second, (first, lambda d: d * second), (second, lambda d: d * first))

    def relu(self, array: np.ndarray) -> np.ndarray:
        return self._record(np.maximum(array, 0), (array, lambda d: d * (array > 0)))

    def drop(self, array: np.ndarray) -> np.ndarray:
        mask = self._mask(array)
        return array if mask is None else self.multiply(array, mask)

    def _mask(self, array: np.ndarray) -> np.ndarray | None:
        if self._rng is None or not self._dropout:
            return None
        kept = self._rng.integers(256, size=array.shape, dtype=np.uint8) >= self._dropout * 256
        return kept * np.float32(1 / (1 - self._dropout))

    def _record(self, result: np.ndarray, *inputs: tuple[np.ndarray, Backward]) -> np.ndarray:
        if self._rng is not None and (learned := [pair for pair in inputs if id(pair[0]) in self._steps]):
            self._steps[id(result)] = result, learned
        return result


def _sum_rows(values: np.ndarray, rows: np.ndarray, size: int) -> np.ndarray:
    sums = np.zeros((size, values.shape[1]), np.float32)
    if len(rows):
        _OPS.scatter_add(sums, rows.astype(np.int32), np.ascontiguousarray(values, np.float32))
    return sums
