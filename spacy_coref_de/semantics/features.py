"""What the gate sees of a pronoun and its best candidates (Tuggener 2016, sections 6.2.4, 6.3.2 and 6.7.1)."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import log, log1p, sqrt
from typing import NamedTuple

import numpy as np

from spacy_coref_de.german.arguments import OTHER_NAME, PERSON, PLACE, RELATIONS, VERB, Slot, tagged
from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.loop import Candidate
from spacy_coref_de.resolution.markable import (
    DATIVE,
    NAME,
    OBJECT,
    OTHER,
    PERSONAL,
    POSSESSIVE,
    PREPOSITIONAL,
    SUBJECT,
    Markable,
)
from spacy_coref_de.resolution.readings import FEMININE, PLURAL
from spacy_coref_de.semantics.knowledge import CACHED_WORDS, CLASSES, Knowledge, cosine
from spacy_coref_de.semantics.selection import row_number

_PRONOUN = ("possessive", SUBJECT, OBJECT, DATIVE, PREPOSITIONAL, "plural", "feminine")
# In the order of the columns. The first two groups know nothing of meaning: they tell when to trust the scorer.
GROUPS = {
    "base": ("log_share", "is_first", "margin", *_PRONOUN, "name", "no_noun", "through_pronoun", "mentions"),
    "context": (
        "same_sentence",
        "sentences",
        "tokens",
        "sentences_to_noun",
        "was_subject",
        "was_prepositional",
        "same_role",
        "same_clause",
        "same_paragraph",
        "same_voice",
        "was_personal",
        "same_pronoun",
    ),
    "animacy": CLASSES,
    "slot": ("slot_count", "narrowness", "slot_persons", "class_fit", "last_slot_persons", "pointed_to"),
    "graph": (
        "slot_similarity",
        "noun_count",
        "agency",
        "compatibility",
        "association",
        "sibling",
        "best_arguments",
        "co_argument",
    ),
    "vectors": ("has_vector", "verb_cosine", "verb_information", "co_argument_cosine", "likeness"),
}
FEATURES = tuple(name for names in GROUPS.values() for name in names)
SMOOTHING = 5  # Imagined observations that pull a rare slot towards the average.


class Context(NamedTuple):
    """A pronoun's slot, and the filler and slot of its co-argument."""

    slot: Slot | None
    co_argument: tuple[str, Slot] | None


def noun_of(entity: Entity) -> str:
    """The entity's latest noun. For a name, a noun that has described it, or else a class word."""
    nominal = entity.nominal
    if nominal is None:
        return ""
    if nominal.members:
        nominal = nominal.members[0]
    if nominal.kind != NAME:
        return nominal.lemma
    if entity.animacy == "person":
        return PERSON
    described = nominal.descriptors or entity.descriptors
    return described[0] if described else PLACE if entity.entity_class == "LOC" else OTHER_NAME


def _context(pronoun: Markable, entity: Entity) -> tuple[float, ...]:
    last = entity.last
    return (
        last.sentence == pronoun.sentence,
        log1p(abs(pronoun.sentence - last.sentence)),
        log1p(abs(pronoun.head - last.head) / 4),
        log1p(min(abs(pronoun.sentence - (entity.nominal or last).sentence), 20)),
        entity.role == SUBJECT,
        entity.role == PREPOSITIONAL,
        entity.role == pronoun.role,
        last.clause == pronoun.clause,
        last.paragraph == pronoun.paragraph,
        last.quote == pronoun.quote,
        last.kind == PERSONAL,
        bool(entity.pronoun_readings & pronoun.readings),
    )


def _lift(counts: np.ndarray, smoothing: int) -> np.ndarray:
    """For each slot and column: the logarithm of its share against that share in all slots of the same relation."""
    slots = counts.reshape(-1, len(RELATIONS), counts.shape[1])
    prior = slots.sum(axis=0) + 1.0
    prior /= prior.sum(axis=1, keepdims=True)
    shares = (slots + smoothing * prior) / (slots.sum(axis=2, keepdims=True) + smoothing)
    return np.log(shares / prior).reshape(counts.shape)


