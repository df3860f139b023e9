"""Build data/lexicon.json.gz and data/vectors.npz. Their cards name the sources.

    python scripts/build_lexicon.py LEXICAL_FOLDER WORDNET_FOLDER

Needs german-nouns, scikit-learn and de_core_news_lg.
"""

import csv
import gzip
import io
import json
import re
import sys
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path

import numpy as np
import spacy
from sklearn.linear_model import LogisticRegression
from spacy.vocab import Vocab

from spacy_coref_de.german.lexicon import Noun, normalize
from spacy_coref_de.resolution.readings import FEMININE, MASCULINE, NEUTER, PLURAL, SINGULAR

DATA = Path(__file__).parents[1] / "spacy_coref_de" / "data"
GENDERS = {"m": MASCULINE, "f": FEMININE, "n": NEUTER, "w": FEMININE}
LEXICOGRAPHER_FILES = {"18": "person", "05": "animal", "14": "collective"}
FEMALE_NEUTERS = ("mädchen", "mädel", "fräulein", "weib", "töchterchen", "mütterchen", "frauenzimmer")
VECTOR_WORDS, VECTOR_WIDTH, VECTOR_STEP = 120_000, 128, 0.5


def noun_entries() -> Iterator[tuple[str, str, dict[str, int]]]:
    """Each noun's lemma, word classes, and forms with their readings."""
    with (files("german_nouns") / "nouns.csv").open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            if not re.fullmatch(r"\w[\w.-]*", row["lemma"]):
                continue
            gender = sum({GENDERS.get(value, 0) for key, value in row.items() if key.startswith("genus")})
            if "adjektivische Deklination" in row["pos"]:
                gender = NEUTER if gender == NEUTER else MASCULINE | FEMININE
            forms: dict[str, int] = defaultdict(int)
            for key, form in row.items():
                if form and " " in key and " " not in form and not key.startswith("genus"):
                    forms[normalize(form)] |= PLURAL if "plural" in key else gender or SINGULAR
            yield row["lemma"], row["pos"], forms or {normalize(row["lemma"]): gender}


def wordnet_animacy(lexical: Path, wordnet: Path) -> dict[str, set[str]]:
    synsets = (line.split(maxsplit=2) for line in (wordnet / "data.noun").read_text().splitlines() if line[0] != " ")
    classes = {f"{offset}-n": LEXICOGRAPHER_FILES.get(file, "thing") for offset, file, _ in synsets}
    senses = defaultdict(set)
    for line in (lexical / "omw-wiktionary-de" / "wn-wikt-deu.tab").read_text(encoding="utf-8").splitlines():
        synset, *_, lemma = line.split("\t")
        if synset in classes:
            senses[lemma].add(classes[synset])
    return senses


def classify_animacy(lemmas: set[str], senses: dict[str, set[str]], vocab: Vocab) -> dict[str, str]:
    """Learn from the nouns that WordNet or a feminine twin settles, and label every noun that has a vector."""
    known = {lemma: next(iter(classes)) for lemma, classes in senses.items() if len(classes) == 1}
    for lemma in lemmas:
        if lemma + "in" in lemmas and len(lemma) > 5 and known.get(lemma) != "animal":
            known[lemma + "in"] = "person"
            if lemma not in senses or "person" in senses[lemma]:
                known[lemma] = "person"

    def vectors(words: list[str]) -> np.ndarray:
        table = np.array([vocab.get_vector(word) for word in words])
        return table / np.linalg.norm(table, axis=1, keepdims=True)

    taught = sorted(filter(vocab.has_vector, known))
    model = LogisticRegression(C=20, max_iter=500).fit(vectors(taught), [known[word] for word in taught])
    asked = sorted(filter(vocab.has_vector, lemmas))
    labels = {}
    for word, probabilities in zip(asked, model.predict_proba(vectors(asked)), strict=True):
        # A dictionary sense is evidence, but it may be a rare one.
        weights = [4 if label in senses.get(word, ()) or label == known.get(word) else 1 for label in model.classes_]
        labels[word] = str(model.classes_[np.argmax(probabilities * weights)])
    return known | labels


