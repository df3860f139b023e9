"""The ranker's network. It runs on NumPy, and is a Thinc model so that spaCy can train it."""

from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model, NumpyOps

from spacy_coref_de.german.vectors import vectors
from spacy_coref_de.scorers.ranker.blocks import Block
from spacy_coref_de.scorers.ranker.mention_features import WORD_WIDTHS
from spacy_coref_de.scorers.ranker.tape import Tape
from spacy_coref_de.scorers.ranker.weights import Shape

CONTEXT_SCALE = 0.125  # An encoder's thousand numbers would drown out the other inputs.
LEAST_REVIEWED = 0.005  # A pair less probable than this keeps its first score.


class Scores(NamedTuple):
    """Columns with the score of each pair of a block, and of each of its markables for being new."""

    pairs: np.ndarray
    new: np.ndarray

    def probabilities(self, block: Block) -> tuple[np.ndarray, np.ndarray]:
        """Of each anaphor's pairs and of its being new."""
        owners = block.anaphors - block.first
        odds = np.exp(np.minimum(self.pairs[:, 0] - self.new[block.anaphors, 0], 60), dtype=np.float64)
        totals = 1 + np.bincount(owners, odds, len(self.new) - block.first)
        return odds / totals[owners], 1 / totals


class Network:
    """Each markable gets a vector. From two of them and the pair's features comes the pair's score, which competes with
    the anaphor's score for being new (Durrett & Klein 2013). A review scores the likely pairs again, after each vector
    has learned of its likely links (Lee et al. 2018). A second, small network corrects by the entity's state.
    """

    def __init__(self, shape: Shape, weights: dict[str, Any]) -> None:
        self.shape = shape
        self.model: Model = Model("coref_de_ranker", _forward, params=weights, ops=NumpyOps(), attrs={"network": self})
        self._plain = Tape(self.model)

    def weights(self) -> dict[str, Any]:
        return {name: self.model.get_param(name) for name in self.model.param_names}

    def score_pairs(self, block: Block, tape: Tape | None = None) -> list[Scores]:
        """The first scores and, if the network has a review, the better ones behind them."""
        tape = tape or self._plain
        mentions = self._mentions(tape, block)
        features = [part for part in (block.pair_context, block.features) if part is not None]
        first, pairs = self._compare(tape, "", mentions, block.anaphors, block.antecedents, features)
        return [first, self._review(tape, block, mentions, pairs, first)] if self.shape.review else [first]

    def score_entities(self, values: np.ndarray, tape: Tape | None = None) -> np.ndarray:
        """A column of what to add to each entity's log-probability, given a row of its feature values."""
        tape = tape or self._plain
        return tape.dense("entity_score", tape.relu(tape.embed("entity_values", values)))

    def _mentions(self, tape: Tape, block: Block) -> np.ndarray:
        context = [] if block.context is None else [tape.multiply(block.context, np.array(CONTEXT_SCALE, np.float32))]
        words = [vectors(block.words[:, slot], width) for slot, width in enumerate(WORD_WIDTHS)]
        categories = tape.embed("categories", block.categories)
        mentions = tape.drop(tape.dense("mention", categories, *context, *words, relu=True, drop=True))
        mentions = tape.add(mentions, tape.dense("deep", mentions, relu=True))
        if not self.shape.surroundings:
            return mentions
        messages, means = tape.dense("message", mentions), []
        for groups in block.groups:
            sizes = np.bincount(groups).astype(np.float32)
            means.append(tape.take(tape.pool(messages, 1 / (sizes[groups] + 0.5), groups, len(sizes)), groups))
        return tape.add(mentions, tape.dense("surroundings", *means, relu=True))

    def _compare(
        self,
        tape: Tape,
        prefix: str,
        mentions: np.ndarray,
        anaphors: np.ndarray,
        antecedents: np.ndarray,
        features: list[np.ndarray],
    ) -> tuple[Scores, np.ndarray]:
        """Scores, and the vector of each pair."""

        def side(name: str, rows: np.ndarray) -> list[np.ndarray]:
            both = tape.dense(prefix + name, mentions)
            edge = both.shape[1] - self.shape.product
            return [tape.take(tape.columns(both, *part), rows) for part in ((0, edge), (edge, both.shape[1]))]

        (anaphor, query), (antecedent, key) = side("anaphor", anaphors), side("antecedent", antecedents)
        pairs = tape.dense(f"{prefix}pair", tape.multiply(query, key), *features)
        pairs = tape.dense(f"{prefix}top", tape.relu(tape.add(pairs, tape.add(anaphor, antecedent))), relu=True)
        return Scores(tape.dense(f"{prefix}score", pairs), tape.dense(f"{prefix}new", mentions)), pairs

    def _review(self, tape: Tape, block: Block, mentions: np.ndarray, pairs: np.ndarray, first: Scores) -> Scores:
        chances = first.probabilities(block)[0].astype(np.float32)
        kept = np.flatnonzero(chances > LEAST_REVIEWED)
        anaphors, antecedents, chances = block.anaphors[kept], block.antecedents[kept], chances[kept]
        pairs, size = tape.take(pairs, kept), len(mentions)
        links = [
            tape.pool(part, chances, own, size)
            for own, other in ((anaphors, antecedents), (antecedents, anaphors))
            for part in (tape.take(mentions, other), pairs)
        ]
        given, taken = (np.bincount(own, chances, size) for own in (anaphors, antecedents))
        given[: block.first] = -1  # Their antecedents were sought in an earlier block.
        totals = np.array([given, taken], np.float32).T
        mentions = tape.add(mentions, tape.dense("links", mentions, *links, totals, relu=True, drop=True))
        rivals = np.array([chances, 0.3 * np.log(chances), given[anaphors], taken[antecedents] - chances], np.float32)
        change, _ = self._compare(tape, "review_", mentions, anaphors, antecedents, [pairs, rivals.T])
        changed = tape.pool(change.pairs, np.ones_like(chances), kept, len(first.pairs))
        return Scores(tape.add(first.pairs, changed), tape.add(first.new, change.new))


def _forward(model: Model, block: Block, is_train: bool) -> tuple[Scores, Any]:
    tape = Tape(model, rng=np.random.default_rng() if is_train else None)
    scores = model.attrs["network"].score_pairs(block, tape)[-1]
    return scores, lambda gradients: tape.backprop(zip(scores, gradients, strict=True))
