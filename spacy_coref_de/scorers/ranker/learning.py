"""Training the ranker on one text. It walks the resolver's loop, on its own earlier decisions or on the right ones."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_coref_de.resolution.loop import Candidate, Discourse, best_above, resolve
from spacy_coref_de.resolution.markable import Markable
from spacy_coref_de.scorers.answers import Answers, choose_by
from spacy_coref_de.scorers.ranker.blocks import Block
from spacy_coref_de.scorers.ranker.context import Context, Encoder
from spacy_coref_de.scorers.ranker.judge import EntityWeigher, softmax
from spacy_coref_de.scorers.ranker.network import Network

TAUGHT_SHARE = 0.5  # Of decisions, for which the right answer takes the place of the model's own.


class Lesson(NamedTuple):
    """All of a labelled text that stays the same from one epoch to the next."""

    doc: Doc
    blocks: list[Block]
    answers: Answers


class _Student(EntityWeigher):
    """Remembers the entities that it weighed, and how wrongly."""

    def __init__(self, network: Network, answers: Answers, rng: np.random.Generator) -> None:
        super().__init__(network)
        self._answers, self._rng = answers, rng
        self._teacher, self._own = choose_by(answers), best_above(0.45)
        self.values: list[np.ndarray] = []
        self.gradients: list[float] = []

    def correct(self, values: np.ndarray) -> list[float]:
        self.values.append(values)
        return super().correct(values)

    def weigh(self, markable: Markable, discourse: Discourse) -> list[Candidate]:
        candidates = super().weigh(markable, discourse)
        chain = self._answers.get(markable, -1)
        right = [c.score * (self._answers.get(c.antecedent) == chain) for c in candidates]
        total = sum(right) or 1.0
        self.gradients += [c.score - share / total for c, share in zip(candidates, right, strict=True)]
        return candidates

    def choose(self, markable: Markable, candidates: Sequence[Candidate]) -> Candidate | None:
        if not candidates:
            return None
        return (self._teacher if self._rng.random() < TAUGHT_SHARE else self._own)(markable, candidates)


def learn(network: Network, lesson: Lesson, tuned: Encoder | None, dropout: float, rng: np.random.Generator) -> float:
    """Add the text's gradients to the network. The loss is the negative log-probability of all right antecedents."""
    doc, blocks, answers = lesson
    student, discourse, loss = _Student(network, answers, rng), Discourse(), 0.0
    context = None if tuned is None else Context(tuned, network.weights())
    for block in map(copy, blocks):
        backprop_context = context and context.fill(block, doc, is_train=True)
        scores, new_scores, backprop = network.score_pairs(block, dropout, rng)
        pairs, new = softmax(block, scores, new_scores)
        chains = np.array([answers.get(markable, -1) for markable in block.markables])
        owners = block.anaphors - block.first
        right = (pairs + 1e-30) * (
            (chains[block.anaphors] == chains[block.antecedents]) & (chains[block.anaphors] >= 0)
        )
        totals = np.bincount(owners, right, len(new))
        is_new = totals == 0
        totals = np.where(is_new, new, totals)
        loss -= np.log(totals).sum()
        gradients = backprop((pairs - right / totals[owners]).astype(np.float32), (new - is_new).astype(np.float32))
        for name, gradient in backprop_context(*gradients).items() if backprop_context else ():
            network.add_gradient(name, gradient)
        resolve(student.shortlist(block, pairs, new), discourse, student.rank, student.choose)
    if student.values:
        _, backprop_entities = network.score_entities(np.concatenate(student.values))
        backprop_entities(np.array(student.gradients, np.float32))
    return float(loss)
