"""What rules an entity out for certain. docs/architecture.md says how often each filter errs."""

from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.markable import NAME, PERSONAL, POSSESSIVE, Markable
from spacy_coref_de.resolution.readings import THIRD_PERSON


def is_bound(markable: Markable, entity: Entity) -> bool:
    """Whether a third-person personal pronoun would be its own co-argument, which takes a reflexive."""
    return (
        markable.kind == PERSONAL
        and markable.is_argument
        and markable.clause in entity.clauses
        and bool(markable.readings & THIRD_PERSON)
    )


def has_other_first_name(markable: Markable, entity: Entity) -> bool:
    """Patrick Wagner is not Barbara Wagner. An initial is no other name."""
    first, other = markable.first_name.rstrip("."), entity.first_name.rstrip(".")
    if not first or not other or first == other or first[0] == other or other[0] == first:
        return False
    return entity.name is not None and first not in entity.name.names and other not in markable.names


def is_other_person(markable: Markable, entity: Entity) -> bool:
    """Whether two people's names give different sexes or surnames, or have nothing in common."""
    name = entity.name
    if name is None or markable.animacy != "person" or name.animacy != "person":
        return False
    if not markable.name_gender or not name.name_gender:
        return False
    if markable.first_name and name.first_name and not {*markable.names[1:]} & {*name.names[1:]}:
        return True
    if not markable.name_gender & name.name_gender:
        return True
    if markable.descriptors or name.descriptors:
        return False  # Frau Berg may be Anna.
    return not any(word[:3] == other[:3] for word in markable.names for other in name.names)


def certain_filter(markable: Markable, entity: Entity) -> str:
    """The name of the filter that rules the entity out, or an empty string."""
    if markable.kind in (PERSONAL, POSSESSIVE):
        if markable.is_empty or entity.last.is_empty:
            return "empty pronoun"
        if not markable.allowed & ~THIRD_PERSON and not markable.allowed & entity.allowed:
            return "agreement"
        if is_bound(markable, entity):
            return "binding"
    elif markable.kind == NAME:
        if has_other_first_name(markable, entity) or is_other_person(markable, entity):
            return "other name"
    elif markable.members and entity.last in markable.members:
        return "own member"
    return ""
