"""Markables as columns of numbers, so that whole blocks of pairs are compared at once."""

from collections import defaultdict
from itertools import count
from zlib import crc32

import numpy as np

from spacy_coref_de.german.lexicon import compound_head, stem
from spacy_coref_de.german.passage import Passage
from spacy_coref_de.resolution.markable import (
    ATTRIBUTIVE_RELATIVE,
    GROUP,
    INDEFINITE,
    NAME,
    NOMINAL_KINDS,
    NOUN,
    POSSESSIVE,
    RELATIVE,
    ROLES,
    SUBJECT,
    Markable,
)
from spacy_coref_de.resolution.readings import NEUTER, POLITE, THIRD_PERSON

# What kind of antecedent a markable looks for.
SEEKERS = range(10)
THIRD, OWNER, THING, THIRD_OR_POLITE, PARTICIPANT, RELATIVE_CLAUSE, NAMED, DEFINITE, UNSPECIFIC, NOTHING = SEEKERS
# Traits of an antecedent, as bits.
IS_NOMINAL, IS_NAME, IS_PERSON, IS_SALIENT, IS_ACRONYM, IS_ARGUMENT, IS_SUBJECT = (1 << bit for bit in range(7))

_ANIMACIES = {"": 0, "person": 1, "animal": 2, "collective": 3, "thing": 4}
_ROLES = {role: number for number, role in enumerate(ROLES)}
_DEFINITE = frozenset(("definite", "demonstrative"))


def seeker(markable: Markable) -> int:
    kind, readings = markable.kind, markable.readings
    if kind == NOUN:
        return DEFINITE if markable.definiteness in _DEFINITE else UNSPECIFIC
    if kind == NAME:
        return NAMED
    if kind == GROUP:
        return NOTHING if markable.doubtful else UNSPECIFIC
    if kind in (RELATIVE, ATTRIBUTIVE_RELATIVE):
        return RELATIVE_CLAUSE
    if not readings & THIRD_PERSON:
        return PARTICIPANT
    if readings & POLITE:
        return THIRD_OR_POLITE
    return THING if readings == NEUTER or kind == INDEFINITE else OWNER if kind == POSSESSIVE else THIRD


def head_stem(markable: Markable | None) -> str:
    """What two mentions of the same name or noun share."""
    if markable is None:
        return ""
    if markable.kind not in NOMINAL_KINDS:
        return f" {markable.readings}"
    return markable.lemma if markable.members else stem(markable.names[-1] if markable.names else markable.word)


def _letters(word: str) -> int:
    return sum({1 << (ord(letter) % 31) for letter in word if letter.isalpha()})


def _word_set(words: tuple[str, ...]) -> int:
    return sum({1 << (crc32(word.encode(errors="replace")) % 31) for word in words})


class KeyMaker:
    """Numbers the strings of one text. Equal numbers mean equal strings, and 0 means none."""

    def __init__(self) -> None:
        self._numbers: defaultdict[object, int] = defaultdict(count(1).__next__, {"": 0, (): 0})

    def columns(self, passage: Passage, markables: list[Markable], stems: list[str]) -> dict[str, list[int]]:
        syntax, shift, number = passage.syntax, passage.origin.token, self._numbers
        clauses = [syntax.clauses[m.root - shift] for m in markables]
        parents = [clause.parent or clause for clause in clauses]
        texts = [syntax.texts[m.heads[0] - shift] for m in markables]
        acronyms = [1 < len(text) < 7 and text[1:].lower() != text[1:] and text.isalpha() for text in texts]
        spelled = ["".join(m.names) or m.word if m.names or m.animacy == "collective" else "" for m in markables]

        def place(token: int) -> int:
            return token + shift + 1 if token >= 0 else 0

        return {
            "seeker": list(map(seeker, markables)),
            "traits": list(map(_traits, markables, acronyms)),
            "readings": [m.readings for m in markables],
            "allowed": [m.allowed for m in markables],
            "animacy": [_ANIMACIES[m.animacy] for m in markables],
            "role": [_ROLES[m.role] for m in markables],
            "start": [m.start for m in markables],
            "end": [m.end for m in markables],
            "root": [m.root + 1 for m in markables],
            "host": [syntax.heads[m.root - shift] + shift + 1 for m in markables],
            "sentence": [m.sentence for m in markables],
            "paragraph": [m.paragraph for m in markables],
            "clause": [m.clause + 1 for m in markables],
            "subject": [place(clause.subject) for clause in clauses],
            "attachment": [place(clause.attachment) for clause in clauses],
            "parent": [place(clause.top) for clause in parents],
            "parent_subject": [place(clause.subject) for clause in parents],
            "quote": [m.quote for m in markables],
            "speaker": [m.speaker.root + 1 if m.speaker else 0 for m in markables],
            "addressee": [m.addressee.root + 1 if m.addressee else 0 for m in markables],
            "speaker_stem": [number[head_stem(m.speaker)] if m.speaker else 0 for m in markables],
            "verb": [number[m.verb] for m in markables],
            "preposition": [number[m.preposition] for m in markables],
            "host_word": [number[syntax.lemmas[syntax.heads[m.root - shift]]] for m in markables],
            "word": [number[m.word] for m in markables],
            "lemma": [number[m.lemma] for m in markables],
            "stem": [number[word] for word in stems],
            "ending": [number[stem(compound_head(m.word))] if m.kind in (NOUN, NAME) else 0 for m in markables],
            "beginning": [number[m.word[:5]] if m.kind in (NOUN, NAME) else 0 for m in markables],
            "phrase": [number[m.names, m.lemma, m.modifiers] if m.modifiers or m.names else 0 for m in markables],
            "name": [number[m.names] for m in markables],
            "name_start": [number[stem(m.names[0])] if len(m.names) > 1 else 0 for m in markables],
            "first_name": [number[m.first_name] for m in markables],
            "initials": [number[stem("".join([w[0] for w in m.names]))] if m.names[1:] else 0 for m in markables],
            "initial": [number[word[:1]] for word in spelled],
            "letters": [_letters(word) if word else 0 for word in spelled],
            "descriptor": [number[stem(compound_head(m.descriptors[0]))] if m.descriptors else 0 for m in markables],
            "predicate": [number[stem(compound_head(m.descriptors[-1]))] if m.descriptors else 0 for m in markables],
            "modifiers": [_word_set(m.modifiers) if m.modifiers else 0 for m in markables],
            "figure": [number[next(filter(_is_figure, m.modifiers), "")] if m.modifiers else 0 for m in markables],
        }


def _is_figure(word: str) -> bool:
    return word[0].isdigit()


def _traits(markable: Markable, is_acronym: bool) -> int:
    is_nominal = markable.kind in NOMINAL_KINDS
    is_person = markable.animacy == "person" or (not is_nominal and markable.readings != NEUTER)
    is_subject = markable.role == SUBJECT
    return (
        IS_NOMINAL * is_nominal
        + IS_NAME * (markable.kind == NAME)
        + IS_PERSON * is_person
        + IS_SALIENT * (is_person or is_subject)
        + IS_ACRONYM * is_acronym
        + IS_ARGUMENT * markable.is_argument
        + IS_SUBJECT * is_subject
    )


class Keys:
    """Named columns, such as `keys.sentence`."""

    def __init__(self, names: list[str], columns: np.ndarray) -> None:
        self._names, self._columns = names, columns
        self.__dict__.update(zip(names, columns, strict=True))

    def __getattr__(self, name: str) -> np.ndarray:
        raise AttributeError(name)

    def take(self, rows: np.ndarray) -> "Keys":
        return Keys(self._names, self._columns.take(rows, axis=1))
