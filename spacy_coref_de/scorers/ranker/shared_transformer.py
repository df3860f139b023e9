"""Context from the pipeline's own `transformer` component, which has then run already."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc
from thinc.api import get_current_ops

from spacy_coref_de.scorers.ranker.context import Backprop


def token_states(doc: Doc) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The last layer's word pieces, the pieces of all tokens in a row, and where each token's begin in that row."""
    data = doc._.trf_data if Doc.has_extension("trf_data") else None
    if data is None:
        raise ValueError("This model reads doc._.trf_data. Put the transformer that it was trained with before it.")
    states, pieces, lengths = map(get_current_ops().to_numpy, (data.tensors[0], data.align.dataXd, data.align.lengths))
    return states.reshape(-1, states.shape[-1]), pieces.ravel(), np.concatenate([[0], lengths.cumsum()])


@dataclass(frozen=True)
class SharedEncoder:
    width: int

    @property
    def widths(self) -> tuple[int, int]:
        return self.width, 0

    def new_weights(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        return {}

    def encode(
        self, doc: Doc, heads: np.ndarray, pairs: np.ndarray, weights: Mapping[str, np.ndarray], is_train: bool
    ) -> tuple[np.ndarray, np.ndarray, Backprop]:
        states, pieces, edges = token_states(doc)
        rows = np.zeros((len(heads), self.width), np.float16)
        for row, head in enumerate(heads):
            if len(own := pieces[edges[head] : edges[head + 1]]):
                rows[row] = states[own].mean(axis=0)
        return rows, np.zeros((len(pairs), 0), np.float16), lambda *_: {}
