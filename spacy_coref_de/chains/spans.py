"""Reading a span group whose Doc may have been retokenized."""

import struct
from typing import NamedTuple

import srsly
from spacy.tokens import SpanGroup

_SPAN = struct.Struct(">QQQllll")  # As spaCy writes it into every DocBin.


class StoredSpan(NamedTuple):
    label: str
    kb_id: str
    start_char: int
    end_char: int
    is_aligned: bool  # Whether its token indexes still fit its characters.


def stored_spans(group: SpanGroup) -> list[StoredSpan]:
    """Iterating over the group itself would fail on a span that lies past the last token after a merge."""
    strings, doc = group.doc.vocab.strings, group.doc
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).T
    edges = [*starts.tolist(), -1], (starts + lengths).tolist()
    spans = []
    for packed in srsly.msgpack_loads(group.to_bytes())["spans"]:  # type: ignore[call-overload, index]
        _, kb_id, label, start, end, start_char, end_char = _SPAN.unpack(packed)
        is_aligned = 0 < end <= len(doc) and (edges[0][start], edges[1][end - 1]) == (start_char, end_char)
        spans.append(StoredSpan(strings[label], strings[kb_id], start_char, end_char, is_aligned))
    return spans
