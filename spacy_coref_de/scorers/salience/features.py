"""The feature sets of table 5.5 (Tuggener 2016). A feature is written "name=value"."""

from collections.abc import Callable

from spacy_coref_de.resolution.markable import POSSESSIVE, Markable
from spacy_coref_de.resolution.readings import PLURAL, SINGULAR, THIRD_PERSON, format_readings
from spacy_coref_de.scorers.salience.access import Option

Features = list[str]
# From a pronoun, one of its options, and that option's place among them.
Describe = Callable[[Markable, Option, int], Features]

LARGEST = 20  # Greater distances share one value, which keeps them from being sparse.

_NUMBERS = [("plur" if r == PLURAL else "*" if r & PLURAL else "sing") for r in range(THIRD_PERSON + 1)]
_GENDERS = [format_readings(r & SINGULAR) if (r & SINGULAR).bit_count() == 1 else "*" for r in range(THIRD_PERSON + 1)]


def standard_features(pronoun: Markable, option: Option, place: int) -> Features:
    antecedent, role = option.antecedent, option.prototype.role
    return [
        f"sentence distance={pronoun.sentence - antecedent.sentence}",
        _markable_distance(pronoun, antecedent),
        f"role={role}",
        f"parallel role={'yes' if role == pronoun.role else 'no'}",
        f"kind={antecedent.kind}",
        f"definiteness={antecedent.definiteness or '*'}",
    ]


def extended_features(pronoun: Markable, option: Option, place: int) -> Features:
    """The extended set without the two features that need entities."""
    antecedent, prototype = option
    distance, role, kind = pronoun.sentence - antecedent.sentence, prototype.role, antecedent.kind
    gender, number = _GENDERS[prototype.readings], _NUMBERS[prototype.readings]
    features = [
        f"sentence distance={distance}, {'connector' if pronoun.connector else 'no connector'}",
        f"candidate index={min(place, LARGEST)}",
        f"role={role}",
        f"role sequence={distance}, {role}, {pronoun.role}, {kind}",
        f"clause type={antecedent.clause_type}",
        f"clause sequence={min(distance, 1)}, {antecedent.clause_type}, {pronoun.clause_type}",
        f"number={number}",
        f"gender={gender}",
        f"animacy={prototype.animacy or '*'}, {gender}, {number}",
    ]
    if not distance:
        features.append(_markable_distance(pronoun, antecedent))
    if pronoun.kind == POSSESSIVE:
        features.append(f"role sequence to possessed={distance}, {role}, {pronoun.host_role}, {kind}")
        if antecedent.clause == pronoun.clause >= 0:
            features.append(f"role sequence under one verb={role}, {pronoun.host_role}, {kind}")
    if antecedent.preposition:
        features.append(f"preposition={antecedent.preposition}")
    if prototype.name is not None and prototype.entity_class:
        features.append(f"entity class={prototype.entity_class}")
    return features


def entity_features(pronoun: Markable, option: Option, place: int) -> Features:
    """The whole extended set (section 5.3.3.5)."""
    features, mentions = extended_features(pronoun, option, place), option.prototype.mentions
    if len(mentions) == 1:
        return [*features, "discourse status=new"]
    return [*features, "discourse status=old", f"entity age={min(mentions[0].sentence, LARGEST)}"]


def _markable_distance(pronoun: Markable, antecedent: Markable) -> str:
    return f"markable distance={min(pronoun.index - antecedent.index - 1, LARGEST)}"


FEATURE_SETS: dict[str, Describe] = {"standard": standard_features, "extended": entity_features}
