"""Re-ranking a pronoun's best candidates inside the resolver's loop (Tuggener 2016, section 6.7)."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from spacy_coref_de.german.arguments import Slot, co_argument, slot_of
from spacy_coref_de.german.passage import Passage
from spacy_coref_de.resolution.loop import Candidate, Discourse
from spacy_coref_de.resolution.markable import PERSONAL, POSSESSIVE, Markable
from spacy_coref_de.resolution.readings import THIRD_PERSON
from spacy_coref_de.semantics.features import Context, Features
from spacy_coref_de.semantics.gate import Gate
from spacy_coref_de.semantics.knowledge import KNOWLEDGE_FILE, SHIPPED, load_knowledge

if TYPE_CHECKING:
    from spacy_coref_de.scorers.protocol import Judge, Rejection

BASES = ("salience", "ranker")
BEST = 5
LEAST_RIVAL = 0.002  # Of the best candidate's score. A weaker one is left where it is.
FACTOR = "semantics"

# From a pronoun, its best candidates and their features, to their shares. Training and the oracle bring their own.
Decide = Callable[[Markable, Sequence[Candidate], np.ndarray], np.ndarray]


def is_reranked(markable: Markable) -> bool:
    """Third-person pronouns but es, which seldom refers to a noun."""
    return markable.kind in (PERSONAL, POSSESSIVE) and bool(markable.readings & THIRD_PERSON) and markable.word != "es"


class SemanticJudge:
    """A judge that shares out anew what another gave to a pronoun's best candidates."""

    def __init__(self, judge: "Judge", features: Features, decide: Decide) -> None:
        self._judge, self._features, self._decide = judge, features, decide
        self._slots: dict[Markable, Slot] = {}
        self._contexts: dict[Markable, Context] = {}

    def prepare(self, passage: Passage) -> Iterable[Markable]:
        self._contexts = {}
        for markable in passage.markables:
            token = markable.root - passage.origin.token
            if slot := slot_of(passage.syntax, token):
                self._slots[markable] = slot
            if is_reranked(markable):
                other = co_argument(passage.syntax, token) if markable.kind == PERSONAL else None
                self._contexts[markable] = Context(slot, other)
        return self._judge.prepare(passage)

    def rank(self, markable: Markable, discourse: Discourse) -> Sequence[Candidate]:
        candidates = self._judge.rank(markable, discourse)
        if len(candidates) < 2 or markable not in self._contexts:
            return candidates
        best = [c for c in candidates[:BEST] if c.score > LEAST_RIVAL * candidates[0].score]
        if len(best) < 2:
            return candidates
        features = self._features.describe(markable, self._contexts[markable], best, self._slots)
        scores = self._decide(markable, best, features) * sum(candidate.score for candidate in best)
        rescored = [
            candidate._replace(score=score, factors={**(candidate.factors or {}), FACTOR: score / candidate.score})
            for candidate, score in zip(best, scores.tolist(), strict=True)
        ]
        return sorted([*rescored, *candidates[len(best) :]], key=lambda candidate: -candidate.score)

    def rejections(self, markable: Markable, discourse: Discourse) -> "Sequence[Rejection]":
        return self._judge.rejections(markable, discourse)


class Reranker:
    """The graph and vectors of a folder, with the gate for one kind of scorer."""

    def __init__(self, base: str, folder: Path) -> None:
        self._base, self._gate = base, Gate.from_disk(gate_path(folder, base))
        self._stored = (folder / KNOWLEDGE_FILE).read_bytes()  # The folder may be gone when `to_disk` is called.
        self._features = Features(load_knowledge(folder))

    def wrap(self, judge: "Judge") -> "Judge":
        return SemanticJudge(judge, self._features, lambda _, __, features: self._gate.shares(features))

    def to_disk(self, path: Path) -> None:
        """Write a folder that `load_reranker` reads."""
        path.mkdir(parents=True, exist_ok=True)
        (path / KNOWLEDGE_FILE).write_bytes(self._stored)
        self._gate.to_disk(gate_path(path, self._base))


def gate_path(folder: Path, base: str) -> Path:
    if base not in BASES:
        raise ValueError(f"There is no semantic gate for {base!r}. Choose one of {', '.join(BASES)}.")
    return folder / f"gate-{base}.npz"


def load_reranker(base: str, folder: Path | None = None) -> Reranker:
    """The re-ranker for the `salience` scorer or the learned `ranker`: the shipped one, or a folder's.

    Files are read again only if they have changed.
    """
    folder = SHIPPED if folder is None else Path(folder).expanduser().absolute()
    files = (folder / KNOWLEDGE_FILE, gate_path(folder, base))
    if missing := [file.name for file in files if not file.is_file()]:
        raise ValueError(f"{folder} lacks {' and '.join(missing)}. `spacy project run semantics` builds such a folder.")
    return _load(base, folder, tuple(file.stat().st_mtime_ns for file in files))


@lru_cache(4)
def _load(base: str, folder: Path, changed: tuple[int, ...]) -> Reranker:
    return Reranker(base, folder)
