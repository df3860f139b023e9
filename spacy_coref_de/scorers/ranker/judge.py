"""Ranking: pairs are scored a block at a time, and the loop then only weighs the few entities that stand a chance."""

from collections.abc import Iterator, Sequence
from math import exp

import numpy as np

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.filters import certain_filter
from spacy_coref_de.resolution.loop import Candidate, Discourse
from spacy_coref_de.resolution.markable import Markable
from spacy_coref_de.scorers.protocol import Rejection
from spacy_coref_de.scorers.ranker.blocks import Block, BlockReader
from spacy_coref_de.scorers.ranker.entity_features import ENTITY_OFFSETS, entity_features
from spacy_coref_de.scorers.ranker.keys import seeker
from spacy_coref_de.scorers.ranker.network import Network

LEAST_PAIR = 0.003  # A pair less probable than this is not looked at again.
SURELY_NEW = 0.96
_OFFSETS = np.array(ENTITY_OFFSETS)


def softmax(block: Block, scores: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities of each anaphor's pairs and of its being new."""
    owners = block.anaphors - block.first
    odds = np.exp(np.minimum(scores - new[owners], 60), dtype=np.float64)
    totals = 1 + np.bincount(owners, odds, len(new))
    return odds / totals[owners], 1 / totals


class RankerJudge:
    def __init__(self, network: Network, reader: BlockReader) -> None:
        self._network, self._reader = network, reader
        self._shortlists: dict[Markable, tuple[float, list[tuple[float, Markable]]]] = {}

    def prepare(self, passage: Passage) -> Iterator[Markable]:
        for block in self._reader.read(passage):
            scores, new, _ = self._network.score_pairs(block)
            yield from self.shortlist(block, *softmax(block, scores, new))

    def shortlist(self, block: Block, pairs: np.ndarray, new: np.ndarray) -> list[Markable]:
        """Keep the likely pairs, best first, for `rank`. Return the block's anaphors."""
        markables, news = block.markables, new.tolist()
        kept = np.flatnonzero((pairs >= LEAST_PAIR) & (new[block.anaphors - block.first] < SURELY_NEW))
        kept = kept[np.argsort(-pairs[kept], kind="stable")]
        self._shortlists = shortlists = {}
        for anaphor, antecedent, probability in zip(
            block.anaphors[kept].tolist(), block.antecedents[kept].tolist(), pairs[kept].tolist(), strict=True
        ):
            shortlist = shortlists.setdefault(markables[anaphor], (news[anaphor - block.first], []))
            shortlist[1].append((probability, markables[antecedent]))
        return markables[block.first :]

    def rank(self, markable: Markable, discourse: Discourse) -> Sequence[Candidate]:
        if markable not in self._shortlists:
            return ()
        new, pairs = self._shortlists[markable]
        antecedents: dict[Entity, Markable] = {}
        priors: dict[Entity, float] = {}
        for probability, antecedent in pairs:
            entity = discourse.entities[antecedent.index]
            if entity in priors:
                priors[entity] += probability
            elif not certain_filter(markable, entity):
                priors[entity], antecedents[entity] = probability, antecedent
        if not priors:
            return ()
        sought = seeker(markable)
        values = [entity_features(markable, sought, entity, p, new, discourse) for entity, p in priors.items()]
        corrections = self._correct(np.array(values) + _OFFSETS)
        odds = [prior * exp(correction) for prior, correction in zip(priors.values(), corrections, strict=True)]
        total = sum(odds) + new
        candidates = [Candidate(*pair, share / total) for pair, share in zip(antecedents.items(), odds, strict=True)]
        return self._order(candidates)

    def _correct(self, values: np.ndarray) -> list[float]:
        return self._network.score_entities(values)[0].tolist()

    def _order(self, candidates: list[Candidate]) -> list[Candidate]:
        return sorted(candidates, key=_score, reverse=True)

    def rejections(self, markable: Markable, discourse: Discourse) -> Sequence[Rejection]:
        recent = {discourse.entities[other.index]: other for other in discourse.markables[-30:]}
        _, pairs = self._shortlists.get(markable, (1.0, []))
        recent |= {discourse.entities[antecedent.index]: antecedent for _, antecedent in pairs}
        filters = {other: certain_filter(markable, entity) for entity, other in recent.items()}
        return [Rejection(other, name) for other, name in filters.items() if name]


def _score(candidate: Candidate) -> float:
    return candidate.score
