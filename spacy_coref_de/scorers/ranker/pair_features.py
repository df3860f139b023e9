"""What the network sees of a pair of markables, each feature a number from 0 to 1."""

import numpy as np

from spacy_coref_de.resolution.readings import FIRST_PERSON, PLURAL, SECOND_PERSON, SINGULAR, THIRD_PERSON
from spacy_coref_de.scorers.ranker import keys as k
from spacy_coref_de.scorers.ranker.keys import Keys


def pair_features(a: Keys, b: Keys, steps: np.ndarray, firsts: np.ndarray, cosines: list[np.ndarray]) -> np.ndarray:
    """One row per feature, for anaphors `a` and antecedents `b` that stand `steps` markables apart.

    An anaphor's pairs follow each other, nearest first; `firsts` gives each pair the place where they begin.
    """
    agrees = a.readings & b.readings > 0
    same_stem = a.stem == b.stem

    def ranks(test: np.ndarray, levels: int) -> list[np.ndarray]:
        """Whether the pair is the anaphor's first, second, … to pass the test; then how many nearer ones pass."""
        before = test.cumsum() - test
        before -= before[firsts]
        return [*(test & (before == level) for level in range(levels)), _squash(before, 2)]

    features = [
        *_distances(a, b, steps),
        *_agreement(a, b, agrees),
        *_syntax(a, b),
        *_words(a, b, same_stem),
        *_speech(a, b),
        *ranks(agrees, 3),
        *ranks(agrees & (b.traits & k.IS_SUBJECT > 0), 2),
        *ranks(agrees & (b.traits & k.IS_PERSON > 0), 2),
        *ranks(agrees & (b.traits & k.IS_NOMINAL == 0), 1),
        *ranks((b.traits & k.IS_NAME > 0) & (a.animacy == b.animacy), 1),
        *ranks(same_stem, 2),
        *cosines,
    ]
    return np.array(features, np.float32)


def _squash(counts: np.ndarray, half: float) -> np.ndarray:
    size = np.abs(counts).astype(np.float32)
    return size / (size + np.float32(half))


def _same(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first == second) & (first > 0)


def _differ(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first != second) & (first > 0) & (second > 0)


def _distances(a: Keys, b: Keys, steps: np.ndarray) -> list[np.ndarray]:
    sentences, paragraphs, gap = a.sentence - b.sentence, a.paragraph - b.paragraph, a.start - b.end
    return [
        sentences == 0,
        sentences == 1,
        sentences == 2,
        _squash(sentences, 4),
        paragraphs == 0,
        _squash(paragraphs, 2),
        steps == 1,
        steps == 2,
        _squash(steps, 6),
        _squash(steps, 40),
        _squash(gap, 10),
        (gap >= 0) & (gap <= 2),
        a.root < b.root,
    ]


def _agreement(a: Keys, b: Keys, agrees: np.ndarray) -> list[np.ndarray]:
    def share(readings: int) -> np.ndarray:
        return (a.readings & readings > 0) & (b.readings & readings > 0)

    return [
        agrees,
        a.readings == b.readings,
        a.readings & b.allowed > 0,
        share(SINGULAR),
        share(PLURAL),
        share(THIRD_PERSON),
        share(FIRST_PERSON),
        share(SECOND_PERSON),
        _same(a.animacy, b.animacy),
        _differ(a.animacy, b.animacy),
    ]


def _syntax(a: Keys, b: Keys) -> list[np.ndarray]:
    same_clause = _same(a.clause, b.clause)
    return [
        same_clause,
        same_clause & (a.traits & b.traits & k.IS_ARGUMENT > 0),
        a.subject == b.root,
        b.subject == a.root,
        a.parent_subject == b.root,
        _same(a.parent, b.clause) & ~same_clause,
        _same(b.parent, a.clause) & ~same_clause,
        _same(a.parent, b.parent) & ~same_clause,
        a.attachment == b.root,
        _same(a.attachment, b.attachment),
        a.host == b.root,
        b.host == a.root,
        (a.start >= b.start) & (a.end <= b.end),
        (b.start >= a.start) & (b.end <= a.end),
        a.role == b.role,
        _same(a.verb, b.verb) & ~same_clause,
        _same(a.preposition, b.preposition),
        (a.host_word == b.host_word) & (a.host != b.host),
    ]


def _words(a: Keys, b: Keys, same_stem: np.ndarray) -> list[np.ndarray]:
    shared = a.modifiers & b.modifiers
    same_initial = _same(a.initial, b.initial) & ~same_stem
    return [
        a.word == b.word,
        a.lemma == b.lemma,
        same_stem,
        _same(a.phrase, b.phrase),
        (a.stem == b.ending) & ~same_stem,
        (a.ending == b.stem) & ~same_stem,
        _same(a.ending, b.ending),
        _same(a.beginning, b.beginning),
        _same(a.name, b.name),
        a.stem == b.name_start,
        a.name_start == b.stem,
        _same(a.name_start, b.name_start),
        _differ(a.first_name, b.first_name),
        (a.stem == b.initials) | (a.initials == b.stem),
        same_initial & (a.traits & k.IS_ACRONYM > 0) & (a.letters & ~b.letters == 0),
        same_initial & (b.traits & k.IS_ACRONYM > 0) & (b.letters & ~a.letters == 0),
        _same(a.descriptor, b.descriptor),
        _same(a.descriptor, b.predicate) | _same(a.predicate, b.descriptor),
        shared > 0,
        shared != a.modifiers,
        shared != b.modifiers,
        _same(a.figure, b.figure),
        _differ(a.figure, b.figure),
    ]


def _speech(a: Keys, b: Keys) -> list[np.ndarray]:
    turns = np.where((a.quote > 0) & (b.quote > 0), a.quote - b.quote, -1)
    return [
        turns == 0,
        turns == 1,
        turns == 2,
        turns > 2,
        (turns > 0) & ((a.paragraph - b.paragraph) % 2 == 0),
        a.speaker == b.root,
        a.addressee == b.root,
        b.speaker == a.root,
        a.speaker_stem == b.stem,
        b.speaker_stem == a.stem,
        _same(a.speaker, b.speaker),
        _same(a.speaker_stem, b.speaker_stem),
        _differ(a.speaker_stem, b.speaker_stem),
    ]
