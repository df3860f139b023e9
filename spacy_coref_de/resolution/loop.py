"""The incremental resolver (Tuggener 2016, algorithm 1)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.markable import Markable


class Candidate(NamedTuple):
    """An entity that a markable may join. What the scores of all candidates leave of 1 belongs to "new entity"."""

    entity: Entity
    antecedent: Markable
    score: float
    factors: Mapping[str, float] | None = None  # What the score is made of, for explanations.


class Link(NamedTuple):
    antecedent: Markable
    score: float
    alternatives: tuple[tuple[Markable, float], ...]


class Discourse:
    """All that has been read of one text. An entity with one mention is what the thesis keeps in its buffer list."""

    def __init__(self) -> None:
        self.markables: list[Markable] = []
        self.entities: list[Entity] = []  # For each markable, the entity that it belongs to.
        self.links: dict[int, Link] = {}  # By the index of the markable that was linked.

    def open(self, markable: Markable) -> None:
        self.markables.append(markable)
        self.entities.append(Entity(markable))

    def join(self, markable: Markable, link: Link) -> None:
        entity = self.entities[link.antecedent.index]
        entity.add(markable)
        self.markables.append(markable)
        self.entities.append(entity)
        self.links[markable.index] = link


Rank = Callable[[Markable, Discourse], Sequence[Candidate]]
Choose = Callable[[Markable, Sequence[Candidate]], Candidate | None]

RUNNERS_UP = 3
LEAST_RUNNER_UP = 0.01


def resolve(markables: Iterable[Markable], discourse: Discourse, rank: Rank, choose: Choose) -> None:
    """Add each markable to the entity that `choose` picks among those that `rank` offers, best first, or to a new one.

    Training walks this loop too, with a `choose` that knows the answers.
    """
    for markable in markables:
        markable.index = len(discourse.markables)
        if markable.bound_to is not None:
            discourse.join(markable, Link(markable.bound_to, 1.0, ()))
            continue
        candidates = rank(markable, discourse)
        chosen = choose(markable, candidates)
        if chosen is None:
            discourse.open(markable)
        else:
            others = [(c.antecedent, c.score) for c in candidates if c is not chosen and c.score >= LEAST_RUNNER_UP]
            discourse.join(markable, Link(chosen.antecedent, chosen.score, tuple(others[:RUNNERS_UP])))


def best_above(threshold: float) -> Choose:
    """Choose the best candidate if its score reaches the threshold."""
    return lambda _, candidates: candidates[0] if candidates and candidates[0].score >= threshold else None
