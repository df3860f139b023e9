"""The thesis's resolver at work on one text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import prod

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.german.speech import speakers_first
from spacy_coref_de.resolution.loop import Candidate, Discourse
from spacy_coref_de.resolution.markable import NOMINAL_KINDS, Markable
from spacy_coref_de.scorers.protocol import Rejection
from spacy_coref_de.scorers.salience import nominals, speakers
from spacy_coref_de.scorers.salience.access import EntityAccess, is_third_person, is_weighed, takes_part
from spacy_coref_de.scorers.salience.features import Describe, Features

# From a pronoun's type and its candidates' features, nearest first, to each one's factors. Their product is its score.
Weigh = Callable[[str, Sequence[Features]], Sequence[Mapping[str, float]]]


class SalienceJudge:
    """Weighs the candidates of third-person pronouns, and links all else by rule."""

    def __init__(self, access: EntityAccess, describe: Describe, weigh: Weigh) -> None:
        self._access, self._describe, self._weigh = access, describe, weigh
        self._nominals, self._voices = nominals.NominalIndex(), speakers.Voices()
        self._known = 0

    def prepare(self, passage: Passage) -> list[Markable]:
        """First and second persons come last, when their speakers are resolved."""
        self._voices.prepare(passage)
        third = list(filter(is_third_person, passage.markables))
        return list(dict.fromkeys(third + speakers_first(passage.markables)))

    def rank(self, markable: Markable, discourse: Discourse) -> list[Candidate]:
        self._catch_up(discourse)
        if is_weighed(markable):
            return self._weighed(markable, discourse)
        for (antecedent, rule), objection in self.matches(markable, discourse):
            if not objection:
                return [Candidate(discourse.entities[antecedent.index], antecedent, 1.0, {f"rule={rule}": 1.0})]
        return []

    def rejections(self, markable: Markable, discourse: Discourse) -> list[Rejection]:
        if is_weighed(markable):
            return self._access.rejections(markable, discourse)
        return [Rejection(match.antecedent, why) for match, why in self.matches(markable, discourse) if why]

    def matches(self, markable: Markable, discourse: Discourse) -> Iterator[tuple[nominals.Match, str]]:
        """What the rules find for a markable that is being ranked but not weighed, each with the objection to it."""
        if not takes_part(markable):
            return
        if markable.kind in NOMINAL_KINDS:
            for match in self._nominals.matches(markable, self._access.recent):
                prototype = self._access.prototype(match.antecedent, discourse)
                yield match, nominals.objection(markable, match.antecedent, prototype)
        else:
            for match in self._voices.matches(markable):
                yield match, speakers.objection(markable, match.antecedent)

    def _weighed(self, pronoun: Markable, discourse: Discourse) -> list[Candidate]:
        options = self._access.options(pronoun, discourse)
        if not options:
            return []
        rows = [self._describe(pronoun, option, place) for place, option in enumerate(options)]
        factors = self._weigh(pronoun.kind, rows)
        products = [prod(each.values()) for each in factors]
        total = sum(products) or 1.0
        candidates = [
            Candidate(discourse.entities[antecedent.index], antecedent, product / total, each)
            for (antecedent, _), product, each in zip(options, products, factors, strict=True)
        ]
        return sorted(candidates, key=lambda candidate: -candidate.score)  # Stable: of equals, the nearest wins.

    def _catch_up(self, discourse: Discourse) -> None:
        """Take in the markables that the loop has placed since the last call."""
        for markable in filter(takes_part, discourse.markables[self._known :]):
            if is_third_person(markable):
                self._access.add(markable)
                self._nominals.add(markable)
                self._voices.add_third_person(markable)
            elif not markable.members:
                self._voices.add_pronoun(markable)
        self._known = len(discourse.markables)
