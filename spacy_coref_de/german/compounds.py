"""Compound splitting by character n-grams (Tuggener 2016, appendix A.3), checked against a word list."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from operator import mul
from pathlib import Path
from zlib import crc32

import numpy as np

TABLE = Path(__file__).resolve().parents[1] / "data" / "compounds.npz"
FORMAT_VERSION = 1

SHORTEST_PART = 2  # Ei, Öl
LONGEST_WORD = 100
NGRAM_SIZES = (3, 4, 5)
UNLISTED, NOUN, SIMPLE_NOUN, NAME = range(4)
# A word with one of these in front is derived, not compounded: a Vorschlag is no Schlag.
_PREFIX = re.compile("ab|an|auf|aus|be|bei|durch|ein|ent|er|ge|her|hin|miss|miß|mit|nach|um|un|ur|ver|vor|zer|zu")
# No head begins inside a suffix: Mannschaft, Lehrerinnen.
_SUFFIX = re.compile("(?:schaft(?:en)?|tums?|erinnen|linge?)$")


def hash_of(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass"))


class HashedRows:
    """Rows of bytes, found by the hash of a string. Unlike a dict, it is ready as soon as it is read."""

    def __init__(self, hashes: np.ndarray, rows: np.ndarray) -> None:
        self._hashes = hashes.data
        self._last = len(hashes) - 1
        self._rows = rows.tobytes()
        self._width = rows.shape[1]
        self._absent = bytes(self._width)
        self._buckets = np.searchsorted(hashes >> 16, np.arange(2**16 + 1, dtype=hashes.dtype)).tolist()

    def get(self, text: str) -> bytes:
        """The row for `text`; zeros if there is none."""
        key = hash_of(text)
        at = bisect_left(self._hashes, key, self._buckets[key >> 16], self._buckets[(key >> 16) + 1])
        if at > self._last or self._hashes[at] != key:
            return self._absent
        return self._rows[at * self._width : (at + 1) * self._width]


class Splitter:
    """Scores each boundary before a noun by the three terms of formula A.1 and by how its two sides are used."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        if arrays["version"] != FORMAT_VERSION:
            raise ValueError(f"The compound table has format {arrays['version']}, not {FORMAT_VERSION}.")
        # Kind, then logarithms of: frequency, compounds that it ends, compounds that it begins.
        self._words = HashedRows(arrays["word_hashes"], arrays["words"])
        # Percent of an n-gram's occurrences that begin a word, end a word, and stand inside one.
        self._ngrams = HashedRows(arrays["ngram_hashes"], arrays["ngrams"])
        self._weights = arrays["weights"].tolist()

    def boundaries(self, word: str) -> Iterator[tuple[int, tuple[float, ...]]]:
        """Each possible boundary in a lower-case word, with its features."""
        kind, frequency, _, _ = self._words.get(word)
        if kind in (SIMPLE_NOUN, NAME) or len(word) > LONGEST_WORD:
            return
        suffix = _SUFFIX.search(word)
        for at in range(SHORTEST_PART, suffix.start() if suffix else len(word) - SHORTEST_PART + 1):
            head_kind, head_frequency, as_head, _ = self._words.get(head := word[at:])
            if not as_head or _PREFIX.fullmatch(left := word[:at]):
                continue
            left_kind, left_frequency, _, as_modifier = self._words.get(left)
            if head in ("ende", "enden", "ender") and not left.endswith(("s", "en")):
                continue  # A participle: Studierende.
            stem = left.removesuffix("s")
            after = [self._ngrams.get(head[:size]) for size in NGRAM_SIZES]
            yield (
                at,
                (
                    1.0,
                    max([row[0] for row in after]) / 100,
                    max([self._ngrams.get(stem[-size:])[1] for size in NGRAM_SIZES]) / 100,
                    min([row[2] for row in after]) / 100,
                    head_kind != UNLISTED,
                    head_frequency / 10,
                    as_head / 10,
                    1 / len(head),
                    len(head) <= 3,
                    left_kind in (NOUN, SIMPLE_NOUN),
                    left_frequency / 10,
                    left_frequency > 0,
                    as_modifier / 10,
                    as_modifier > 0,
                    1 / at,
                    at <= 3,
                    stem != left and stem.endswith(("ung", "heit", "keit", "schaft", "ion", "tät")),
                    max(frequency - head_frequency, 0) / 10,
                    max(frequency - left_frequency, 0) / 10,
                ),
            )

    def splits(self, word: str) -> tuple[tuple[int, int], ...]:
        """The plausible splits of a lower-case word, best first, as (end of the modifier, start of the head)."""
        modifier, hyphen, last = word.rpartition("-")
        offset = len(modifier) + len(hyphen)
        scores = [(sum(map(mul, self._weights, features)), offset + at) for at, features in self.boundaries(last)]
        inner = tuple((at, at) for score, at in sorted(scores, reverse=True) if score > 0)
        return ((len(modifier), offset), *inner) if modifier and last else inner


@cache
def _splitter() -> Splitter:
    with np.load(TABLE, allow_pickle=False) as arrays:
        return Splitter(arrays)


@lru_cache(maxsize=2**14)
def _splits(word: str) -> tuple[tuple[int, int], ...]:
    return _splitter().splits(word)


def split_compound(word: str) -> tuple[str, str] | None:
    """The modifier, with its linking element, and the head, in lower case. None for a simple word or a name."""
    word = word.lower()
    return next(((word[:end], word[start:]) for end, start in _splits(word)), None)


def known_head(word: str, is_known: Callable[[str], bool]) -> str | None:
    """The best head of a compound, or of its head in turn, for which `is_known` holds. In lower case."""
    word = word.lower()
    heads = [word[start:] for _, start in _splits(word)]
    for head in heads:
        if is_known(head):
            return head
    return known_head(heads[0], is_known) if heads else None
