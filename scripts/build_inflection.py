"""Rebuild spacy_coref_de/data/inflection.tsv.xz from the PyPI package german-nouns.

Usage: python scripts/build_inflection.py
"""

import csv
import lzma
import re
from collections.abc import Iterator
from importlib.resources import files

from spacy_coref_de.german.inflection import ADJECTIVAL, ENDINGS, HEADER, TABLE

CASES = ("nominativ", "akkusativ", "dativ", "genitiv")
GENDERS = {"m": "masc", "f": "fem", "n": "neut"}
VARIANTS = (" 1", " 2")  # Later ones are rare.
NO_WORDS = {"Affix", "Gebundenes Lexem", "Buchstabe", "Wortverbindung", "Vorname", "Nachname"}


def form_of(entry: dict[str, str], column: str, variant: str) -> str:
    """A form that all variants share stands in a column without a number."""
    return entry[column + variant] or entry[column]


def paradigms(entry: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """An entry's singulars and plurals, each as stem, reading and the endings of the other three cases."""
    if "adjektivische Deklination" in entry["pos"]:
        if stem := entry["nominativ singular schwach"].removesuffix("e"):
            yield stem, "", ADJECTIVAL
        return
    for variant in VARIANTS:
        gender = GENDERS.get(entry[f"genus{variant}"] or entry["genus"])
        for number, reading in (("singular", gender), ("plural", "plur")):
            stem, *others = (form_of(entry, f"{case} {number}", variant) for case in CASES)
            # Of "Lands" and "Landes", a word of one syllable prefers the longer.
            if entry[f"genitiv {number}*"] == f"{stem}es" and len(re.findall("[aeiouäöüy]+", stem.lower())) == 1:
                others[-1] = f"{stem}es"
            endings = [form.removeprefix(stem) for form in others]
            if reading and stem and all(others) and set(endings) <= set(ENDINGS):
                yield stem, reading, ",".join(endings)


def main() -> None:
    with files("german_nouns").joinpath("nouns.csv").open(encoding="utf-8", newline="") as source:
        entries = [entry for entry in csv.DictReader(source) if NO_WORDS.isdisjoint(entry["pos"].split(","))]
    # Of two paradigms for one word and gender, Wiktionary gives the usual one first.
    table: dict[tuple[str, str], str] = {}
    for entry in entries:
        for stem, reading, endings in paradigms(entry):
            if stem.isalpha():
                table.setdefault((stem.casefold(), reading), endings)
    rows = sorted("\t".join((*key, endings)) for key, endings in table.items())
    TABLE.write_bytes(lzma.compress("\n".join([HEADER, *rows]).encode()))
    print(f"{len(rows):,} paradigms, {TABLE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
