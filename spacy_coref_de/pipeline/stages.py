"""`coref_de` as separate components, which hand their results on in span groups that users can read or replace."""

from spacy.tokens import Doc, Span

from spacy_coref_de.chains.spans import stored_spans
from spacy_coref_de.german.agreement import set_readings
from spacy_coref_de.german.markables import find_markables
from spacy_coref_de.german.passage import Passage, make_passage
from spacy_coref_de.german.selection import Choice, select_markables
from spacy_coref_de.german.syntax import Syntax
from spacy_coref_de.pipeline.component import CorefComponent
from spacy_coref_de.pipeline.requirements import require_parse
from spacy_coref_de.resolution.markable import KINDS, Markable
from spacy_coref_de.resolution.readings import format_readings, parse_readings

MARKABLES, AGREEMENT, SEMANTICS = "coref_de_markables", "coref_de_agreement", "coref_de_semantics"


def markables_stage(doc: Doc) -> Doc:
    """A span for each markable. Its label is the kind, and its `kb_id` gives each head's place in the span."""
    require_parse(doc)
    doc.spans[MARKABLES] = [
        Span(doc, m.start, m.end, m.kind, kb_id="+".join(str(head - m.start) for head in m.heads))
        for m in find_markables(Syntax(doc))
    ]
    doc.spans.pop(AGREEMENT, None)
    return doc


def agreement_stage(doc: Doc) -> Doc:
    """A span for each markable. Its label gives the likely readings, and its `kb_id` all that are allowed."""
    syntax = Syntax(doc)
    markables = _markables(syntax)
    set_readings(markables, syntax)
    doc.spans[AGREEMENT] = [
        Span(doc, m.start, m.end, format_readings(m.readings), kb_id=format_readings(m.allowed)) for m in markables
    ]
    return doc


def semantics_stage(doc: Doc) -> Doc:
    """Ask the resolver to re-rank by verb semantics. That can only happen inside its loop, where entities exist."""
    doc.spans[SEMANTICS] = []
    return doc


class ResolverStage(CorefComponent):
    def read(self, doc: Doc) -> Passage:
        _require_stage(doc, AGREEMENT)
        syntax = Syntax(doc)
        return make_passage(syntax, _with_readings(syntax), reflexives=self.reflexives)

    def _uses_semantics(self, doc: Doc) -> bool:
        return super()._uses_semantics(doc) or SEMANTICS in doc.spans


def stored_markables(doc: Doc) -> list[Markable] | None:
    """The markables that the stages have left on the Doc, or None."""
    return _with_readings(Syntax(doc)) if MARKABLES in doc.spans else None


def _require_stage(doc: Doc, name: str) -> None:
    if name not in doc.spans:
        raise ValueError(f"doc.spans[{name!r}] is missing. Add {name} earlier in the pipeline, or use coref_de alone.")
    if not all(span.is_aligned for span in stored_spans(doc.spans[name])):
        raise ValueError(f"The tokens have changed since {name} ran. Retokenize before it, or after the resolver.")


def _markables(syntax: Syntax) -> list[Markable]:
    require_parse(syntax.doc)
    _require_stage(syntax.doc, MARKABLES)
    choices = []
    for span in syntax.doc.spans[MARKABLES]:
        kind = span.label_ if span.label_ in KINDS else ""  # Noun chunks and entities have labels of their own.
        heads = [span.start + int(place) for place in span.kb_id_.split("+")] if kind and span.kb_id else []
        choices.append(Choice(span.start, span.end, tuple(heads), span.root.i, kind))
    return select_markables(syntax, choices)


def _with_readings(syntax: Syntax) -> list[Markable]:
    markables = _markables(syntax)
    set_readings(markables, syntax)
    spans = syntax.doc.spans.get(AGREEMENT, ())
    stored: dict[tuple[int, int], list[Span]] = {}
    for span in spans:
        stored.setdefault((span.start, span.end), []).append(span)
    for markable in markables:
        if waiting := stored.get((markable.start, markable.end)):
            span = waiting.pop(0)
            markable.readings = parse_readings(span.label_)
            markable.allowed = markable.readings | parse_readings(span.kb_id_ or span.label_)
    return markables
