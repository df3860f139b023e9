"""Which entities a third-person pronoun can reach (Tuggener 2016, sections 5.1.2 and 5.2.2)."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.filters import is_bound
from spacy_coref_de.resolution.loop import Discourse
from spacy_coref_de.resolution.markable import (
    ATTRIBUTIVE_RELATIVE,
    DEMONSTRATIVE,
    INDEFINITE,
    PERSONAL,
    POSSESSIVE,
    PREPOSITIONAL,
    REFLEXIVE,
    RELATIVE,
    Markable,
)
from spacy_coref_de.resolution.readings import NEUTER, THIRD_PERSON
from spacy_coref_de.scorers.protocol import Rejection

# How many sentences each type of pronoun looks back.
WINDOWS = {PERSONAL: 3, POSSESSIVE: 3, RELATIVE: 0, DEMONSTRATIVE: 1, ATTRIBUTIVE_RELATIVE: 0}
REACH = 100  # Markables. It keeps time linear in a text without full stops.


class Option(NamedTuple):
    """A mention that can be linked to, and all that is known of what it stands for."""

    antecedent: Markable
    prototype: Entity


def takes_part(markable: Markable) -> bool:
    """The thesis leaves out es, its demonstratives das and dies, and all that the tagger did not find."""
    if markable.doubtful or markable.kind in (INDEFINITE, REFLEXIVE):
        return False
    return markable.kind not in (PERSONAL, DEMONSTRATIVE) or markable.allowed != NEUTER


def is_third_person(markable: Markable) -> bool:
    return bool(markable.readings & THIRD_PERSON) and all(map(is_third_person, markable.members))


def is_weighed(markable: Markable) -> bool:
    """Whether weights decide on the markable's antecedent, and not rules."""
    return markable.kind in WINDOWS and takes_part(markable) and is_third_person(markable)


def conflict(pronoun: Markable, prototype: Entity) -> str:
    """The name of the filter that keeps the two apart at any distance, or an empty string."""
    if not pronoun.readings & prototype.readings:
        return "agreement"
    after_preposition = pronoun.kind == PERSONAL and pronoun.role == PREPOSITIONAL
    if is_bound(pronoun, prototype) or (after_preposition and pronoun.clause in prototype.clauses):
        return "binding"
    return ""


class EntityAccess:
    """Each entity is reached through its latest mention alone (section 2.3)."""

    def __init__(self) -> None:
        self.recent: deque[Markable] = deque(maxlen=REACH)  # Nearest first.

    def add(self, markable: Markable) -> None:
        self.recent.appendleft(markable)

    def prototype(self, markable: Markable, discourse: Discourse) -> Entity:
        return discourse.entities[markable.index]

    def options(self, pronoun: Markable, discourse: Discourse) -> list[Option]:
        """Those that pass all filters, nearest first."""
        within = self._since(pronoun.sentence - WINDOWS[pronoun.kind], discourse)
        return [option for option in within if not conflict(pronoun, option.prototype)]

    def rejections(self, pronoun: Markable, discourse: Discourse) -> list[Rejection]:
        """The others, up to one sentence beyond the window."""
        first = pronoun.sentence - WINDOWS[pronoun.kind]
        kept = {option.antecedent for option in self.options(pronoun, discourse)}
        return [
            Rejection(other, conflict(pronoun, prototype) or ("distance" if other.sentence < first else "access"))
            for other, prototype in self._since(first - 1, discourse)
            if other not in kept
        ]

    def _since(self, sentence: int, discourse: Discourse) -> Iterator[Option]:
        seen = set()
        for markable in self.recent:
            if markable.sentence < sentence:
                return
            prototype = self.prototype(markable, discourse)
            if prototype not in seen:
                seen.add(prototype)
                yield Option(markable, prototype)
