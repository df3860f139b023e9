"""What the network sees of an entity at the moment of a decision: the state that no pair of markables shows."""

from itertools import accumulate
from math import log

from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.loop import Discourse
from spacy_coref_de.resolution.markable import ANIMACIES, KINDS, ROLES, Markable
from spacy_coref_de.resolution.readings import FIRST_PERSON, SECOND_PERSON, THIRD_PERSON
from spacy_coref_de.scorers.ranker.keys import SEEKERS
from spacy_coref_de.scorers.ranker.mention_features import bucket

_ANIMACY, _KIND, _ROLE = ({value: n for n, value in enumerate(values)} for values in (ANIMACIES, KINDS, ROLES))
# How many values each feature has, in the order in which `entity_features` returns them.
_SIZES = (len(SEEKERS), 9, 12, 12, 9, 9, 10, 3, 6, 8, len(ANIMACIES) ** 2, len(KINDS), len(ROLES), 5, 3, 4, 16, 3)
ENTITY_OFFSETS = [0, *accumulate(_SIZES)][:-1]
ENTITY_VALUES = sum(_SIZES)


def entity_features(
    markable: Markable, seeker: int, entity: Entity, probability: float, new: float, discourse: Discourse
) -> tuple[int, ...]:
    """`probability` and `new` are what the pairs alone give to the entity and to a new one."""
    readings, last, nominal, pronouns = markable.readings, entity.last, entity.nominal, entity.pronoun_readings
    third = readings & THIRD_PERSON
    return (
        seeker,
        (readings & ~THIRD_PERSON).bit_length() - 4 if not third else 6 + bool(markable.quote),
        min(int(-2 * log(probability + 1e-9)), 11),
        min(int(-2 * log(new + 1e-9)), 11),
        bucket(len(entity.mentions)),
        bucket(markable.sentence - last.sentence),
        bucket(markable.sentence - nominal.sentence) if nominal else 9,
        1 + bool(third & entity.readings) if third else 0,
        (1 + bool(third & pronouns) if pronouns & THIRD_PERSON else 0) + 3 * bool(nominal and nominal.readings & third),
        bool(pronouns & FIRST_PERSON) + 2 * bool(pronouns & SECOND_PERSON) + 4 * bool(pronouns & readings & ~third),
        _ANIMACY[entity.animacy] * len(ANIMACIES) + _ANIMACY[markable.animacy],
        _KIND[last.kind],
        _ROLE[entity.role],
        _name_match(markable, entity),
        1 + (markable.descriptors[0] in entity.descriptors) if markable.descriptors and entity.descriptors else 0,
        (markable.clause in entity.clauses) + 2 * markable.is_argument,
        _part_in_speech(markable, entity, discourse),
        (1 + bool(last.readings & readings) if markable.quote and last.quote == markable.quote else 0),
    )


def _name_match(markable: Markable, entity: Entity) -> int:
    if entity.name is None:
        return bool(markable.names)
    if not markable.names:
        return 2
    return 3 + any(word in entity.name.names for word in markable.names)


def _part_in_speech(markable: Markable, entity: Entity, discourse: Discourse) -> int:
    """Whether the entity is the speaker, the addressee or someone else; and whether it was last met speaking."""
    part = 0
    if (speaker := markable.speaker) is not None:
        addressee = markable.addressee
        if discourse.entities[speaker.index] is entity:
            part = 1
        else:
            part = 2 if addressee is not None and discourse.entities[addressee.index] is entity else 3
    last = entity.last
    if not last.quote:
        return part
    return part + 4 * (1 if last.readings & FIRST_PERSON else 2 if last.readings & SECOND_PERSON else 3)
