"""Role-tagged word2vec (Tuggener 2016, section 6.3). Needed for building only."""

from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from tqdm import tqdm

from spacy_coref_de.german.arguments import OWNED, VERB, tagged


class _Progress(CallbackAny2Vec):
    def __init__(self, bar: tqdm) -> None:
        self._bar = bar

    def on_epoch_end(self, model: Word2Vec) -> None:
        self._bar.update()


def train_vectors(clauses: Path, *, width: int = 64, least_count: int = 10, epochs: int = 5) -> Word2Vec:
    """Skip-gram with negative sampling, on a file with one clause a line. One worker keeps it repeatable."""
    with tqdm(desc="word2vec", total=epochs, unit=" epochs") as bar:
        return Word2Vec(
            corpus_file=str(clauses),
            sg=1,
            vector_size=width,
            window=8,
            shrink_windows=False,
            min_count=least_count,
            sample=2e-4,
            alpha=0.04,
            epochs=epochs,
            workers=1,
            callbacks=[_Progress(bar)],
        )


def export_vectors(model: Word2Vec) -> tuple[list[str], dict[str, np.ndarray]]:
    """The words, predicates first, and their vectors in one byte a number.

    A predicate also keeps its context vector, whose product with a word's vector estimates their mutual information.
    """
    is_predicate = {word: word.endswith((tagged("", VERB), tagged("", OWNED))) for word in model.wv.index_to_key}
    words = sorted(is_predicate, key=lambda word: (not is_predicate[word], word))
    rows = [model.wv.key_to_index[word] for word in words]
    arrays = {}
    for name, vectors in (
        ("vectors", model.wv.vectors[rows]),
        ("contexts", model.syn1neg[rows[: sum(is_predicate.values())]]),
    ):
        scales = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-3) / 31
        arrays[name], arrays[f"{name}_scales"] = np.rint(vectors / scales).astype(np.int8), scales.astype(np.float16)
    return words, arrays
