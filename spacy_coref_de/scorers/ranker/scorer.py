"""The ranker as a scorer: built, trained, stored and loaded."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.scorers.answers import Answers
from spacy_coref_de.scorers.ranker.blocks import Block, BlockReader, Encoder
from spacy_coref_de.scorers.ranker.judge import RankerJudge
from spacy_coref_de.scorers.ranker.learning import learn
from spacy_coref_de.scorers.ranker.mention_features import Vocabulary
from spacy_coref_de.scorers.ranker.network import Network, Shape
from spacy_coref_de.scorers.ranker.shared_transformer import SharedEncoder, token_states

WEIGHTS = "weights.npz"
SHARED = "pipeline"
Lesson = tuple[list[Block], Answers]


def make_encoder(name: str | None, layers: Sequence[int], width: int) -> Encoder | None:
    if name is None:
        return None
    if name == SHARED:
        return SharedEncoder(width)
    if find_spec("spacy_transformers") is None:
        raise ImportError(
            "This model needs a transformer. Install spacy-coref-de with its extra, as in: pip install '.[transformers]'"
        )
    from spacy_coref_de.scorers.ranker.transformer import TransformerEncoder

    return TransformerEncoder(name, tuple(layers))


class Ranker:
    type = "ranker"

    def __init__(
        self, network: Network, vocabulary: Vocabulary, *, threshold: float, encoder: str | None, layers: Sequence[int]
    ) -> None:
        self.network, self.vocabulary, self.threshold = network, vocabulary, threshold
        self._encoder_settings = {"encoder": encoder, "layers": list(layers)}
        self._encoder = make_encoder(encoder, layers, network.shape.context)
        self.shares_transformer = encoder == SHARED
        self._rng = np.random.default_rng(0)

    @classmethod
    def untrained(
        cls,
        passages: Sequence[Passage],
        shape: Shape,
        *,
        least_count: int,
        threshold: float,
        encoder: str | None,
        layers: Sequence[int],
    ) -> "Ranker":
        """Values of a category that the passages show less than `least_count` times share one row."""
        samples = (BlockReader.categorize(passage) for passage in passages if passage.markables)
        vocabulary = Vocabulary.collect(samples, least_count)
        width = token_states(passages[0].syntax.doc)[0].shape[1] if encoder == SHARED else 0
        if source := make_encoder(encoder, layers, width):
            shape = replace(shape, context=source.widths[0], pair_context=source.widths[1])
        # spaCy seeds NumPy's global generator from the training config.
        network = Network.untrained(shape, vocabulary.size, np.random.default_rng(np.random.randint(2**31)))
        return cls(network, vocabulary, threshold=threshold, encoder=encoder, layers=layers)

    @classmethod
    def from_files(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> "Ranker":
        with np.load(io.BytesIO(files[WEIGHTS]), allow_pickle=False) as arrays:
            weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        options = {name: settings[name] for name in ("threshold", "encoder", "layers")}
        return cls(Network(Shape(**settings["shape"]), weights), Vocabulary(settings["vocabulary"]), **options)

    def to_files(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        weights = io.BytesIO()
        arrays: dict[str, Any] = self.network.weights()
        np.savez(weights, **arrays)
        settings = {"threshold": self.threshold, **self._encoder_settings, "shape": asdict(self.network.shape)}
        return settings | {"vocabulary": self.vocabulary.values}, {WEIGHTS: weights.getvalue()}

    def start(self) -> RankerJudge:
        return RankerJudge(self.network, BlockReader(self.vocabulary, self._encoder))

    def study(self, passage: Passage, answers: Answers) -> Lesson:
        """All of a labelled text that stays the same from one epoch to the next."""
        blocks = BlockReader(self.vocabulary, self._encoder).read(passage)
        return [replace(block, features=block.features.astype(np.float16, order="C")) for block in blocks], answers

    def learn(self, lesson: Lesson, dropout: float) -> float:
        return learn(self.network, *lesson, dropout, self._rng)
