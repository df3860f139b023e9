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
from spacy_coref_de.scorers.ranker.judge import EntityWeigher
from spacy_coref_de.scorers.ranker.network import Network, Scores
from spacy_coref_de.scorers.ranker.tape import Tape

TAUGHT_SHARE = 0.5  # Of decisions, for which the right answer takes the place of the model's own.
FIRST_SCORES_SHARE = 0.3  # What the scores before the review count in the loss.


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
        tape = Tape(network.model, dropout, rng)
        backprop_context = context and context.fill(block, doc, is_train=True)
        encoded = [tape.watch(part) for part in (block.context, block.pair_context) if context and part is not None]
        chains = np.array([answers.get(markable, -1) for markable in block.markables])
        is_right = (chains[block.anaphors] == chains[block.antecedents]) & (chains[block.anaphors] >= 0)
        results: list[tuple[np.ndarray, np.ndarray]] = []
        *earlier, final = network.score_pairs(block, tape)
        for scores in (*earlier, final):
            probabilities = scores.probabilities(block)
            cost, gradients = _loss(block, *probabilities, is_right)
            share = 1 if scores is final else FIRST_SCORES_SHARE
            results += zip(scores, (share * gradient for gradient in gradients), strict=True)
        loss += cost
        found = tape.backprop(results)
        if backprop_context:
            d_states, d_pairs = (found[id(part)] for part in encoded)
            for name, gradient in backprop_context(d_states[block.first :], d_pairs).items():
                network.model.inc_grad(name, gradient)  # type: ignore[arg-type]
        resolve(student.shortlist(block, *probabilities), discourse, student.rank, student.choose)
    if student.values:
        tape = Tape(network.model, rng=rng)
        tape.backprop([(network.score_entities(np.concatenate(student.values), tape), np.c_[student.gradients])])
    return loss


def _loss(block: Block, pairs: np.ndarray, new: np.ndarray, is_right: np.ndarray) -> tuple[float, Scores]:
    """From probabilities, the loss and its gradients by the scores. An anaphor with no right pair is new."""
    owners, right = block.anaphors - block.first, (pairs + 1e-30) * is_right
    totals = np.bincount(owners, right, len(new))
    is_new = totals == 0
    totals = np.where(is_new, new, totals)
    d_new = np.concatenate([np.zeros(block.first), new - is_new])
    return -float(np.log(totals).sum()), Scores((pairs - right / totals[owners])[:, None], d_new[:, None])