def build_nouns(lexical: Path, wordnet: Path, vocab: Vocab) -> tuple[dict[str, Noun], dict[str, int]]:
    entries = list(noun_entries())
    common = [entry for entry in entries if not re.search("Toponym|Vorname|Nachname|Eigenname|Straßenname", entry[1])]
    animacy = classify_animacy({lemma for lemma, *_ in common}, wordnet_animacy(lexical, wordnet), vocab)
    by_form = {normalize(lemma): label for lemma, label in sorted(animacy.items())}
    nouns: dict[str, Noun] = {}
    for lemma, _, forms in common:
        key = normalize(lemma)
        endings = (key[start:] for start in range(len(key) - 3))
        label = animacy.get(lemma) or next((by_form[ending] for ending in endings if ending in by_form), "")
        for form, readings in forms.items():
            earlier = nouns.get(form, Noun(0, ""))
            natural = 0
            if label == "person" and readings & NEUTER:
                natural = FEMININE if key.endswith(FEMALE_NEUTERS) else MASCULINE | FEMININE
            chosen = label if form == key or not earlier.animacy else earlier.animacy
            nouns[form] = Noun(earlier.readings | readings, chosen, natural or earlier.natural_gender)
    places = {normalize(lemma): forms.get(normalize(lemma), 0) for lemma, pos, forms in entries if "Toponym" in pos}
    return nouns, places


def build_first_names(lexical: Path) -> dict[str, int]:
    tables = [path.read_text(encoding="utf-8") for path in sorted((lexical / "first-names-koeln").glob("*.csv"))]
    with tarfile.open(next((lexical / "first-names-berlin").glob("*.tar.xz"))) as archive:
        tables += [file.read().decode() for file in map(archive.extractfile, archive) if file]
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for table in tables:
        for row in csv.DictReader(io.StringIO(table)):
            if re.fullmatch(r"[^\W\d]{3,}", name := row.get("vorname") or "") and name.istitle():
                counts[normalize(name)][GENDERS[row["geschlecht"]]] += int(row["anzahl"])
    totals = {name: genders.total() for name, genders in counts.items()}
    return {
        name: sum(gender for gender, count in genders.items() if count > 0.15 * genders.total())
        for name, genders in counts.items()
        # A rare name that looks like the genitive of a common one (Annas) nearly always is that genitive.
        if genders.total() >= max(3, totals.get(name.removesuffix("s"), 0) / 50)
    }


def grouped(table: Mapping[str, object]) -> list[tuple[object, str]]:
    groups = defaultdict(list)
    for word, value in sorted(table.items()):
        groups[value].append(word)
    return [(value, " ".join(words)) for value, words in groups.items()]


def build_vectors(vocab: Vocab) -> None:
    """The commonest words' vectors, turned to their principal axes and rounded coarsely, so that they compress well."""
    rows = {vocab.strings[key]: row for key, row in sorted(vocab.vectors.key2row.items(), key=lambda item: item[1])}
    words = [word for word in rows if re.fullmatch(r"[^\W\d][^\W\d-]*(-[^\W\d]+)?\.?|[^\w\s]", word)][:VECTOR_WORDS]
    table = np.array(vocab.vectors.data[[rows[word] for word in words]])
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    table -= table.mean(axis=0)
    _, axes = np.linalg.eigh(table.T @ table)
    table = table @ axes[:, ::-1][:, :VECTOR_WIDTH]
    table /= np.sqrt(table.std(axis=0))
    steps = np.round(table / table.std() / VECTOR_STEP).astype(np.int8)
    text = np.frombuffer("\n".join(words).encode(), np.uint8)
    np.savez_compressed(DATA / "vectors.npz", format=1, words=text, vectors=steps)


def main(lexical: Path, wordnet: Path) -> None:
    vocab = spacy.load("de_core_news_lg").vocab
    nouns, places = build_nouns(lexical, wordnet, vocab)
    tables = {"nouns": nouns, "places": places, "first_names": build_first_names(lexical)}
    content = json.dumps({"format": 1} | {name: grouped(table) for name, table in tables.items()}, ensure_ascii=False)
    (DATA / "lexicon.json.gz").write_bytes(gzip.compress(content.encode(), mtime=0))
    build_vectors(vocab)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
