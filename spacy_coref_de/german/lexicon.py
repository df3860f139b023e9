"""Gender, number and animacy of nouns, and the gender of first names. data/lexicon.md names the sources."""

import gzip
import json
import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from spacy_coref_de.german.compounds import known_head

LEXICON = files("spacy_coref_de") / "data" / "lexicon.json.gz"
CACHED_WORDS = 50_000


class Noun(NamedTuple):
    readings: int
    animacy: str
    natural_gender: int = 0  # Of a word for a person whose grammatical gender may not be theirs.


UNKNOWN = Noun(0, "")


class Lexicon(NamedTuple):
    nouns: dict[str, Noun]
    first_names: dict[str, int]
    places: dict[str, int]


@cache
def lexicon() -> Lexicon:
    """All keys are spelled by `normalize`."""
    tables = json.loads(gzip.decompress(LEXICON.read_bytes()))
    nouns: dict[str, Noun] = {}
    for entry, words in tables["nouns"]:
        nouns.update(dict.fromkeys(words.split(), Noun(*entry)))
    first_names, places = (
        {word: readings for readings, words in tables[name] for word in words.split()}
        for name in ("first_names", "places")
    )
    return Lexicon(nouns, first_names, places)


def normalize(word: str) -> str:
    """Lower case, with ß as the Swiss write it."""
    return word.casefold()


@lru_cache(CACHED_WORDS)
def compound_head(word: str) -> str:
    """The known noun that ends a lower-case compound, or else the word itself."""
    nouns = lexicon().nouns
    return known_head(word, lambda head: normalize(head) in nouns) or word


def look_up_noun(word: str) -> Noun:
    """What is known of a lower-case noun form, or else of its last part."""
    nouns = lexicon().nouns
    return nouns.get(normalize(word)) or nouns.get(normalize(compound_head(word)), UNKNOWN)


_UMLAUTS = str.maketrans("äöü", "aou")
_INFLECTION = re.compile(r"(?:e[mnr]?|s|(?<=er)n|(?<=el)n)+$")


@lru_cache(CACHED_WORDS)
def stem(word: str) -> str:
    """What the inflected forms of a noun or adjective have in common. It needs no lemmatizer."""
    word = normalize(word).translate(_UMLAUTS)
    if word.endswith("innen"):
        return word[:-3]
    kept = max(3, len(word) - 6)
    return word[:kept] + _INFLECTION.sub("", word[kept:])
