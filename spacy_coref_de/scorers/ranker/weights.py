"""The sizes of the network's layers, and the weights that training begins with."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from itertools import accumulate

import numpy as np

from spacy_coref_de.scorers.ranker.entity_features import ENTITY_VALUES
from spacy_coref_de.scorers.ranker.mention_features import WORD_WIDTHS

PAIR_FEATURES = 96
TABLES = ("categories", "entity_values")
ADAPTERS = (".down", ".up")  # How the names of an encoder's weights end.
Parts = tuple[int, ...]  # The widths of vectors that stand side by side.


@dataclass(frozen=True)
class Shape:
    """The widths of the layers. The two that may be left out are with 0."""

    category: int = 48
    mention: int = 128
    product: int = 32
    pair: int = 96
    top: int = 48
    entity: int = 32
    surroundings: int = 32
    review: int = 64
    context: int = 0  # What an encoder gives for a markable, and for a pair.
    pair_context: int = 0


def _layers(shape: Shape) -> dict[str, tuple[Parts, Parts]]:
    """The input and the output of each dense layer."""
    mention, top = (shape.mention,), (shape.top,)

    def pair_layers(prefix: str, features: Parts, width: int) -> dict[str, tuple[Parts, Parts]]:
        return {
            f"{prefix}anaphor": (mention, (width, shape.product)),
            f"{prefix}antecedent": (mention, (width, shape.product)),
            f"{prefix}new": (mention, (1,)),
            f"{prefix}pair": ((shape.product, *features), (width,)),
            f"{prefix}top": ((width,), top),
            f"{prefix}score": (top, (1,)),
        }

    layers: dict[str, tuple[Parts, Parts]] = {
        "mention": ((shape.category, shape.context, *WORD_WIDTHS), mention),
        "deep": (mention, mention),
        **pair_layers("", (shape.pair_context, PAIR_FEATURES), shape.pair),
        "entity_score": ((shape.entity,), (1,)),
    }
    if shape.surroundings:
        layers["message"] = mention, (shape.surroundings,)
        layers["surroundings"] = (shape.surroundings,) * 3, mention
    if shape.review:
        layers["links"] = (*mention, *mention, *top, *mention, *top, 2), mention
        layers |= pair_layers("review_", (shape.top, 4), shape.review)
    return layers


def random_weights(shape: Shape, categories: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    sizes = {name: (sum(inputs), sum(outputs)) for name, (inputs, outputs) in _layers(shape).items()}
    weights = {name: rng.normal(0, size[0] ** -0.5, size) for name, size in sizes.items()}
    for name in weights:
        weights[name] *= 0.3 if name.endswith(("anaphor", "antecedent", "new", "_score")) else 1
    weights |= {f"{name}_bias": np.zeros(size[1]) for name, size in sizes.items()}
    weights["categories"] = rng.normal(0, 0.1, (categories, shape.category))
    weights["entity_values"] = rng.normal(0, 0.1, (ENTITY_VALUES, shape.entity))
    return weights


def grown_weights(
    shape: Shape, narrow: Shape, learned: Mapping[str, np.ndarray], rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Weights that score as the `learned` ones do. The added units are random, and no old unit reads them yet."""
    layers, old_layers = _layers(shape), _layers(narrow)
    if layers.keys() != old_layers.keys() or np.less(astuple(shape), astuple(narrow)).any():
        raise ValueError(f"A network can only grow wider. It cannot go from {narrow} to {shape}.")
    weights = random_weights(shape, len(learned["categories"]), rng)
    for name, sides in layers.items():
        rows, columns = map(_old_places, sides, old_layers[name])
        weights[name][:, columns] = 0
        weights[name][np.ix_(rows, columns)] = learned[name]
        weights[f"{name}_bias"][columns] = learned[f"{name}_bias"]
    for name in TABLES:
        weights[name][:, : learned[name].shape[1]] = learned[name]
    return weights


def _old_places(parts: Parts, old_parts: Parts) -> np.ndarray:
    starts = accumulate(parts[:-1], initial=0)
    return np.concatenate([start + np.arange(width) for start, width in zip(starts, old_parts, strict=True)])
