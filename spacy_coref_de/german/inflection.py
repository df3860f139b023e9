"""The forms of articles, adjectives, nouns and names."""

import lzma
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spacy_coref_de.german.compounds import known_head
from spacy_coref_de.german.pronouns import FUSED_PREPOSITIONS
from spacy_coref_de.resolution.readings import FEMININE, MASCULINE, NEUTER, PLURAL, parse_readings

TABLE = Path(__file__).resolve().parents[1] / "data" / "inflection.tsv.xz"
HEADER = "inflection 1"
ADJECTIVAL = "adjectival"
# Weak endings come first: "den Namen" is more often a form of "Name" than of its variant "Namen".
ENDINGS = ("n", "en", "", "s", "es", "ns", "ens", "ses", "e", "er", "em")

CASES = NOMINATIVE, ACCUSATIVE, DATIVE, GENITIVE = range(4)
Forms = tuple[str, ...]  # One for each case.

ARTICLES: dict[int, Forms] = {
    MASCULINE: ("der", "den", "dem", "des"),
    FEMININE: ("die", "die", "der", "der"),
    NEUTER: ("das", "das", "dem", "des"),
    PLURAL: ("die", "die", "den", "der"),
}
WEAK: dict[int, Forms] = {
    MASCULINE: ("e", "en", "en", "en"),
    FEMININE: ("e", "e", "en", "en"),
    NEUTER: ("e", "e", "en", "en"),
    PLURAL: ("en", "en", "en", "en"),
}
STRONG: dict[int, Forms] = {
    MASCULINE: ("er", "en", "em", "en"),
    FEMININE: ("e", "e", "er", "er"),
    NEUTER: ("es", "es", "em", "en"),
    PLURAL: ("e", "e", "en", "er"),
}
# The endings of "ein", "kein" and the possessives.
EIN_ENDINGS: dict[int, Forms] = {
    MASCULINE: ("", "en", "em", "es"),
    FEMININE: ("e", "e", "er", "er"),
    NEUTER: ("", "", "em", "es"),
    PLURAL: ("e", "e", "en", "er"),
}
DATIVE_PREPOSITIONS = frozenset(
    "ab an auf aus außer ausser bei gegenüber hinter in mit nach neben seit über unter von vor zu zwischen".split()  # noqa: SIM905
)
# "aufs" and "fürs" are spoken rather than written.
_FUSIONS = {apart: fused for fused, apart in FUSED_PREPOSITIONS.items() if fused not in ("aufs", "fürs", "ums")}
_SIBILANTS = ("s", "ß", "x", "z", "ce")
# Ein 45-Jähriger, die Bestraften, der Älteste.
_ADJECTIVAL_NOUN = re.compile(r"(.+(?:ährig|lich|isch|end))e[mnrs]?|(.{4,}t)en?")
_MAYBE_WEAK = ("e", "en", "ant", "ent", "ist", "at", "et", "ot", "it", "nom", "soph", "graf", "graph")


class Noun(NamedTuple):
    """A noun in one number and gender. An empty form is not known."""

    reading: int
    forms: Forms  # As they stand after the definite article.
    adjectival: bool = False


def analyses(word: str) -> list[Noun]:
    """The nouns that a word can be a form of. A compound declines like its last part."""
    last = word.rpartition("-")[2].casefold()
    head = last if _is_listed(last) else known_head(last, _is_listed)
    if head is None:
        unlisted = _ADJECTIVAL_NOUN.fullmatch(word)
        return list(_adjectival(unlisted[1] or unlisted[2])) if unlisted else []
    # "Staaten" is a plural in its own right, rather than the dative of the rare "Staate".
    return sorted(_listed(head, word), key=lambda noun: noun.reading == PLURAL and noun.forms[NOMINATIVE] != word)


def is_acronym(word: str) -> bool:
    """Such as "FC" and "VfB"."""
    return len(word) > 1 and word[0].isupper() and word[-1].isupper()


def guess(word: str, reading: int) -> Noun:
    """The forms that an unlisted noun has for certain."""
    if reading == FEMININE or word.isupper() or is_acronym(word):
        return Noun(reading, (word,) * 4)
    if reading == PLURAL:
        return Noun(reading, (word, word, word if word.endswith(("n", "s", "a", "i")) else f"{word}n", word))
    if reading == MASCULINE and word.endswith(_MAYBE_WEAK):
        return Noun(reading, ("",) * 4)
    return Noun(reading, (word, word, word, ""))


def adjective_stem(word: str) -> str | None:
    """An adjective without its ending. None if it has none, as "lila"."""
    for ending in ("e", "en", "em", "er", "es"):
        if word.endswith(ending):
            return word.removesuffix(ending)
    return None


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def name_genitive(name: str) -> str:
    """Empty for a name that takes no ending on its last word, as "Ludwig XIV."."""
    if not name[-1:].isalpha():
        return ""
    return f"{name}’" if name.lower().endswith(_SIBILANTS) else f"{name}s"


def fuse(preposition: str, article: str) -> str | None:
    """The one word that written German has for a preposition and an article, if any."""
    return _FUSIONS.get((preposition.lower(), article))


@cache
def _rows() -> list[str]:
    header, *rows = lzma.decompress(TABLE.read_bytes()).decode().split("\n")
    if header != HEADER:
        raise ValueError(f"The inflection table has format {header!r}, not {HEADER!r}.")
    return rows


def _adjectival(stem: str) -> Iterator[Noun]:
    return (Noun(reading, tuple(stem + ending for ending in WEAK[reading]), True) for reading in WEAK)


def _is_listed(form: str) -> bool:
    return any(_listed(form.casefold(), form))


def _listed(form: str, word: str) -> Iterator[Noun]:
    """The paradigms that hold `form`, spelled out for a word that ends in it."""
    rows = _rows()
    for ending in ENDINGS:
        if not form.endswith(ending) or not word.endswith(ending):
            continue
        stem, key = word.removesuffix(ending), form.removesuffix(ending)
        for row in rows[bisect_left(rows, f"{key}\t") : bisect_left(rows, f"{key}\n")]:
            _, reading, listed = row.split("\t")
            if listed == ADJECTIVAL:
                if ending.startswith("e"):
                    yield from _adjectival(stem)
                continue
            endings = ["", *listed.split(",")]
            # "Kinde" and "Kinds" are forms of "Kind", though only "Kindes" is listed.
            if ending in endings or (ending in ("e", "s", "es") and endings[GENITIVE] in ("s", "es")):
                yield Noun(parse_readings(reading), tuple(stem + end for end in endings))
