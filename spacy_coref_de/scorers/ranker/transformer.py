"""Context from a transformer: its states at each head word, and its attention between two heads."""

from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import get_current_ops

from spacy_coref_de.scorers.ranker.bert import Bert
from spacy_coref_de.scorers.ranker.context import Backprop

# A window in word pieces: context on the left, the part that is read, and context on the right.
LEFT, CORE, RIGHT = 96, 336, 24


class Window(NamedTuple):
    """In tokens. `core` and `core_end` bound the part whose heads are read here."""

    start: int
    core: int
    core_end: int
    end: int


def windows(sizes: np.ndarray, first: int, stop: int) -> Iterator[Window]:
    """Cover the tokens from `first` to `stop`, given each token's number of word pieces."""
    edges = np.concatenate([[0], np.cumsum(sizes)])
    while first < stop:
        start = int(np.searchsorted(edges, edges[first] - LEFT))
        left = edges[stop] - edges[first]
        room = LEFT + CORE - (edges[first] - edges[start])
        share = left if left <= room + RIGHT else min(room, left / np.ceil(left / CORE) + 8)
        core_end = min(max(int(np.searchsorted(edges, edges[first] + share, "right")) - 1, first + 1), stop)
        end = max(int(np.searchsorted(edges, edges[core_end] + RIGHT, "right")) - 1, core_end)
        yield Window(start, first, core_end, end)
        first = core_end


@dataclass
class TransformerEncoder:
    """States are read from `layers`, counted from 1; attention from all above the `frozen` ones up to the highest."""

    name: str
    layers: tuple[int, ...]
    frozen: int
    rank: int  # Of the adapters; 0 for none.

    @cached_property
    def _bert(self) -> Bert:
        return Bert(self.name, self.frozen, max(self.layers))

    def __reduce__(self) -> tuple[Any, ...]:
        return TransformerEncoder, astuple(self)

    @property
    def widths(self) -> tuple[int, int]:
        config = self._bert.config
        return len(self.layers) * config.hidden_size, 2 * (max(self.layers) - self.frozen) * config.num_attention_heads

    def new_weights(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        return self._bert.new_adapters(self.rank, rng)

    def encode(
        self, doc: Doc, heads: np.ndarray, pairs: np.ndarray, weights: Mapping[str, np.ndarray], is_train: bool
    ) -> tuple[np.ndarray, np.ndarray, Backprop]:
        self._bert.use(weights, is_train)
        states = np.zeros((len(heads), self.widths[0]), np.float16)
        attention = np.zeros((len(pairs), self.widths[1]), np.float32 if self.rank else np.float16)
        anaphors, antecedents = heads[pairs[:, 0]], pairs[:, 1]
        outputs, places = [], []
        for start, core, core_end, end in self._windows(doc, int(heads.min()), int(heads.max()) + 1):
            read = (heads >= core) & (heads < core_end)
            if read.any():
                seen = read[pairs[:, 0]] & (antecedents >= start) & (antecedents < end)
                tokens = heads[read] - start, anaphors[seen] - start, antecedents[seen] - start
                tensors = self._read(self._bert(doc[start:end], is_train), *tokens)
                states[read], attention[seen] = (tensor.detach().cpu().numpy() for tensor in tensors)
                outputs += tensors
                places.append((read, seen))

        def backprop(d_states: np.ndarray, d_attention: np.ndarray) -> dict[str, np.ndarray]:
            parts = [part for read, seen in places for part in (d_states[read], d_attention[seen])]
            adapters = self._bert.adapters
            gradients = torch.autograd.grad(
                outputs, list(adapters.values()), [torch.from_numpy(part).to(outputs[0]) for part in parts]
            )
            return {name: gradient.float().cpu().numpy() for name, gradient in zip(adapters, gradients, strict=True)}

        return states, attention, backprop

    def _windows(self, doc: Doc, first: int, stop: int) -> Iterator[Window]:
        low, high = max(first - LEFT, 0), min(stop + RIGHT, len(doc))
        pieces = self._bert.tokenizer([token.text for token in doc[low:high]], add_special_tokens=False, verbose=False)
        for window in windows(np.array(list(map(len, pieces["input_ids"]))), first - low, stop - low):
            yield Window(*(token + low for token in window))

    def _read(self, batch: Any, heads: np.ndarray, anaphors: np.ndarray, antecedents: np.ndarray) -> list[torch.Tensor]:
        output = batch.model_output
        last = output.last_hidden_state
        lengths, pieces = (get_current_ops().to_numpy(array) for array in (batch.align.lengths, batch.align.dataXd))
        belongs = np.zeros((len(lengths), last.shape[1]), np.float32)
        belongs[np.repeat(np.arange(len(lengths)), lengths), pieces.ravel()] = 1
        tokens, places = np.unique(np.concatenate([heads, anaphors, antecedents]), return_inverse=True)
        head, anaphor, antecedent = np.split(places, [len(heads), len(heads) + len(anaphors)])
        # Only these tokens' pieces, and in float32: in bfloat16, each new shape of a product is compiled first.
        sums = torch.from_numpy(belongs[tokens]).to(last.device)
        used = sums.any(0).nonzero()[:, 0]
        sums = sums[:, used]
        means = sums / sums.sum(1, keepdim=True).clamp(min=1)
        hidden = torch.cat([output.hidden_states[n - self.frozen][0, used] for n in self.layers], dim=1)
        states = means[head] @ hidden.float()
        rows = (layer[0].index_select(1, used).float() for layer in output.attentions)
        between = torch.cat([means @ (layer.index_select(2, used) @ sums.T) for layer in rows]).flatten(1)
        cells = np.stack([anaphor * len(tokens) + antecedent, antecedent * len(tokens) + anaphor], axis=1)
        attention = between.T.contiguous().index_select(0, torch.from_numpy(cells.ravel()).to(last.device))
        return [states, (attention.reshape(len(cells), 2 * len(between)) + 1e-4).sqrt()]
