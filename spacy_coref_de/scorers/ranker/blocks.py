"""A text as blocks of markables, each with its candidates: the network's input."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.german.speech import speakers_first
from spacy_coref_de.german.vectors import unit_vectors
from spacy_coref_de.resolution.markable import PERSONAL, POSSESSIVE, Markable
from spacy_coref_de.scorers.ranker.candidates import WINDOW, WordIndex, nearby_pairs
from spacy_coref_de.scorers.ranker.keys import KeyMaker, Keys, head_stem
from spacy_coref_de.scorers.ranker.mention_features import Categories, Vocabulary, categorize, word_rows
from spacy_coref_de.scorers.ranker.pair_features import pair_features

BLOCK = 256  # Markables: enough to spread NumPy's overhead, few enough for the processor's cache.
ENCODED_BLOCK = 384  # Each block begins a new window of the encoder, so larger ones waste less.


@dataclass(slots=True)
class Block:
    """The anaphors are the last of `markables`. Pairs are sorted by anaphor, then nearest first."""

    markables: list[Markable]
    rows: np.ndarray  # Their places in the whole text.
    first: int  # The first anaphor.
    categories: np.ndarray
    words: np.ndarray
    groups: np.ndarray  # Numbers that the markables share: all of them, those of a sentence, and those of a stem.
    anaphors: np.ndarray  # For each pair, its two places in `markables`.
    antecedents: np.ndarray
    features: np.ndarray
    context: np.ndarray | None = None
    pair_context: np.ndarray | None = None


class Rows:
    """A matrix that grows in linear time."""

    def __init__(self) -> None:
        self.array = np.empty(0)
        self._size = 0

    def append(self, rows: np.ndarray) -> None:
        size = self._size + len(rows)
        if not self._size:
            self.array = rows
        else:
            if size > len(self.array):
                grown = np.empty((size * 3 // 2, *rows.shape[1:]), rows.dtype)
                grown[: self._size] = self.array[: self._size]
                self.array = grown
            self.array[self._size : size] = rows
        self._size = size


def _count_repeats(stems: list[str], seen: dict[str, int]) -> tuple[list[int], list[int]]:
    """How often each stem has been seen before, and how often it is still to come."""
    remaining, earlier, later = Counter(stems), [], []
    for stem in stems:
        earlier.append(count := seen.get(stem, 0))
        later.append(rest := remaining[stem] - 1)
        seen[stem], remaining[stem] = count + 1, rest
    return earlier, later


def categories_of(passage: Passage) -> Categories:
    """Of a whole text, for building a vocabulary."""
    return categorize(passage, passage.markables, *_count_repeats(list(map(head_stem, passage.markables)), {}))


class BlockReader:
    """Reads one text, passage by passage, in blocks of `size` markables."""

    def __init__(self, vocabulary: Vocabulary, size: int = BLOCK) -> None:
        self._vocabulary, self._size = vocabulary, size
        self._markables: list[Markable] = []
        self._key_maker, self._index = KeyMaker(), WordIndex()
        self._seen: dict[str, int] = {}
        self._key_names: list[str] = []
        self._keys, self._categories, self._words = Rows(), Rows(), Rows()

    def read(self, passage: Passage) -> Iterator[Block]:
        ordered, first = speakers_first(passage.markables), len(self._markables)
        stems = list(map(head_stem, ordered))
        earlier, later = _count_repeats(stems, self._seen)
        rows = {markable: row for row, markable in enumerate(ordered, first)}
        self._markables += ordered
        for start in range(0, len(ordered), self._size):
            part = slice(start, start + self._size)
            markables = ordered[part]
            columns = self._key_maker.columns(passage, markables, stems[part])
            matches = self._index.add(columns, first + start)
            for markable, found in zip(markables, matches, strict=True):
                if markable.speaker is not None and markable.kind in (PERSONAL, POSSESSIVE):
                    found += [rows[other] for other in (markable.speaker, markable.addressee) if other is not None]
            self._key_names = list(columns)
            self._keys.append(np.array(list(columns.values()), np.int32).T)
            self._categories.append(self._vocabulary.rows(categorize(passage, markables, earlier[part], later[part])))
            self._words.append(word_rows(passage, markables))
            yield self._block(first + start, matches)

    def _block(self, start: int, matches: list[list[int]]) -> Block:
        stop, window_start = start + len(matches), max(start - WINDOW, 0)
        matched = np.fromiter(chain.from_iterable(matches), np.int64)
        far = np.unique(matched[matched < window_start])
        rows = np.concatenate([far, np.arange(window_start, stop)])
        first = len(rows) - len(matches)
        keys = Keys(self._key_names, np.ascontiguousarray(self._keys.array[rows].T))
        words = self._words.array[rows]
        heads, partners = unit_vectors(words[:, 0]), unit_vectors(words[:, 1])

        near_anaphors, near_antecedents = nearby_pairs(keys, heads, first)
        anaphors = np.concatenate([near_anaphors, np.repeat(np.arange(first, len(rows)), list(map(len, matches)))])
        antecedents = np.concatenate([near_antecedents, np.searchsorted(rows, matched)])
        pairs = np.zeros((len(matches), len(rows)), bool)
        pairs[anaphors - first, len(rows) - 1 - antecedents] = antecedents < anaphors
        anaphors, antecedents = pairs.nonzero()
        cells = anaphors, len(rows) - 1 - antecedents
        anaphors, antecedents = anaphors + first, cells[1]

        cosines = [(heads[first:] @ other.T)[cells] for other in (heads, partners)]
        steps, firsts = rows[anaphors] - rows[antecedents], np.searchsorted(anaphors, anaphors)
        features = pair_features(keys.take(anaphors), keys.take(antecedents), steps, firsts, cosines).T
        markables = [self._markables[row] for row in rows.tolist()]
        shared = (np.unique(key, return_inverse=True)[1] for key in (keys.sentence, keys.stem))
        groups, categories = np.array([np.zeros_like(rows), *shared], np.int32), self._categories.array[rows]
        return Block(markables, rows, first, categories, words, groups, anaphors, antecedents, features)
