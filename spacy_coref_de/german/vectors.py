"""The package's own word vectors, so that results do not depend on a pipeline's. data/vectors.md names the source."""

from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from spacy_coref_de.german.lexicon import CACHED_WORDS, compound_head

_SCALE = np.float32(0.25)


@cache
def _table() -> tuple[dict[str, int], np.ndarray]:
    with (files("spacy_coref_de") / "data" / "vectors.npz").open("rb") as file, np.load(file) as arrays:
        words = arrays["words"].tobytes().decode().split("\n")
        vectors = arrays["vectors"]
    # Row 0 is all zeros and stands for no word.
    return dict(zip(words, range(1, len(words) + 1), strict=True)), np.pad(vectors, ((1, 0), (0, 0)))


@lru_cache(CACHED_WORDS)
def vector_row(text: str) -> int:
    """The row of the word, or else of the nearest form that has one."""
    rows = _table()[0]
    if row := rows.get(text) or rows.get(text.lower()) or rows.get(text.title()) or rows.get(text.replace("ss", "ß")):
        return row
    if not text[:1].isupper() and "-" not in text:
        return 0
    return rows.get(compound_head(text.lower()).title()) or rows.get(text.removesuffix("s"), 0)


def vectors(rows: np.ndarray, width: int) -> np.ndarray:
    """The first `width` dimensions, which are the most informative."""
    return _table()[1][rows, :width] * _SCALE


def unit_vectors(rows: np.ndarray, width: int = 128) -> np.ndarray:
    found = vectors(rows, width)
    return found / (np.sqrt(np.einsum("ij,ij->i", found, found))[:, None] + np.float32(1e-6))
