"""Context from a frozen transformer: its states at each head word, and its attention between two heads."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from spacy_transformers.layers import TransformerModel
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import get_current_ops, get_torch_default_device
from transformers import BertConfig, BertModel, BertTokenizerFast, PretrainedConfig
from transformers.utils import logging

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


@cache
def _load(name: str, depth: int) -> TransformerModel:
    """Layers above `depth` are never built. On a processor that has bfloat16 arithmetic, it is used."""
    settings = {
        "num_hidden_layers": depth,
        "output_hidden_states": True,
        "output_attentions": True,
        "attn_implementation": "eager",
    }
    # Older BERT checkpoints, gbert among them, do not name their architecture.
    is_typed = "model_type" in PretrainedConfig.get_config_dict(name)[0]
    classes: Any = () if is_typed else (BertConfig, BertModel, BertTokenizerFast)
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # It would list every weight of the layers left out.
    try:
        loaded = huggingface_from_pretrained(name, {}, settings, *classes)
    finally:
        logging.set_verbosity(verbosity)
    if get_torch_default_device().type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        loaded.transformer.to(torch.bfloat16)
    model = TransformerModel(name, get_spans=lambda spans: [[span] for span in spans])
    model.attrs["set_transformer"](model, loaded)
    return model


@dataclass(frozen=True)
class TransformerEncoder:
    """`layers` are those whose states are read; attention is read from all up to the highest."""

    name: str
    layers: tuple[int, ...]

    @property
    def model(self) -> TransformerModel:
        return _load(self.name, max(self.layers))

    @property
    def widths(self) -> tuple[int, int]:
        """Of a head's row and of a pair's."""
        config = self.model.transformer.config
        return len(self.layers) * config.hidden_size, 2 * max(self.layers) * config.num_attention_heads

    def encode(self, doc: Doc, heads: np.ndarray, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        states = np.zeros((len(heads), self.widths[0]), np.float16)
        attention = np.zeros((len(pairs), self.widths[1]), np.float16)
        low, high = max(heads.min() - LEFT, 0), min(heads.max() + 1 + RIGHT, len(doc))
        pieces = self.model.tokenizer([token.text for token in doc[low:high]], add_special_tokens=False, verbose=False)
        sizes = np.array(list(map(len, pieces["input_ids"])))
        anaphors, antecedents = heads[pairs[:, 0]], pairs[:, 1]
        for window in windows(sizes, heads.min() - low, heads.max() + 1 - low):
            start, core, core_end, end = (int(token + low) for token in window)
            read = (heads >= core) & (heads < core_end)
            if read.any():
                seen = read[pairs[:, 0]] & (antecedents >= start) & (antecedents < end)
                tokens = heads[read] - start, anaphors[seen] - start, antecedents[seen] - start
                states[read], attention[seen] = self._read(self.model.predict([doc[start:end]]), *tokens)
        return states, attention

    @torch.inference_mode()
    def _read(
        self, batch: Any, heads: np.ndarray, anaphors: np.ndarray, antecedents: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        output = batch.model_output
        last = output.last_hidden_state
        lengths, pieces = (get_current_ops().to_numpy(array) for array in (batch.align.lengths, batch.align.dataXd))
        belongs = np.zeros((len(lengths), last.shape[1]), np.float32)
        belongs[np.repeat(np.arange(len(lengths)), lengths), pieces.ravel()] = 1
        tokens, places = np.unique(np.concatenate([heads, anaphors, antecedents]), return_inverse=True)
        head, anaphor, antecedent = np.split(places, [len(heads), len(heads) + len(anaphors)])
        sums = torch.from_numpy(belongs[tokens]).to(last)
        means = sums / sums.sum(1, keepdim=True).clamp(min=1)
        states = torch.cat([means[head] @ output.hidden_states[layer][0] for layer in self.layers], dim=1)
        between = torch.cat([means @ (layer[0] @ sums.T) for layer in output.attentions]).permute(1, 2, 0)
        attention = torch.cat([between[anaphor, antecedent], between[antecedent, anaphor]], dim=1)
        return states.half().cpu().numpy(), attention.float().sqrt().half().cpu().numpy()
