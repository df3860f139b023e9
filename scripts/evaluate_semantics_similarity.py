"""Correlate the graph's and the vectors' noun similarities with people's judgements (Tuggener 2016, table 6.1)."""

from pathlib import Path

import numpy as np
import typer

from spacy_coref_de.german.arguments import tagged
from spacy_coref_de.resolution.markable import OBJECT, SUBJECT
from spacy_coref_de.semantics.knowledge import SHIPPED, cosine, load_knowledge

SETS = {"Gur65": "wortpaare65", "Gur350": "wortpaare350", "ZG222": "wortpaare222"}


def noun_pairs(path: Path) -> list[tuple[str, str, float]]:
    rows = [line.split(":") for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [(a.lower(), b.lower(), float(score)) for a, b, score, *_ in rows if a[0].isupper() and b[0].isupper()]


def main(pairs: Path, folder: Path = SHIPPED) -> None:
    """PAIRS is the folder of the Gurevych sets. As in the thesis, a pair counts if both models have both its nouns."""
    knowledge = load_knowledge(folder)
    print("| Relation | Set | Graph | word2vec | Pairs covered |")
    for relation in (SUBJECT, OBJECT):
        for name, stem in SETS.items():
            listed, scores = noun_pairs(pairs / f"{stem}.gold.pos.txt"), []
            for *nouns, judgement in listed:
                first, second = (knowledge.noun(noun, relation) for noun in nouns)
                vectors = [knowledge.vector(tagged(noun, relation)) for noun in nouns]
                if first is not None and second is not None and all(vector is not None for vector in vectors):
                    scores.append((judgement, knowledge.selection.noun_similarity(first, second), cosine(*vectors)))
            _, graph, word2vec = np.corrcoef(np.array(scores).T)[0]
            print(f"| {relation} | {name} | {graph:.2f} | {word2vec:.2f} | {len(scores)} of {len(listed)} |")


if __name__ == "__main__":
    typer.run(main)
