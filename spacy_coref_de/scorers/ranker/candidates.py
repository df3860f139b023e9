"""Which earlier markables are scored: a few of every sort nearby, and matching words at any distance."""

from collections import defaultdict

import numpy as np

from spacy_coref_de.resolution.readings import FIRST_PERSON, PLURAL, SECOND_PERSON, SINGULAR, THIRD_PERSON
from spacy_coref_de.scorers.ranker import keys as k
from spacy_coref_de.scorers.ranker.keys import Keys

WINDOW = 96
FAR = 768  # Further back than so many markables, a noun sees only its own latest occurrence.
_SIMILAR = 0.4  # A cosine.
# How many of the nearest markables of each sort a seeker gets.
# fmt: off
_QUOTAS = np.array([
    # any, agreeing, salient and agreeing, allowed, participant, person, name, same animacy, similar
    [0, 12, 10, 6, 0, 0, 0, 0, 0],    # THIRD
    [0, 9, 7, 6, 0, 0, 0, 0, 0],      # OWNER
    [0, 6, 3, 2, 0, 0, 0, 0, 0],      # THING
    [0, 12, 10, 5, 4, 3, 0, 0, 0],    # THIRD_OR_POLITE
    [3, 3, 0, 0, 8, 10, 4, 0, 0],     # PARTICIPANT
    [6, 3, 0, 0, 0, 0, 0, 0, 0],      # RELATIVE_CLAUSE
    [2, 0, 2, 0, 2, 2, 2, 4, 3],      # NAMED
    [2, 0, 2, 0, 1, 0, 5, 8, 5],      # DEFINITE
    [1, 0, 0, 0, 0, 0, 0, 1, 2],      # UNSPECIFIC
    [0, 0, 0, 0, 0, 0, 0, 0, 0],      # NOTHING
], np.uint8)
# fmt: on
_STEPS = np.arange(1, WINDOW + 1)


def nearby_pairs(keys: Keys, vectors: np.ndarray, first: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows, the anaphor's and the antecedent's, for the anaphors from row `first` on."""
    anaphors = np.arange(first, len(vectors))[:, None]
    window = anaphors - _STEPS[: len(vectors)]
    exists = window >= 0
    window = np.maximum(window, 0)
    traits, readings = keys.traits.astype(np.uint8)[window], keys.readings.astype(np.uint16)[window]
    own = keys.readings[anaphors].astype(np.uint16)
    agrees = readings & own > 0
    same_number = readings & np.where(own & SINGULAR, SINGULAR | own, PLURAL).astype(np.uint16) > 0
    is_nominal = traits & k.IS_NOMINAL > 0
    animacy = keys.animacy.astype(np.uint8)
    sorts = np.array(
        [
            exists,
            agrees,
            agrees & (traits & k.IS_SALIENT > 0),
            ~agrees & is_nominal & (keys.allowed.astype(np.uint16)[window] & own & THIRD_PERSON > 0),
            readings & (FIRST_PERSON | SECOND_PERSON) > 0,
            (traits & k.IS_PERSON > 0) & (readings & THIRD_PERSON > 0),
            traits & k.IS_NAME > 0,
            is_nominal & same_number & (animacy[window] == animacy[anaphors]),
            np.take_along_axis(vectors[first:] @ vectors.T, window, axis=1) > _SIMILAR,
        ]
    )
    quotas = _QUOTAS[keys.seeker[first:]].T[:, :, None]
    chosen = (sorts & (sorts.cumsum(axis=2, dtype=np.uint8) <= quotas)).any(axis=0) & exists
    rows, steps = chosen.nonzero()
    return rows + first, rows + first - steps - 1


class WordIndex:
    """The latest markables that bear each word, however far back."""

    def __init__(self) -> None:
        self._by_stem, self._by_part, self._by_phrase, self._by_initial, self._by_voice = (
            defaultdict[object, list[int]](list) for _ in range(5)
        )

    def add(self, columns: dict[str, list[int]], first: int) -> list[list[int]]:
        """Enter the markables from row `first` on, and return the earlier rows that match each."""
        by_stem, by_part, by_phrase, by_initial = self._by_stem, self._by_part, self._by_phrase, self._by_initial
        names = "seeker traits stem ending name_start initials descriptor predicate phrase initial quote speaker_stem"
        matches = []
        for row, values in enumerate(zip(*(columns[name] for name in names.split()), strict=True), first):
            (
                seeker,
                traits,
                stem,
                ending,
                name_start,
                initials,
                descriptor,
                predicate,
                phrase,
                initial,
                quote,
                speaker,
            ) = values
            found: list[int] = []
            if seeker == k.PARTICIPANT:
                voice = self._by_voice[stem, speaker if quote else -1]
                found = voice[-4:]
                voice.append(row)
            elif traits & k.IS_NOMINAL and seeker != k.NOTHING:
                found = by_stem[stem][-5:] + by_part[stem][-3:]
                for part in {ending, name_start, initials, descriptor, predicate}:
                    if part and part != stem:
                        found += by_stem[part][-2:] + by_part[part][-1:]
                        by_part[part].append(row)
                if row > FAR and not traits & k.IS_NAME:
                    found = [other for other in found if other > row - FAR] + by_stem[stem][-1:]
                by_stem[stem].append(row)
                if phrase:
                    found += by_phrase[phrase][-1:]
                    by_phrase[phrase].append(row)
                if traits & k.IS_ACRONYM:
                    found += by_initial[initial][-3:]
                elif initial:
                    by_initial[initial].append(row)
            matches.append(found)
        return matches
