"""The stored graph and vectors, looked up by word. NumPy is all that this needs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from spacy_coref_de.german.arguments import PERSON, PLACE, RELATIONS, Slot, tagged
from spacy_coref_de.german.compounds import known_head
from spacy_coref_de.german.lexicon import look_up_noun
from spacy_coref_de.resolution.markable import OTHER
from spacy_coref_de.semantics.selection import Selection, row_number

SHIPPED = Path(__file__).resolve().parents[1] / "data" / "semantics"
KNOWLEDGE_FILE = "knowledge.npz"
FORMAT_VERSION = 1
CLASSES = ("person", "animal", "collective", "thing")
CACHED_WORDS = 20_000
_CLASS_WORDS = {PERSON: "person", PLACE: "thing"}


def class_of(filler: str) -> str:
    """One of `CLASSES`, or an empty string."""
    return _CLASS_WORDS.get(filler) or look_up_noun(filler).animacy


def pack_words(words: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def _numbered(packed: np.ndarray) -> dict[str, int]:
    return {word: number for number, word in enumerate(packed.tobytes().decode().split("\n"))}


def known_form(word: str, is_known: Callable[[str], bool]) -> str | None:
    """The word or, if it is an unknown compound, its head."""
    return word if is_known(word) else known_head(word, is_known)


def read_arrays(path: Path, version: int) -> dict[str, np.ndarray]:
    with np.load(path, allow_pickle=False) as stored:
        if (found := stored.get("version")) != version:
            raise ValueError(f"{path} has format {found}, but this spacy-coref-de reads format {version}. Rebuild it.")
        return dict(stored)


class Knowledge:
    """What is known of nouns and slots. Words are lemmas in lower case."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._nouns, self._predicates, self._words = (_numbered(arrays[n]) for n in ("nouns", "predicates", "words"))
        self.selection = Selection(arrays, len(self._predicates))
        self.classes = arrays["classes"]  # For each slot, how many of its fillers were in each of `CLASSES`.
        self.continuations = arrays["continuations"]  # For each slot: taken up by a pronoun, and passed over.
        self._vectors = arrays["vectors"], arrays["vectors_scales"].astype(np.float32)
        self._contexts = arrays["contexts"], arrays["contexts_scales"].astype(np.float32)
        self.noun = lru_cache(CACHED_WORDS)(self._find_noun)
        self.noun_vector = lru_cache(CACHED_WORDS)(self._find_noun_vector)

    def _find_noun(self, noun: str, relation: str) -> int | None:
        """The row of a noun in a relation."""
        known = known_form(noun, self._nouns.__contains__)
        return row_number(self._nouns[known], RELATIONS.index(relation)) if known else None

    def slot(self, slot: Slot) -> int | None:
        """The row of a slot that has been seen filled. Failing that, the row for the owned compound's head."""
        word, _, tag = slot.predicate.rpartition("/")
        known = known_form(word, lambda word: tagged(word, tag) in self._predicates)
        if known is None:
            return None
        row = row_number(self._predicates[tagged(known, tag)], RELATIONS.index(slot.relation))
        return row if self.selection.slot_counts[row] else None

    def vector(self, word: str) -> np.ndarray | None:
        """Of a role-tagged word, such as hund/subject or bellen/verb."""
        number = self._words.get(word)
        return None if number is None else self._vectors[0][number] * self._vectors[1][number]

    def context_vector(self, predicate: str) -> np.ndarray | None:
        number = self._words.get(predicate)
        return None if number is None else self._contexts[0][number] * self._contexts[1][number]

    def _find_noun_vector(self, noun: str, relation: str) -> np.ndarray | None:
        """The vector of the noun, or its head, in this role if it has one, else in another."""
        for role in (relation, *RELATIONS, OTHER):
            if known := known_form(noun, lambda word, role=role: tagged(word, role) in self._words):  # type: ignore[misc]
                return self.vector(tagged(known, role))
        return None


def cosine(first: np.ndarray | None, second: np.ndarray | None) -> float:
    """0 if either is missing."""
    if first is None or second is None:
        return 0.0
    return float(first.dot(second)) / (float(first.dot(first) * second.dot(second)) ** 0.5 or 1.0)


def load_knowledge(folder: Path = SHIPPED) -> Knowledge:
    return _shipped() if folder == SHIPPED else Knowledge(read_arrays(folder / KNOWLEDGE_FILE, FORMAT_VERSION))


@cache
def _shipped() -> Knowledge:
    return Knowledge(read_arrays(SHIPPED / KNOWLEDGE_FILE, FORMAT_VERSION))
