"""The ranker's network. It runs on NumPy, and is a Thinc model so that spaCy can train it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

from spacy_coref_de.german.vectors import vectors
from spacy_coref_de.scorers.ranker.blocks import Block
from spacy_coref_de.scorers.ranker.entity_features import ENTITY_VALUES
from spacy_coref_de.scorers.ranker.mention_features import WORD_WIDTHS

Backprop = Callable[[np.ndarray], np.ndarray]
PAIR_FEATURES = 96


@dataclass(frozen=True)
class Shape:
    """The widths of the layers."""

    category: int = 64
    mention: int = 192
    product: int = 32
    pair: int = 96
    top: int = 48
    entity: int = 32
    context: int = 0  # What an encoder gives for a markable, and for a pair.
    pair_context: int = 0


class Network:
    """Each markable gets a vector. From two of them and the pair's features comes the pair's score, which competes with
    the anaphor's score for being new (Durrett & Klein 2013). A second, small network corrects it by the entity's state.
    """

    def __init__(self, shape: Shape, weights: dict[str, Any]) -> None:
        self.shape = shape
        self.model: Model = Model("coref_de_ranker", _forward, params=weights, ops=NumpyOps(), attrs={"network": self})

    @classmethod
    def untrained(
        cls, shape: Shape, categories: int, rng: np.random.Generator, encoder_weights: Mapping[str, np.ndarray]
    ) -> "Network":
        layers = {
            "mention": (sum(WORD_WIDTHS) + shape.category + shape.context, shape.mention),
            "deep": (shape.mention, shape.mention),
            "roles": (shape.mention, 2 * (shape.pair + shape.product) + 1),
            "pair": (PAIR_FEATURES + shape.pair_context + shape.product, shape.pair),
            "top": (shape.pair, shape.top),
            "score": (shape.top, 1),
            "entity_score": (shape.entity, 1),
        }
        weights = {name: rng.normal(0, size[0] ** -0.5, size) for name, size in layers.items()}
        weights |= {f"{name}_bias": np.zeros(size[1]) for name, size in layers.items()}
        weights["roles"] *= 0.5
        weights["entity_score"] *= 0.1
        weights["categories"] = rng.normal(0, 0.1, (categories, shape.category))
        weights["entity_values"] = rng.normal(0, 0.1, (ENTITY_VALUES, shape.entity))
        return cls(shape, {name: array.astype(np.float32) for name, array in (weights | dict(encoder_weights)).items()})

    def weights(self) -> dict[str, np.ndarray]:
        return {name: self._get(name) for name in self.model.param_names}

    def score_pairs(
        self, block: Block, dropout: float = 0.0, rng: np.random.Generator | None = None
    ) -> tuple[np.ndarray, np.ndarray, Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]]:
        """The score of each pair, and each anaphor's score for being new.

        The callback takes their gradients, and returns those of the anaphors' context and of the pairs'.
        """
        shape, anaphors, antecedents = self.shape, block.anaphors, block.antecedents
        embedded, embed_back = self._embed("categories", block.categories)
        words = [vectors(block.words[:, slot], width) for slot, width in enumerate(WORD_WIDTHS)]
        inputs, input_back = _drop(_join(embedded, block.context, *words), dropout, rng)
        shallow, shallow_back = self._dense("mention", inputs, relu=True, learned=shape.category + shape.context)
        shallow, hidden_back = _drop(shallow, dropout, rng)
        deep, deep_back = self._dense("deep", shallow, relu=True)
        roles, roles_back = self._dense("roles", shallow + deep)

        width = shape.pair + shape.product
        as_anaphor, as_antecedent = roles[anaphors, :width], roles[antecedents, width:-1]
        query, key = as_anaphor[:, shape.pair :], as_antecedent[:, shape.pair :]
        features = _join(query * key, block.pair_context, block.features)
        pair, pair_back = self._dense("pair", features, learned=shape.product + shape.pair_context)
        pair += as_anaphor[:, : shape.pair]
        pair += as_antecedent[:, : shape.pair]
        np.maximum(pair, 0, out=pair)
        top, top_back = self._dense("top", pair, relu=True)
        scores, score_back = self._dense("score", top)

        def backprop(d_scores: np.ndarray, d_new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            d_pair = top_back(score_back(d_scores[:, None])) * (pair > 0)
            d_product, d_pair_context = np.hsplit(pair_back(d_pair), [shape.product])
            d_as_anaphor = _sum_rows(len(roles), anaphors, np.hstack([d_pair, d_product * key]))
            d_as_antecedent = _sum_rows(len(roles), antecedents, np.hstack([d_pair, d_product * query]))
            d_mention = roles_back(np.hstack([d_as_anaphor, d_as_antecedent, np.pad(d_new, (block.first, 0))[:, None]]))
            d_inputs = input_back(shallow_back(hidden_back(d_mention + deep_back(d_mention))))
            embed_back(d_inputs[:, : shape.category])
            return d_inputs[block.first :, shape.category :], d_pair_context

        return scores[:, 0], roles[block.first :, -1], backprop

    def score_entities(self, values: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], None]]:
        """What to add to the log-probability of each entity, given a row of its feature values."""
        hidden, embed_back = self._embed("entity_values", values)
        np.maximum(hidden, 0, out=hidden)
        scores, score_back = self._dense("entity_score", hidden)
        return scores[:, 0], lambda d_scores: embed_back(score_back(d_scores[:, None]) * (hidden > 0))

    def add_gradient(self, name: str, gradient: Any) -> None:
        self.model.inc_grad(name, gradient)

    def _get(self, name: str) -> Any:
        return self.model.get_param(name)

    def _dense(
        self, name: str, inputs: np.ndarray, *, relu: bool = False, learned: int | None = None
    ) -> tuple[np.ndarray, Backprop]:
        """Gradients are computed for the first `learned` inputs, or for all."""
        weights = self._get(name)
        outputs = inputs @ weights
        outputs += self._get(f"{name}_bias")
        if relu:
            np.maximum(outputs, 0, out=outputs)

        def backprop(d_outputs: np.ndarray) -> np.ndarray:
            if relu:
                d_outputs = d_outputs * (outputs > 0)
            self.add_gradient(name, inputs.T @ d_outputs)
            self.add_gradient(f"{name}_bias", d_outputs.sum(axis=0))
            return d_outputs @ weights[:learned].T

        return outputs, backprop

    def _embed(self, name: str, rows: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], None]]:
        table = self._get(name)

        def backprop(d_outputs: np.ndarray) -> None:
            self.add_gradient(name, _sum_rows(len(table), rows.ravel(), d_outputs.repeat(rows.shape[1], axis=0)))

        return np.add.reduce(table.take(rows.T, axis=0)), backprop


def _forward(model: Model, block: Block, is_train: bool) -> tuple[tuple[np.ndarray, np.ndarray], Callable]:
    scores, new, backprop = model.attrs["network"].score_pairs(block)
    return (scores, new), lambda gradients: backprop(*gradients)


def _join(*parts: np.ndarray | None) -> np.ndarray:
    return np.concatenate([part for part in parts if part is not None], axis=1, dtype=np.float32)


def _drop(inputs: np.ndarray, rate: float, rng: np.random.Generator | None) -> tuple[np.ndarray, Backprop]:
    if rng is None or not rate:
        return inputs, lambda d_outputs: d_outputs
    mask = (rng.integers(256, size=inputs.shape, dtype=np.uint8) >= rate * 256) * np.float32(1 / (1 - rate))
    return inputs * mask, lambda d_outputs: d_outputs * mask[:, : d_outputs.shape[1]]


def _sum_rows(size: int, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    sums = np.zeros((size, values.shape[1]), np.float32)
    NumpyOps().scatter_add(sums, rows.astype(np.int32), np.ascontiguousarray(values, np.float32))
    return sums
