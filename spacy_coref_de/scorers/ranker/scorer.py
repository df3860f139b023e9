"""The ranker as a scorer: built, trained, stored and loaded."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from importlib.util import find_spec
from itertools import chain
from typing import Any

import numpy as np

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.scorers.answers import Answers
from spacy_coref_de.scorers.ranker.blocks import BLOCK, ENCODED_BLOCK, BlockReader, categories_of
from spacy_coref_de.scorers.ranker.context import Context, Encoder
from spacy_coref_de.scorers.ranker.judge import PairScorer, RankerJudge
from spacy_coref_de.scorers.ranker.learning import Lesson, learn
from spacy_coref_de.scorers.ranker.mention_features import Vocabulary
from spacy_coref_de.scorers.ranker.migration import from_format_1
from spacy_coref_de.scorers.ranker.network import Network
from spacy_coref_de.scorers.ranker.shared_transformer import SharedEncoder, token_states
from spacy_coref_de.scorers.ranker.weights import Shape, grown_weights, random_weights

WEIGHTS, COMPANION = "weights.npz", "companion.npz"
SHARED = {"name": "pipeline"}


@dataclass(frozen=True)
class Settings:
    threshold: float
    encoder: dict[str, Any] | None  # `SHARED`, or the fields of a `TransformerEncoder`.
    excerpts: int  # How many to draw from each training text, at most.
    passes_doubt: bool = True  # See `pass_doubt`.


def _make_encoder(settings: dict[str, Any] | None, width: int) -> Encoder | None:
    if settings is None:
        return None
    if settings == SHARED:
        return SharedEncoder(width)
    if find_spec("spacy_transformers") is None:
        raise ImportError("This model needs the extra 'transformers'. In the checkout: pip install '.[transformers]'")
    from spacy_coref_de.scorers.ranker.transformer import TransformerEncoder

    return TransformerEncoder(**settings)


class Ranker:
    """A `companion` is a finished ranker without an encoder. Its scores are averaged in, as it errs elsewhere."""

    type = "ranker"
    companion: "Ranker | None" = None

    def __init__(self, network: Network, vocabulary: Vocabulary, settings: Settings) -> None:
        self.network, self.vocabulary, self.settings, self.threshold = network, vocabulary, settings, settings.threshold
        self._encoder = _make_encoder(settings.encoder, network.shape.context)
        self._block_size = BLOCK if self._encoder is None else ENCODED_BLOCK
        self._is_tuned = bool(settings.encoder and settings.encoder.get("rank"))
        self._rng = np.random.default_rng(0)

    @classmethod
    def untrained(
        cls,
        passages: Iterator[Passage],
        shape: Shape,
        settings: Settings,
        least_count: int,
        start: "Ranker | None" = None,
    ) -> "Ranker":
        """Values of a category that the passages show less than `least_count` times share one row.

        With a `start`, it takes that ranker's vocabulary instead, and at first gives its scores.
        """
        first = next(passages, None)
        if first is None:
            raise ValueError("The training corpus has no text.")
        width = 0
        if settings.encoder == SHARED:
            width = token_states(first.syntax.doc)[0].shape[1]
            settings = replace(settings, excerpts=0)  # They would lack the transformer's output.
        rng = np.random.default_rng(np.random.randint(2**31))  # spaCy seeds NumPy from the training config.
        if encoder := _make_encoder(settings.encoder, width):
            shape = replace(shape, context=encoder.widths[0], pair_context=encoder.widths[1])
        if start is None:
            samples = (categories_of(passage) for passage in chain([first], passages) if passage.markables)
            vocabulary = Vocabulary.collect(samples, least_count)
            weights = random_weights(shape, vocabulary.size, rng)
        else:
            vocabulary = start.vocabulary
            weights = grown_weights(shape, start.network.shape, start.network.weights(), rng)
        weights |= encoder.new_weights(rng) if encoder else {}
        network = Network(shape, {name: array.astype(np.float32) for name, array in weights.items()})
        return cls(network, vocabulary, settings)

    @classmethod
    def from_files(cls, stored: Mapping[str, Any], files: Mapping[str, bytes]) -> "Ranker":
        with np.load(io.BytesIO(files[WEIGHTS]), allow_pickle=False) as arrays:
            stored, weights = from_format_1(stored, arrays) if stored["format"] == 1 else (stored, dict(arrays))
        network = Network(Shape(**stored["shape"]), weights)
        ranker = cls(network, Vocabulary(stored["vocabulary"]), Settings(**stored["settings"]))
        if "companion" in stored:
            companion = stored["companion"] | {"format": stored["format"]}
            ranker.companion = cls.from_files(companion, {WEIGHTS: files[COMPANION]})
        return ranker

    def to_files(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        weights = io.BytesIO()
        np.savez(weights, **self.network.weights())
        stored: dict[str, Any] = {"settings": asdict(self.settings), "shape": asdict(self.network.shape)}
        files = {WEIGHTS: weights.getvalue()}
        if self.companion is not None:
            stored["companion"], its_files = self.companion.to_files()
            files[COMPANION] = its_files[WEIGHTS]
        return stored | {"vocabulary": self.vocabulary.values}, files

    def start(self) -> RankerJudge:
        scorers = [PairScorer(self.network, BlockReader(self.vocabulary, self._block_size), self._context())]
        if other := self.companion:
            scorers.append(PairScorer(other.network, BlockReader(other.vocabulary, self._block_size), None))
        return RankerJudge(scorers, self.settings.passes_doubt)

    def study(self, passage: Passage, answers: Answers) -> Lesson:
        blocks = list(BlockReader(self.vocabulary, self._block_size).read(passage))
        frozen = None if self._is_tuned else self._context()
        for block in blocks:
            block.features = block.features.astype(np.float16, order="C")
            if frozen is not None:
                frozen.fill(block, passage.syntax.doc)
        return Lesson(passage.syntax.doc, blocks, answers)

    def learn(self, lesson: Lesson, dropout: float) -> float:
        return learn(self.network, lesson, self._encoder if self._is_tuned else None, dropout, self._rng)

    def _context(self) -> Context | None:
        return None if self._encoder is None else Context(self._encoder, self.network.weights())