class Features:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._selection = knowledge, knowledge.selection
        self._class_fit = _lift(knowledge.classes, SMOOTHING)
        self._pointed_to = _lift(knowledge.continuations, 2 * SMOOTHING) @ (1, -1)
        self._totals = self._selection.slot_counts.reshape(-1, len(RELATIONS)).sum(axis=0) + 1
        self._row = lru_cache(CACHED_WORDS)(lambda slot: knowledge.slot(slot) if slot else None)
        self._fit = lru_cache(CACHED_WORDS)(self._find_fit)
        self._slot_similarity = lru_cache(CACHED_WORDS)(self._selection.slot_similarity)

    def describe(
        self, pronoun: Markable, context: Context, candidates: Sequence[Candidate], slots: Mapping[Markable, Slot]
    ) -> np.ndarray:
        """One row of `FEATURES` for each of two or more candidates. `slots` holds those of the earlier mentions."""
        knowledge, slot = self._knowledge, self._row(context.slot)
        relation = context.slot.relation if context.slot else SUBJECT
        total = sum(candidate.score for candidate in candidates)
        of_pronoun = (
            (candidates[0].score - candidates[1].score) / total,
            pronoun.kind == POSSESSIVE,
            *(bool(context.slot) and relation == other for other in (SUBJECT, OBJECT, DATIVE)),
            pronoun.role == PREPOSITIONAL,
            pronoun.readings == PLURAL,
            bool(pronoun.readings & FEMININE),
        )
        of_slot = self._describe_slot(slot)
        co_row = co_vector = None
        if context.co_argument:
            co_noun, (_, co_relation) = context.co_argument
            co_row, co_vector = knowledge.noun(co_noun, co_relation), knowledge.noun_vector(co_noun, co_relation)
        # After a preposition a pronoun has no slot, but the vectors still know which nouns occur with its verb.
        predicate, role = context.slot or (tagged(pronoun.verb, VERB), OTHER)
        verb, verb_context = knowledge.vector(predicate), knowledge.context_vector(predicate)
        nouns = [noun_of(candidate.entity) for candidate in candidates]
        vectors = [knowledge.noun_vector(noun, role) for noun in nouns]
        rows = []
        for place, (candidate, noun, vector) in enumerate(zip(candidates, nouns, vectors, strict=True)):
            entity = candidate.entity
            last, row = self._row(slots.get(entity.last)), knowledge.noun(noun, relation)
            is_class = [entity.animacy == name for name in CLASSES]
            rows.append(
                (
                    log(max(candidate.score / total, 1e-6)),
                    place == 0,
                    *of_pronoun,
                    entity.nominal is not None and entity.nominal.kind == NAME,
                    not noun,
                    entity.last is not entity.nominal,
                    log(len(entity.mentions)),
                    *_context(pronoun, entity),
                    *is_class,
                    *of_slot,
                    self._class_fit[slot, is_class.index(True)] if slot is not None and any(is_class) else 0,
                    0 if last is None else self._class_fit[last, 0],
                    0 if last is None else self._pointed_to[last],
                    0 if last is None or slot is None else self._slot_similarity(last, slot),
                    *self._fit(row, slot),
                    0 if row is None or co_row is None else self._selection.noun_similarity(row, co_row),
                    vector is not None,
                    cosine(vector, verb),
                    0 if vector is None or verb_context is None else vector.dot(verb_context),
                    cosine(vector, co_vector),
                    cosine(vector, vectors[0 if place else 1]),
                )
            )
        return np.array(rows, np.float32)

    def _describe_slot(self, slot: int | None) -> tuple[float, float, float]:
        if slot is None:
            return 0, 0, 0
        count = self._selection.slot_counts[slot]
        return log1p(count), log(count / len(self._selection.arguments(slot)[0])), self._class_fit[slot, 0]

    def _find_fit(self, noun: int | None, slot: int | None) -> tuple[float, ...]:
        """The graph's features that depend on nothing but a noun and a slot."""
        if noun is None:
            return (0,) * 6
        selection = self._selection
        first = row_number(noun // len(RELATIONS), 0)
        counts = dict(zip(RELATIONS, selection.noun_counts[first : first + len(RELATIONS)].tolist(), strict=True))
        of_noun = log1p(sum(counts.values())), log((counts[SUBJECT] + counts[DATIVE] + 2) / (counts[OBJECT] + 2))
        if slot is None:
            return *of_noun, 0, 0, 0, 0
        count, compatibility = selection.edge(noun, slot)
        expected = selection.noun_counts[noun] * selection.slot_counts[slot] / self._totals[slot % len(RELATIONS)]
        return (
            *of_noun,
            sqrt(compatibility),
            log((count + 0.5) / (expected + 0.5)),
            sqrt(selection.sibling_compatibility(noun, slot)),
            selection.best_argument_similarity(noun, slot),
        )
