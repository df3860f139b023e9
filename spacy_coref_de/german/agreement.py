"""The readings of each markable (Tuggener 2016, section 5.2.2).

`readings` are the likely ones, by all evidence. `allowed` leaves out only what is certain whatever the tagger says.
"""

from functools import lru_cache

from spacy_coref_de.german import pronouns
from spacy_coref_de.german.lexicon import lexicon, look_up_noun, normalize
from spacy_coref_de.german.nominals import determiner_of
from spacy_coref_de.german.phrases import begins_sentence, end_of_word
from spacy_coref_de.german.syntax import FINITE_TAGS, Syntax
from spacy_coref_de.resolution.markable import GROUP, NAME, NOUN, PERSONAL, POSSESSIVE, SUBJECT, Markable
from spacy_coref_de.resolution.readings import (
    FEMININE,
    HEARERS,
    MASCULINE,
    NEUTER,
    PLURAL,
    POLITE,
    SINGULAR,
    THIRD_PERSON,
    narrow,
)

_GENDERS = {"Gender=Masc": MASCULINE, "Gender=Fem": FEMININE, "Gender=Neut": NEUTER}
_OTHER_PRONOUNS = pronouns.D_PRONOUNS | pronouns.INDEFINITE_PRONOUNS
_GENDER_INCLUSIVE = ("*innen", "_innen", ":innen", "/innen", "/-innen")


def set_readings(markables: list[Markable], syntax: Syntax) -> None:
    for markable in markables:
        if markable.kind == NOUN:
            markable.readings, markable.allowed = _noun_readings(markable, syntax)
        elif markable.kind == NAME:
            markable.readings, markable.allowed = _name_readings(markable, syntax)
        elif markable.kind == GROUP:
            markable.readings = markable.allowed = PLURAL
        else:
            markable.readings, markable.allowed = _pronoun_readings(markable, syntax)


@lru_cache(1024)
def tagged_readings(morph: str) -> int:
    if "Number=Plur" in morph:
        return PLURAL
    gender = sum(bit for feature, bit in _GENDERS.items() if feature in morph) or SINGULAR
    return gender if "Number=Sing" in morph else gender | PLURAL


def _verb_readings(markable: Markable, syntax: Syntax) -> int:
    """What the finite verb says about its subject. Its ending is surer than the tagger."""
    verb = syntax.heads[markable.root]
    if syntax.deps[markable.root] != "sb" or syntax.tags[verb] not in FINITE_TAGS:
        return THIRD_PERSON | POLITE
    word = syntax.words[verb]
    is_plural = word.endswith(("en", "ern", "eln", "sind", "tun")) and not word.endswith("schien")
    if is_plural and any(syntax.deps[child] in ("cd", "cj") for child in syntax.children[markable.root]):
        return THIRD_PERSON | POLITE
    return PLURAL | POLITE if is_plural else SINGULAR


def _determiner_readings(markable: Markable, syntax: Syntax) -> int:
    determiner = determiner_of(syntax, markable.root)
    readings = pronouns.DETERMINERS.get(determiner, ("", THIRD_PERSON))[1]
    # Before a plural, der and dieser are genitives.
    return narrow(readings, SINGULAR) if markable.role == SUBJECT and determiner.endswith("er") else readings


def readings_by_form(markable: Markable, syntax: Syntax) -> int:
    """What a nominal's noun and determiner allow, leaving the tagger aside."""
    listed = look_up_noun(syntax.words[markable.root]).readings
    return narrow(listed or THIRD_PERSON, _determiner_readings(markable, syntax))


def _noun_readings(markable: Markable, syntax: Syntax) -> tuple[int, int]:
    root = markable.root
    word = syntax.words[root]
    if word.endswith(_GENDER_INCLUSIVE) or syntax.words[end_of_word(syntax, root) - 1] == "innen":
        markable.animacy = "person"
        return PLURAL, PLURAL
    listed, tagged = look_up_noun(word).readings, tagged_readings(syntax.morphs[root])
    readings = narrow(narrow(readings_by_form(markable, syntax), _verb_readings(markable, syntax)), tagged)
    if not listed or len(markable.descriptors) > 1 or markable.definiteness == "bare":
        return readings, THIRD_PERSON  # It may be a name.
    # A plural can take up any singular: das Paar … sie; der Löwe … sie.
    return readings, listed | tagged | markable.name_gender | PLURAL


def _name_readings(markable: Markable, syntax: Syntax) -> tuple[int, int]:
    root = markable.root
    tagged = tagged_readings(syntax.morphs[root])
    noun = look_up_noun(syntax.words[root]).readings if syntax.tags[root] == "NN" else 0
    if markable.animacy == "person":
        readings = markable.name_gender or MASCULINE | FEMININE
        is_family = tagged == PLURAL and determiner_of(syntax, root) == "die" and not markable.first_name
        return (PLURAL if is_family else readings), THIRD_PERSON
    word = normalize(markable.word)
    places = lexicon().places
    place = places.get(word) or places.get(word.removesuffix("s"), 0)
    if markable.definiteness == "bare" and not markable.descriptors:
        if place == NEUTER and markable.entity_class == "LOC" and word not in lexicon().first_names:
            return NEUTER, NEUTER | PLURAL
        likely = NEUTER if markable.entity_class == "LOC" else SINGULAR | tagged
        return narrow(likely, _verb_readings(markable, syntax)), THIRD_PERSON
    readings = narrow(_determiner_readings(markable, syntax), noun or place)
    return narrow(narrow(readings, _verb_readings(markable, syntax)), tagged), THIRD_PERSON


def _pronoun_readings(markable: Markable, syntax: Syntax) -> tuple[int, int]:
    word, token = markable.word, markable.root
    if markable.kind not in (PERSONAL, POSSESSIVE):
        allowed = _OTHER_PRONOUNS.get(word, THIRD_PERSON)
        if word in pronouns.GENITIVE_PRONOUNS:
            return allowed, allowed
        readings = narrow(allowed, _verb_readings(markable, syntax))
        if readings & MASCULINE and readings & FEMININE and word.endswith("er"):
            readings = MASCULINE if markable.role == SUBJECT else FEMININE
        return readings, allowed
    table = pronouns.PERSONAL_PRONOUNS if markable.kind == PERSONAL else pronouns.POSSESSIVE_PRONOUNS
    readings = allowed = table.get(word, THIRD_PERSON)
    if word == "ihr":
        allowed = FEMININE | PLURAL | HEARERS
        if markable.kind == PERSONAL:
            readings = HEARERS if markable.role == SUBJECT else FEMININE
    if allowed & PLURAL and syntax.texts[token].istitle():
        allowed |= POLITE
        readings = readings | POLITE if begins_sentence(syntax, token) else readings & HEARERS or POLITE
    if word == "sie":
        readings = narrow(readings, _verb_readings(markable, syntax))
    return readings, allowed
