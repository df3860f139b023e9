"""Names and nouns, which rules link to an earlier one with the same head (Tuggener 2016, appendix A.2)."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy_coref_de.german.lexicon import stem
from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.filters import has_other_first_name
from spacy_coref_de.resolution.markable import GROUP, NAME, NOUN, PREDICATE, Markable

KEPT = 20  # Mentions of each word. It keeps time linear where one word is repeated without end.
_ANAPHORIC = frozenset(("definite", "demonstrative", "possessed"))
_LEAST_OVERLAP = 0.6
_SHORTEST_PART, _LONGEST_PART = 3, 30  # Of a compound, in letters.


class Match(NamedTuple):
    """An earlier markable, and the rule that found it."""

    antecedent: Markable
    rule: str


class NominalIndex:
    def __init__(self) -> None:
        self._index: defaultdict[tuple[str, str], deque[Markable]] = defaultdict(lambda: deque(maxlen=KEPT))

    def add(self, markable: Markable) -> None:
        keys = set()
        if markable.kind == NAME:
            keys = {(NAME, word) for word in (*markable.names[-1:], markable.first_name) if word}
            keys.update((NOUN, stem(part)) for noun in markable.descriptors for part in _endings(noun))
        elif markable.kind in (NOUN, GROUP):
            keys = {(markable.kind, _head(markable))}
        for key in keys:
            earlier = self._index[key]
            if not (earlier and _is_predicate_of(markable, earlier[0])):
                earlier.appendleft(markable)

    def matches(self, markable: Markable, recent: Iterable[Markable]) -> Iterator[Match]:
        """Earlier markables with the same head, nearest first. `objection` says which of them will do."""
        if markable.kind == NAME:
            for other in self._index.get((NAME, markable.names[-1]), ()) if markable.names else ():
                yield Match(other, "same name")
            return
        for other in self._index.get((markable.kind, _head(markable)), ()):
            yield Match(other, "descriptor" if other.kind == NAME else "same head")
        if markable.definiteness == "demonstrative":
            ending = markable.lemma
            for other in recent:
                if other.kind == NOUN and other.lemma != ending and other.lemma.endswith(ending):
                    yield Match(other, "head of compound")


def _head(markable: Markable) -> str:
    return markable.lemma if markable.kind == GROUP else stem(markable.lemma.rpartition("-")[2] or markable.lemma)


def _is_predicate_of(markable: Markable, other: Markable) -> bool:
    """In Anna ist die Siegerin, the noun describes Anna but is no mention of her."""
    return markable.role == PREDICATE and other.kind == NAME and other.clause == markable.clause


def _endings(noun: str) -> list[str]:
    """The noun and all that may be its last part: Umweltkommissarin can be taken up by Kommissarin."""
    starts = range(max(_SHORTEST_PART, len(noun) - _LONGEST_PART), len(noun) - _SHORTEST_PART)
    return [noun, *(noun[start:] for start in starts)]


def objection(markable: Markable, antecedent: Markable, prototype: Entity) -> str:
    """The name of the constraint that keeps two matching markables apart, or an empty string."""
    if antecedent.start <= markable.head < antecedent.end or markable.start <= antecedent.head < markable.end:
        return "nesting"
    if _is_predicate_of(markable, antecedent):
        return "predicate"
    if markable.kind == NAME:
        return _name_objection(markable, antecedent, prototype)
    if markable.kind == NOUN and markable.definiteness not in _ANAPHORIC:
        return "definiteness"
    if not markable.readings & antecedent.readings:
        return "agreement"
    return "" if _modifiers_fit(markable, antecedent) else "modifiers"


def _name_objection(markable: Markable, antecedent: Markable, prototype: Entity) -> str:
    if has_other_first_name(markable, prototype):
        return "first name"
    words, others = set(markable.names), set(antecedent.names)
    same_surname = markable.animacy == "person" and markable.names[-1] == antecedent.names[-1]
    return "" if same_surname or words <= others or others <= words else "other name"


def _modifiers_fit(markable: Markable, antecedent: Markable) -> bool:
    if antecedent.definiteness == "indefinite" and markable.definiteness == "definite":
        return True
    shared = sum(word in antecedent.modifiers for word in markable.modifiers)
    if antecedent.end > antecedent.heads[-1] + 1:
        return (1 + shared) / (1 + len(markable.modifiers)) >= _LEAST_OVERLAP
    return shared == len(markable.modifiers)
