"""Build the compound splitter's table from raw text and the german-nouns word list, and measure it."""

import csv
import json
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from math import log2
from pathlib import Path

import numpy as np
import typer
from scipy.optimize import minimize
from scipy.special import logsumexp
from tqdm import tqdm

from spacy_coref_de.german import compounds
from spacy_coref_de.german.compounds import (
    NAME,
    NGRAM_SIZES,
    NOUN,
    SHORTEST_PART,
    SIMPLE_NOUN,
    UNLISTED,
    Splitter,
    hash_of,
)

Paradigm = tuple[str, str]  # Gender and nominative plural.
Example = tuple[str, set[int]]  # A word and its right boundaries; 0 stands for "no compound".

WORD = re.compile(r"[^\W\d_]+")
AFTER_DETERMINER = re.compile(r"\b(?:[Dd](?:e[rmns]|ie|as)|[Ee]in(?:e[rmns]?)?|[IiAa]m|[Zz]u[mr]) ([A-ZÄÖÜ][^\W\d_]+)")
NAME_TAGS = {"Toponym", "Vorname", "Nachname", "Eigenname"}
LINKS = ("", "s", "n", "en", "es", "er", "e")
LEAST_NGRAM_COUNT = 8
TUNING_WEIGHT = 6  # Repeats of the listed compounds: only they say which of two true boundaries is the main one.


def count_words(folder: Path) -> tuple[Counter[str], Counter[str]]:
    """How often each word occurs, and how often after a determiner."""
    words: Counter[str] = Counter()
    determined: Counter[str] = Counter()
    for path in tqdm(sorted(folder.glob("*.jsonl.xz")), desc="Counting"):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                text = json.loads(line)["text"]
                words.update(WORD.findall(text))
                determined.update(AFTER_DETERMINER.findall(text))
    return words, determined


