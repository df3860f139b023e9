"""Ranking: pairs are scored a block at a time, and the loop then only weighs the few entities that stand a chance."""

from collections import deque
from collections.abc import Iterator, Sequence
from math import exp
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.filters import certain_filter
from spacy_coref_de.resolution.loop import Candidate, Discourse
from spacy_coref_de.resolution.markable import NOMINAL_KINDS, PERSONAL, POSSESSIVE, Markable
from spacy_coref_de.scorers.protocol import Rejection
from spacy_coref_de.scorers.ranker.blocks import Block, BlockReader
from spacy_coref_de.scorers.ranker.context import Context
from spacy_coref_de.scorers.ranker.entity_features import ENTITY_OFFSETS, entity_features
from spacy_coref_de.scorers.ranker.keys import seeker
from spacy_coref_de.scorers.ranker.network import Network, Scores

LEAST_PAIR = 0.01  # A pair less probable than this is not looked at again.
SURELY_NEW = 0.93
# In labelled text, 19 of 20 names that have occurred this often mean one of their earlier bearers.
FAMILIAR, FAMILIAR_YET_NEW = 4, 0.05
_OFFSETS = np.array(ENTITY_OFFSETS)

# The probability of a new entity, and the likely antecedents with theirs, best first.
Shortlist = tuple[float, list[tuple[float, Markable]]]
_EMPTY: Shortlist = (1.0, [])


def pass_doubt(pairs: list[tuple[float, Markable]], discourse: Discourse) -> list[tuple[float, Markable]]:
    """Share a pronoun's probability with the runners-up of its own link, so that a chain can recover from a slip."""
    own, passed = [], []
    for probability, antecedent in pairs:
        link = None if antecedent.kind in NOMINAL_KINDS else discourse.links.get(antecedent.index)
        if link and link.alternatives:
            unit = probability / (link.score + sum([score for _, score in link.alternatives]))
            passed += [(unit * score, other) for other, score in link.alternatives if unit * score >= LEAST_PAIR]
            probability = unit * link.score
        own.append((probability, antecedent))
    return own + passed


