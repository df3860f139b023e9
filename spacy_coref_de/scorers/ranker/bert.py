"""A pretrained BERT through spacy-transformers, cut to the layers that are read, with low-rank adapters."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc, Span
from spacy_transformers.layers import TransformerModel
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import get_torch_default_device
from transformers import BertConfig, BertModel, BertTokenizerFast, PretrainedConfig
from transformers.utils import logging

from spacy_coref_de.scorers.ranker.weights import ADAPTERS

ADAPTER_SCALE = 0.5


class _Stem(torch.nn.Module):
    """The embeddings and the frozen layers."""

    def __init__(self, embeddings: torch.nn.Module, layers: list[torch.nn.Module]) -> None:
        super().__init__()
        self._parts = [embeddings, *layers]  # In a plain list, PyTorch neither trains them nor records their output.

    @torch.no_grad()
    def forward(self, **inputs: Any) -> torch.Tensor:
        states = self._parts[0](**inputs)
        for layer in self._parts[1:]:
            output = layer(states)
            states = output[0] if isinstance(output, tuple) else output
        return states


def _load(name: str, depth: int) -> Any:
    settings = {
        "num_hidden_layers": depth,
        "output_hidden_states": True,
        "output_attentions": True,
        "attn_implementation": "eager",
        "attention_probs_dropout_prob": 0.0,
        "hidden_dropout_prob": 0.0,
    }
    # Older BERT checkpoints, gbert among them, do not name their architecture.
    is_typed = "model_type" in PretrainedConfig.get_config_dict(name)[0]
    classes: Any = () if is_typed else (BertConfig, BertModel, BertTokenizerFast)
    verbosity, had_progress_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()  # It would list every weight of the layers left out.
    logging.disable_progress_bar()
    try:
        return huggingface_from_pretrained(name, {}, settings, *classes)
    finally:
        logging.set_verbosity(verbosity)
        if had_progress_bar:
            logging.enable_progress_bar()


class Bert:
    """Only the layers above the `frozen` ones report their states and attention, and get adapters (Hu et al. 2021)."""

    def __init__(self, name: str, frozen: int, depth: int) -> None:
        loaded = _load(name, depth)
        module = loaded.transformer.eval().requires_grad_(False)
        if get_torch_default_device().type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
            module.to(torch.bfloat16)
        linears = [(path, m) for path, m in module.encoder.named_modules() if isinstance(m, torch.nn.Linear)]
        self._linears = {path: linear for path, linear in linears if int(path.split(".")[1]) >= frozen}
        module.embeddings = _Stem(module.embeddings, list(module.encoder.layer[:frozen]))
        module.encoder.layer = module.encoder.layer[frozen:]
        self.config, self.tokenizer = module.config, loaded.tokenizer
        self._model = TransformerModel(name, get_spans=lambda spans: [[span] for span in spans])
        self._model.attrs["set_transformer"](self._model, loaded)
        self._pretrained = {path: linear.weight.data for path, linear in self._linears.items()}
        self._version: tuple[bool, list[bytes]] | None = None
        self.adapters: dict[str, torch.Tensor] = {}  # Those in training.
        for path, linear in self._linears.items():
            linear.register_forward_hook(partial(self._adapt, path))

    def new_adapters(self, rank: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """Adapters that do not change anything yet."""
        weights = {}
        for path, linear in self._linears.items() if rank else ():
            weights[f"{path}.down"] = rng.normal(0, linear.in_features**-0.5, (linear.in_features, rank))
            weights[f"{path}.up"] = np.zeros((rank, linear.out_features))
        return weights

    def use(self, weights: Mapping[str, np.ndarray], is_train: bool) -> None:
        """Take the adapters among these weights. Outside training they are added into the layers, for speed."""
        arrays = {name: array for name, array in weights.items() if name.endswith(ADAPTERS)}
        version = is_train, [array[0].tobytes() for array in arrays.values()]  # Any update changes the first rows.
        if version == self._version:
            return
        self._version, self.adapters = version, {}
        for path, linear in self._linears.items():
            linear.weight.data = pretrained = self._pretrained[path]
            own = {name: torch.tensor(arrays[name]) for name in (f"{path}.down", f"{path}.up") if name in arrays}
            if is_train:
                self.adapters |= {name: tensor.to(pretrained).requires_grad_() for name, tensor in own.items()}
            elif own:
                down, up = (tensor.to(pretrained.device) for tensor in own.values())
                linear.weight.data = torch.addmm(pretrained.float(), up.T, down.T, alpha=ADAPTER_SCALE).to(pretrained)

    def __call__(self, span: Span, is_train: bool) -> Any:
        """spacy-transformers' `FullTransformerBatch` of one span."""
        # spacy-transformers aligns every token of a span's Doc, from the Doc's start. So the span becomes a Doc.
        own = Doc(span.vocab, [token.text for token in span], [bool(token.whitespace_) for token in span])
        return self._model([own[:]], is_train)[0]

    def _adapt(self, path: str, _: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
        if f"{path}.up" not in self.adapters:
            return output
        narrow = inputs[0][0] @ self.adapters[f"{path}.down"]
        return torch.addmm(output[0], narrow, self.adapters[f"{path}.up"], alpha=ADAPTER_SCALE)[None]
