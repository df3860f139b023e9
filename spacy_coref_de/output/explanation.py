"""Why a markable was linked as it was."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Span

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.resolution.loop import Candidate
from spacy_coref_de.resolution.markable import Markable
from spacy_coref_de.resolution.readings import format_readings
from spacy_coref_de.scorers.session import Session


class Weighed(NamedTuple):
    """A candidate: the mention that stood for its entity, its score, and what the score is made of."""

    span: Span
    score: float
    factors: Mapping[str, float]


class Removed(NamedTuple):
    span: Span
    filter: str


@dataclass(frozen=True)
class Explanation:
    span: Span
    kind: str
    readings: str
    antecedent: Span | None  # None if the markable opened an entity.
    candidates: list[Weighed]
    removed: list[Removed]

    def __str__(self) -> str:
        outcome = "new entity" if self.antecedent is None else _label(self.antecedent)
        lines = [f"{_label(self.span)} [{self.kind}, {self.readings}] → {outcome}"]
        for candidate in self.candidates:
            lines.append(f"  {candidate.score:5.3f}  {_label(candidate.span)}")
            lines += [f"           {weight:6.2f}  {factor}" for factor, weight in candidate.factors.items()]
        lines += [f"  removed by {removed.filter}: {_label(removed.span)}" for removed in self.removed]
        return "\n".join(lines)


def _label(span: Span) -> str:
    return f"{' '.join(span.text.split())} ({span.start})"


def explain(session: Session, passage: Passage, target: Span) -> Explanation | None:
    """Resolve the passage in a fresh session, watching the markable with the span's extent, or else at its root."""
    doc, choose = passage.syntax.doc, session.choose
    root, extent = target.root.i, (target.start, target.end)
    containing = [m for m in passage.markables + passage.reflexives if m.start <= root < m.end]
    watched = min(containing, key=lambda m: ((m.start, m.end) != extent, m.end - m.start), default=None)
    if watched is None:
        return None
    weighed: list[Weighed] = []
    removed: list[Removed] = []

    def span(markable: Markable) -> Span:
        return doc[markable.start : markable.end]

    def watch(markable: Markable, candidates: Sequence[Candidate]) -> Candidate | None:
        if markable is watched:
            weighed.extend(Weighed(span(c.antecedent), c.score, c.factors or {}) for c in candidates)
            rejections = session.judge.rejections(markable, session.discourse)
            removed.extend(Removed(span(other), name) for other, name in rejections)
        return choose(markable, candidates)

    session.choose = watch
    session.feed(passage)
    link = session.discourse.links.get(watched.index)
    antecedent = None if link is None else span(link.antecedent)
    return Explanation(span(watched), watched.kind, format_readings(watched.readings), antecedent, weighed, removed)