class EntityWeigher:
    """Turns the probabilities of a block's pairs into those of entities, as the loop forms them."""

    def __init__(self, network: Network, passes_doubt: bool = False) -> None:
        self._network, self._passes_doubt = network, passes_doubt
        self._shortlists: dict[Markable, Shortlist] = {}
        self._bearers: dict[tuple[str, ...], deque[Markable]] = {}

    def shortlist(self, block: Block, pairs: np.ndarray, new: np.ndarray) -> list[Markable]:
        """Keep the likely pairs for `rank`, and return the block's anaphors."""
        markables, news = block.markables, new.tolist()
        kept = np.flatnonzero((pairs >= LEAST_PAIR) & (new[block.anaphors - block.first] < SURELY_NEW))
        kept = kept[np.argsort(-pairs[kept], kind="stable")]
        self._shortlists = {}
        for anaphor, antecedent, probability in zip(
            block.anaphors[kept].tolist(), block.antecedents[kept].tolist(), pairs[kept].tolist(), strict=True
        ):
            shortlist = self._shortlists.setdefault(markables[anaphor], (news[anaphor - block.first], []))
            shortlist[1].append((probability, markables[antecedent]))
        return markables[block.first :]

    def rank(self, markable: Markable, discourse: Discourse) -> Sequence[Candidate]:
        candidates = self.weigh(markable, discourse)
        return candidates if len(candidates) < 2 else sorted(candidates, key=attrgetter("score"), reverse=True)

    def weigh(self, markable: Markable, discourse: Discourse) -> list[Candidate]:
        new, pairs = self._shortlists.get(markable, _EMPTY)
        if markable.names and not markable.modifiers:
            new, pairs = self._favour_bearers(markable, (new, pairs), discourse)
        if not pairs:
            return []
        if self._passes_doubt and markable.kind in (PERSONAL, POSSESSIVE):
            pairs = pass_doubt(pairs, discourse)
        antecedents: dict[Entity, Markable] = {}
        priors: dict[Entity, float] = {}
        for probability, antecedent in pairs:
            entity = discourse.entities[antecedent.index]
            if entity in priors:
                priors[entity] += probability
            elif not certain_filter(markable, entity):
                priors[entity], antecedents[entity] = probability, antecedent
        if not priors:
            return []
        sought = seeker(markable)
        values = [entity_features(markable, sought, entity, p, new, discourse) for entity, p in priors.items()]
        corrections = self.correct(np.array(values) + _OFFSETS)
        odds = [prior * exp(correction) for prior, correction in zip(priors.values(), corrections, strict=True)]
        total = sum(odds) + new
        return [Candidate(*pair, share / total) for pair, share in zip(antecedents.items(), odds, strict=True)]

    def correct(self, values: np.ndarray) -> list[float]:
        return self._network.score_entities(values)[:, 0].tolist()

    def _favour_bearers(self, name: Markable, shortlist: Shortlist, discourse: Discourse) -> Shortlist:
        """Keep a familiar name with those who bore it. One slip in a thousand would cut a novel's hero in pieces."""
        bearers = self._bearers.setdefault(name.names, deque(maxlen=FAMILIAR))
        if len(bearers) == FAMILIAR:
            entities = {discourse.entities[bearer.index]: bearer for bearer in bearers}
            if fitting := [entity for entity in entities if not certain_filter(name, entity)]:
                new, pairs = shortlist
                eldest = max(fitting, key=lambda entity: len(entity.mentions))
                pairs = [pair for pair in pairs if discourse.entities[pair[1].index] in fitting]
                pairs.append((max(1 - FAMILIAR_YET_NEW - sum(p for p, _ in pairs), LEAST_PAIR), entities[eldest]))
                shortlist = min(new, FAMILIAR_YET_NEW), pairs
        bearers.append(name)
        return shortlist


class PairScorer(NamedTuple):
    """One network at work on one text."""

    network: Network
    reader: BlockReader
    context: Context | None

    def score(self, passage: Passage) -> Iterator[tuple[Block, Scores]]:
        for block in self.reader.read(passage):
            if self.context is not None:
                self.context.fill(block, passage.syntax.doc, passage.origin.token)
            yield block, self.network.score_pairs(block)[-1]


class RankerJudge(EntityWeigher):
    """Takes the mean score of its networks, which read blocks of one size. The first also weighs the entities."""

    def __init__(self, scorers: Sequence[PairScorer], passes_doubt: bool) -> None:
        super().__init__(scorers[0].network, passes_doubt)
        self._scorers = scorers

    def prepare(self, passage: Passage) -> Iterator[Markable]:
        for opinions in zip(*(scorer.score(passage) for scorer in self._scorers), strict=True):
            blocks, scores = zip(*opinions, strict=True)
            self._block = block = blocks[0]
            mean = Scores(*(np.add.reduce(columns) / len(scores) for columns in zip(*scores, strict=True)))
            yield from self.shortlist(block, *mean.probabilities(block))

    def rejections(self, markable: Markable, discourse: Discourse) -> Sequence[Rejection]:
        block = self._block
        scored = [block.markables[row] for row in block.antecedents[block.anaphors == block.markables.index(markable)]]
        weighed = {discourse.entities[other.index] for _, other in self._shortlists.get(markable, _EMPTY)[1]}
        reasons = {}
        for other in [*discourse.markables[-20:], *reversed(scored)]:
            entity = discourse.entities[other.index]
            unlikely = "low score" if other in scored and entity not in weighed else ""
            reasons[entity] = Rejection(other, certain_filter(markable, entity) or unlikely)
        return sorted((reason for reason in reasons.values() if reason.filter), key=lambda r: -r.markable.index)
