"""Scores by corpus, genre, pipeline and threshold, and the calibration error, for the tables of docs/models.md.

python benchmarks/accuracy.py SHARED_FOLDER MODEL [PIPELINE ...]

SHARED_FOLDER holds tools/score.py and the corpora, which cannot be part of this repository.
Genres, thresholds and calibration are reported for the first pipeline.
"""

import runpy
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_coref_de.corpora import Document, read_corpus
from spacy_coref_de.corpora.docs import chain_records
from spacy_coref_de.german.passage import Passage
from spacy_coref_de.pipeline.component import CorefComponent
from spacy_coref_de.resolution.loop import best_above
from spacy_coref_de.resolution.markable import Markable
from spacy_coref_de.scorers.answers import find_answers
from spacy_coref_de.scorers.session import Session

CORPORA = {"PCC": "eval/pcc-dev.jsonl", "ParCor": "eval/parcor-news-dev.jsonl", "Dev": "labelled/dev.jsonl"}
THRESHOLDS = (0.2, 0.4, 0.6, 0.8, 0.9)
Run = tuple[Document, Passage, Session]


class Yardstick:
    """score.py, parsing each text only once."""

    def __init__(self, shared: Path) -> None:
        self._tool = runpy.run_path(str(shared / "tools" / "score.py"))
        self._parse = cache(spacy.load("de_core_news_md", exclude=["ner", "lemmatizer"]))
        self._gold = {r["id"]: r for file in CORPORA.values() for r in self._tool["read_jsonl"](shared / "data" / file)}

    def pipe(self, texts: Iterable[str], batch_size: int) -> Iterable[Doc]:
        return map(self._parse, texts)

    def __call__(self, runs: list[Run]) -> dict[str, Any]:
        predicted = {
            document.id: [[mention._asdict() for mention in chain.mentions] for chain in session.chains()]
            for document, _, session in runs
        }
        return self._tool["score"]([self._gold[document.id] for document, *_ in runs], predicted, self)


def run(coref: CorefComponent, document: Document, doc: Doc, threshold: float | None = None) -> Run:
    passage, session = coref.read(doc), coref.start(doc)
    if threshold is not None:
        session.choose = best_above(threshold)
    session.feed(passage)
    return document, passage, session


def judged_links(resolved: Run, headlines: bool) -> Iterator[tuple[float, bool]]:
    """Each link's score, and whether its two ends share a labelled chain. Links lead on through unlabelled kinds."""
    document, passage, session = resolved
    answers, links = find_answers(passage, chain_records(document.chains)), session.discourse.links
    start = 0 if headlines else document.text.find("\n")

    def is_unlabelled(markable: Markable) -> bool:
        return any(kind in markable.kind for kind in document.unlabelled)

    for index, link in links.items():
        markable, antecedent = session.discourse.markables[index], link.antecedent
        while is_unlabelled(antecedent) and antecedent.index in links:
            antecedent = links[antecedent.index].antecedent
        if not is_unlabelled(markable) and passage.syntax.offsets[antecedent.head] >= start:
            yield link.score, answers.get(markable, -1) == answers.get(antecedent)


def calibration_error(runs: list[Run], headlines: bool = True) -> float:
    """Over the links made, in ten equal ranges of score."""
    scores, right = np.array([link for each in runs for link in judged_links(each, headlines)]).T
    return float(np.abs(np.bincount(np.minimum(scores * 10, 9).astype(int), scores - right)).sum() / len(scores))


def both(scores: dict[str, Any]) -> str:
    return f"{scores['conll']} / {scores['pronoun']['f']}"


def main(shared: Path, model: str, pipelines: list[str]) -> None:
    score, coref = Yardstick(shared), spacy.blank("de").add_pipe("coref_de", config={"model": model})
    corpora = {name: list(read_corpus(shared / "data" / file)) for name, file in CORPORA.items()}
    for pipeline in pipelines:
        nlp = spacy.load(pipeline)
        runs = {name: [run(coref, d, nlp(d.text)) for d in documents] for name, documents in corpora.items()}
        print(f"{model} on {pipeline}:", *(f"{name} {both(score(runs[name]))}" for name in runs), sep=" | ", flush=True)
        if pipeline != pipelines[0]:
            continue
        for source in sorted({document.extra["source"] for document in corpora["Dev"]}):
            part = [each for each in runs["Dev"] if each[0].extra["source"] == source]
            print(f"  {source} ({len(part)} documents): {both(score(part))}")
        print("  Calibration error:", *(f"{name} {calibration_error(runs[name]):.3f}" for name in ("Dev", "PCC")))
        print(f"  PCC without links to headlines: {calibration_error(runs['PCC'], headlines=False):.3f}")
        for threshold in THRESHOLDS if model != "salience" else ():
            again = [run(coref, document, passage.syntax.doc, threshold) for document, passage, _ in runs["Dev"]]
            scores = score(again)
            cells = (f"{scores[metric]['p']} / {scores[metric]['r']}" for metric in ("muc", "pronoun"))
            print(
                f"  Threshold {threshold}, links and pronouns (P / R):", *cells, scores["conll"], sep=" | ", flush=True
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:] or ["de_core_news_md"])
