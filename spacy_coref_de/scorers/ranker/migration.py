"""Rankers of model format 1, rewritten as format 2. They give the same scores."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from spacy_coref_de.scorers.ranker.network import CONTEXT_SCALE


def from_format_1(stored: Mapping[str, Any], old: Mapping[str, np.ndarray]) -> tuple[dict[str, Any], dict[str, Any]]:
    shape = stored["shape"] | {"surroundings": 0, "review": 0}
    # Adapters were numbered from the first layer that is not frozen.
    frozen = (stored["settings"]["encoder"] or {}).get("frozen", 0)
    weights = {re.sub(r"(?<=^layer\.)\d+", lambda n: str(int(n[0]) + frozen), name): old[name] for name in old}
    width = shape["pair"] + shape["product"]
    for suffix in ("", "_bias"):
        parts = np.split(weights.pop(f"roles{suffix}"), [width, 2 * width], axis=-1)
        for name, part in zip(("anaphor", "antecedent", "new"), parts, strict=True):
            weights[name + suffix] = part.copy()
    weights["mention"][shape["category"] :][: shape["context"]] /= CONTEXT_SCALE
    return {**stored, "shape": shape, "settings": stored["settings"] | {"passes_doubt": False}}, weights
