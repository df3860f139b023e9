"""Chains in `doc.spans`.

Only a span's offsets, label and `kb_id` survive every way of storing and joining Docs. So one span group holds
the chains as a flat sequence of labelled spans, which reads the same when two such sequences are joined.
docs/api.md gives the format.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup, Token

from spacy_coref_de.chains.records import AlternativeRecord, ChainRecord, MentionRecord
from spacy_coref_de.chains.spans import StoredSpan, stored_spans

GROUP = "coref_de"
CLUSTER_PREFIX = "coref_clusters_"
FORMAT = "format"
VERSION = "1"
CHAIN, MAIN, HEAD, ANTECEDENT, ALTERNATIVE = "chain", "main", "head", "antecedent", "alternative"
# Scores are stored as strings. Rounding bounds the number that a vocabulary can collect.
SCORE_DIGITS = 3


class StoredChains:
    """A Doc's chains, with an index of their heads."""

    def __init__(self, chains: Sequence[ChainRecord], group: SpanGroup) -> None:
        self.chains = chains
        self.group = group

    @cached_property
    def _heads(self) -> list[tuple[int, int, int]]:
        return sorted(
            (end, number, position)
            for number, chain in enumerate(self.chains)
            for position, mention in enumerate(chain.mentions)
            for _, end in mention.heads
        )

    def headed_by(self, token: Token) -> list[tuple[int, int]]:
        """The mentions that have a head in this token, each as its chain's number and its position there."""
        first, stop = (bisect_left(self._heads, (end + 1,)) for end in (token.idx, token.idx + len(token)))
        return [(number, position) for _, number, position in self._heads[first:stop]]


# Without it, asking every token for its chains would take quadratic time.
_decoded: "WeakKeyDictionary[Doc, tuple[StoredChains, int]]" = WeakKeyDictionary()


def span_at(doc: Doc, start: int, end: int, label: str = "", kb_id: str = "") -> Span:
    """The tokens that cover a range of characters."""
    span = doc.char_span(start, end, label=label, kb_id=kb_id, alignment_mode="expand")
    if span is None:
        raise ValueError(f"Characters {start} to {end} lie outside the text.")
    return span


def write_chains(doc: Doc, chains: Sequence[ChainRecord]) -> None:
    """Replace the Doc's chains. Scores must be rounded to `SCORE_DIGITS`."""
    for name in [name for name in doc.spans if name.startswith(CLUSTER_PREFIX)]:
        del doc.spans[name]
    sequence = [Span(doc, 0, 1, FORMAT, kb_id=VERSION)] if len(doc) else []
    for number, chain in enumerate(chains, 1):
        spans = [span_at(doc, mention.start, mention.end, mention.kind) for mention in chain.mentions]
        doc.spans[f"{CLUSTER_PREFIX}{number}"] = spans
        sequence.extend(_encode(doc, chain, spans))
    doc.spans[GROUP] = sequence
    _decoded[doc] = StoredChains(chains, doc.spans[GROUP]), len(doc)


def read_chains(doc: Doc) -> StoredChains | None:
    """The Doc's chains, or None if it was never resolved.

    Retokenizing leaves stored spans on the wrong tokens, and `Doc.from_docs` fuses groups that share a name.
    Reading mends both in `doc.spans`.
    """
    group = doc.spans.get(GROUP)
    if group is None:
        return None
    stored, length = _decoded.get(doc, (None, 0))
    if stored is None or stored.group is not group or length != len(doc):
        spans = stored_spans(group)
        chains = _decode(spans)
        if sum(span.label == FORMAT for span in spans) > 1 or not all(span.is_aligned for span in spans):
            write_chains(doc, chains)
        else:
            _decoded[doc] = StoredChains(chains, group), len(doc)
    return _decoded[doc][0]


def _encode(doc: Doc, chain: ChainRecord, spans: list[Span]) -> Iterator[Span]:
    yield Span(doc, spans[0].start, spans[0].end, CHAIN)
    for position, (mention, span) in enumerate(zip(chain.mentions, spans, strict=True)):
        yield span
        if mention.heads != ((mention.start, mention.end),):
            for start, end in mention.heads:
                yield span_at(doc, start, end, HEAD)
        if position == chain.main:
            yield Span(doc, span.start, span.end, MAIN)
        if mention.antecedent is not None:
            antecedent = spans[mention.antecedent]
            yield Span(doc, antecedent.start, antecedent.end, ANTECEDENT, kb_id=_score_text(mention.score))
        for start, end, score in mention.alternatives:
            yield span_at(doc, start, end, ALTERNATIVE, _score_text(score))


def _score_text(score: float | None) -> str:
    return "" if score is None else str(float(score))


def _decode(spans: list[StoredSpan]) -> list[ChainRecord]:
    chains: list[list[list[StoredSpan]]] = []
    for span in spans:
        label = span.label
        if label == FORMAT:
            if span.kb_id != VERSION:
                raise ValueError(
                    f"These chains are stored in format {span.kb_id}. Upgrade spacy-coref-de to read them."
                )
        elif label == CHAIN:
            chains.append([])
        elif label in (MAIN, HEAD, ANTECEDENT, ALTERNATIVE):
            chains[-1][-1].append(span)
        else:
            chains[-1].append([span])
    return [_decode_chain(mentions) for mentions in chains]


def _decode_chain(mentions: list[list[StoredSpan]]) -> ChainRecord:
    positions = {(span.start_char, span.end_char): position for position, (span, *_) in enumerate(mentions)}
    records, main = [], 0
    for position, (span, *details) in enumerate(mentions):
        heads, alternatives, antecedent, score = [], [], None, None
        for detail in details:
            label, offsets = detail.label, (detail.start_char, detail.end_char)
            if label == HEAD:
                heads.append(offsets)
            elif label == MAIN:
                main = position
            elif label == ANTECEDENT:
                antecedent, score = positions[offsets], float(detail.kb_id) if detail.kb_id else None
            else:
                alternatives.append(AlternativeRecord(*offsets, float(detail.kb_id)))
        extent = span.start_char, span.end_char
        records.append(
            MentionRecord(*extent, tuple(heads) or (extent,), span.label, score, antecedent, tuple(alternatives))
        )
    return ChainRecord(tuple(records), main)
