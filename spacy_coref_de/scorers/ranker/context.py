"""Adding an encoder's view of the text to the network's input."""

from collections.abc import Callable, Mapping
from typing import Protocol

import numpy as np
from spacy.tokens import Doc

from spacy_coref_de.scorers.ranker.blocks import Block, Rows

# From the gradients of an encoder's two results to those of its weights.
Backprop = Callable[[np.ndarray, np.ndarray], dict[str, np.ndarray]]


class Encoder(Protocol):
    """A source of context, such as a transformer. The network holds whatever weights it learns."""

    @property
    def widths(self) -> tuple[int, int]:
        """Of a head's row and of a pair's."""

    def new_weights(self, rng: np.random.Generator) -> dict[str, np.ndarray]: ...

    def encode(
        self, doc: Doc, heads: np.ndarray, pairs: np.ndarray, weights: Mapping[str, np.ndarray], is_train: bool
    ) -> tuple[np.ndarray, np.ndarray, Backprop]:
        """A row for each head token, and for each pair of a place in `heads` and a token (negative if before `doc`)."""


class Context:
    """The encoded markables of one text."""

    def __init__(self, encoder: Encoder, weights: Mapping[str, np.ndarray]) -> None:
        self._encoder, self._weights = encoder, weights
        self._states = Rows()

    def fill(self, block: Block, doc: Doc, origin: int = 0, *, is_train: bool = False) -> Backprop:
        """Give the text's next block its context. `origin` counts the tokens before `doc`."""
        tokens = np.array([markable.head for markable in block.markables]) - origin
        pairs = np.stack([block.anaphors - block.first, tokens[block.antecedents]], axis=1)
        heads = tokens[block.first :]
        states, block.pair_context, backprop = self._encoder.encode(doc, heads, pairs, self._weights, is_train)
        self._states.append(states)
        block.context = self._states.array[block.rows]
        return backprop