def read_nouns() -> tuple[dict[str, set[Paradigm]], dict[str, set[str]], set[str]]:
    """The paradigms and the forms of each common noun, and the names; all in lower case."""
    paradigms, forms, names = defaultdict(set), defaultdict(set), set()
    with (files("german_nouns") / "nouns.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            lemma, tags = row.pop("lemma").lower(), set(row.pop("pos").split(","))
            if tags & NAME_TAGS:
                names.add(lemma)
            elif lemma.isalpha() and "Abkürzung" not in tags:
                cells = [(column, cell.lower()) for column, cell in row.items() if cell]
                plurals = [cell for column, cell in cells if column.startswith("nominativ plural")] or [""]
                genders = [cell for column, cell in cells if column.startswith("genus")] or [""]
                paradigms[lemma] |= {(gender, plural) for gender in genders for plural in plurals}
                forms[lemma] |= {lemma} | {cell for _, cell in cells if len(cell) > 1 and cell.isalpha()}
    return paradigms, forms, names


def ngram_rows(words: Sequence[str]) -> dict[str, list[int]]:
    """The three probabilities of A.3, in percent. Each word counts once, or a few frequent ones would decide."""
    places: list[Counter[str]] = [Counter(), Counter(), Counter()]
    for size in NGRAM_SIZES:
        places[0].update(word[:size] for word in words if len(word) >= size)
        places[1].update(word[-size:] for word in words if len(word) >= size)
        places[2].update(word[at : at + size] for word in words for at in range(1, len(word) - size))
    totals = places[0] + places[1] + places[2]
    return {
        ngram: [round(100 * place[ngram] / total) for place in places]
        for ngram, total in totals.items()
        if total >= LEAST_NGRAM_COUNT
    }


def find_stems(counts: Counter[str], nouns: set[str], names: set[str]) -> set[str]:
    """What can begin a compound: a word, perhaps without its ending (Schul-, Back-). Short ones need more proof."""
    words = {word.lower() for word, count in counts.items() if count >= (10 if len(word) > 3 else 200)}
    words |= {word for word in nouns | names if len(word) > 3 or counts[word.title()] >= 100}
    stems = {word.removesuffix(ending) for word in words if len(word) > 3 for ending in ("e", "en", "n")}
    stems = {stem for stem in stems if len(stem) > 3 or counts[stem + "en"] + counts[stem.title() + "e"] >= 100}
    return {word for word in words | stems if len(word) > 2} | {"ei", "öl"}


def is_modifier(text: str, stems: set[str]) -> bool:
    return any(text.removesuffix(link) in stems for link in LINKS)


def word_rows(
    counts: Counter[str],
    determined: Counter[str],
    nouns: set[str],
    simple: set[str],
    names: set[str],
    capitalised: Sequence[str],
) -> dict[str, list[int]]:
    """The rows of `Splitter`'s word table."""
    stems = find_stems(counts, nouns, names)
    frequency: Counter[str] = Counter()
    for word, count in counts.items():
        frequency[word.lower()] += count
    common = {word.lower() for word, count in determined.items() if count >= 3 and count > 0.1 * counts[word]}
    never_determined = {
        word.lower()
        for word, count in counts.items()
        if count >= 15 and word.istitle() and determined[word] < 0.02 * count and count > 0.9 * frequency[word.lower()]
    }
    names = (names | never_determined) - nouns
    heads = {word for word in nouns if len(word) > 4 or (word in stems and frequency[word] >= 10)} | {
        w for w in common - names if len(w) > 4
    }
    as_head: Counter[str] = Counter()
    as_modifier: Counter[str] = Counter()
    for word in capitalised:
        for at in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
            if word[at:] in heads:
                left = word[:at]
                as_modifier[left] += len(word) - at > 3
                as_head[word[at:]] += at > 3 and is_modifier(left, stems)
    heads = {word for word in heads if as_head[word] or frequency[word] >= 3 or (len(word) < 8 and frequency[word])}
    kept = heads | names | {word for word, count in as_modifier.items() if count >= 3 or (count and word in stems)}
    kept |= {word for word in simple if frequency[word]}
    return {
        word: [
            SIMPLE_NOUN if word in simple else NOUN if word in nouns else NAME if word in names else UNLISTED,
            round(log2(1 + frequency[word])),
            round(log2(2 + as_head[word])) if word in heads else 0,
            round(log2(1 + as_modifier[word])),
        ]
        for word in sorted(kept)
    }


def hashed(rows: Mapping[str, list[int]]) -> tuple[np.ndarray, np.ndarray]:
    hashes, firsts = np.unique(np.array([hash_of(text) for text in rows], dtype=np.uint32), return_index=True)
    return hashes, np.array(list(rows.values()), dtype=np.uint8)[firsts]


def derived_examples(
    paradigms: Mapping[str, set[Paradigm]], forms: Mapping[str, set[str]], stems: set[str]
) -> Iterator[Example]:
    """A compound has its head's gender or plural, so a noun that shares them with none of its endings is simple."""
    for lemma, own in paradigms.items():
        right = {
            at
            for at in range(SHORTEST_PART, len(lemma) - SHORTEST_PART + 1)
            for gender, plural in paradigms.get(lemma[at:], ())
            if any(gender == g or not g or p == lemma[:at] + plural for g, p in own)
            if is_modifier(lemma[:at], stems) or (at > 4 and len(lemma) - at > 4)
        }
        for form in sorted(forms[lemma]):
            yield form, right or {0}


def listed_compounds(path: Path) -> list[tuple[str, str]]:
    """The nouns, with their heads, among the list's compounds, derivations and half-filled lines."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    return [
        (word.lower(), parts[-1].lower())
        for word, *parts in rows
        if len(parts) > 1 and word[0].isupper() and parts[-1][0].isupper() and word.lower().endswith(parts[-1].lower())
    ]


def fit_weights(splitter: Splitter, examples: Sequence[Example]) -> np.ndarray:
    """A softmax over a word's boundaries and "no compound", which scores 0."""
    cases = [(dict(splitter.boundaries(word)), right) for word, right in tqdm(examples, desc="Features")]
    cases = [(found, right) for found, right in cases if found and right & {0, *found}]
    width = len(next(iter(cases[0][0].values())))
    features = np.zeros((len(cases), 1 + max(len(found) for found, _ in cases), width), dtype=np.float32)
    offered, correct = np.zeros((2, *features.shape[:2]), dtype=bool)
    for row, (found, right) in enumerate(cases):
        features[row, 1 : 1 + len(found)] = list(found.values())
        offered[row, : 1 + len(found)] = True
        correct[row, : 1 + len(found)] = [at in right for at in (0, *found)]
    flat = features[offered].astype(float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = np.full(offered.shape, -np.inf)
        scores[offered] = flat @ weights
        true = np.where(correct, scores, -np.inf)
        total, true_total = logsumexp(scores, axis=1, keepdims=True), logsumexp(true, axis=1, keepdims=True)
        gradient = (np.exp(scores - total) - np.exp(true - true_total))[offered] @ flat
        return (total - true_total).sum() + weights @ weights / 2, gradient + weights

    return minimize(loss, np.zeros(width), jac=True, method="L-BFGS-B", options={"maxiter": 100}).x


def report(splitter: Splitter, name: str, listed: Sequence[tuple[str, str]]) -> None:
    found = [([word[start:] for _, start in splitter.splits(word)], head) for word, head in listed]
    best = np.mean([heads[:1] == [head] for heads, head in found])
    among = np.mean([head in heads for heads, head in found])
    unsplit = np.mean([not heads for heads, _ in found])
    print(
        f"{name}: {len(listed)} compounds; head right {best:.1%}, among the splits {among:.1%}, unsplit {unsplit:.1%}"
    )


def main(text: Path, compound_list: Path, output: Path = compounds.TABLE) -> None:
    """TEXT is a folder of .jsonl.xz files. Half of COMPOUND_LIST helps to fit the weights; half measures them."""
    counts, determined = count_words(text)
    paradigms, forms, names = read_nouns()
    capitalised = sorted({word.lower() for word in counts if word.istitle()} | paradigms.keys())
    arrays = {"version": np.array(compounds.FORMAT_VERSION), "weights": np.zeros(0)}
    arrays["ngram_hashes"], arrays["ngrams"] = hashed(ngram_rows(capitalised))
    nouns = set().union(*forms.values())
    derived = list(derived_examples(paradigms, forms, find_stems(counts, nouns, names)))
    simple = nouns - {word for word, right in derived if right != {0}}
    arrays["word_hashes"], arrays["words"] = hashed(word_rows(counts, determined, nouns, simple, names, capitalised))

    listed = listed_compounds(compound_list)
    tuning, held_out = ([pair for pair in listed if hash_of(pair[0]) % 2 == half] for half in (0, 1))
    measured = {word for word, _ in held_out}
    examples = [(word, {len(word) - len(head)}) for word, head in tuning if "-" not in word] * TUNING_WEIGHT
    examples += [e for e in derived if counts[e[0].title()] >= 5 and e[0] not in measured]
    # The simple nouns teach the weights what an unlisted one looks like, so their mark is hidden here.
    unmarked = arrays["words"].copy()
    unmarked[unmarked[:, 0] == SIMPLE_NOUN, 0] = NOUN
    arrays["weights"] = fit_weights(Splitter(arrays | {"words": unmarked}), examples)
    np.savez_compressed(output, allow_pickle=False, **arrays)

    splitter = Splitter(arrays)
    report(splitter, "Tuning half", tuning)
    report(splitter, "Held-out half", held_out)


if __name__ == "__main__":
    typer.run(main)
