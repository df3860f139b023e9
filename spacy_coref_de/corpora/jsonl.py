"""JSON Lines: one document a line, with character offsets."""

import json
import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from spacy_coref_de.chains.records import Offsets
from spacy_coref_de.corpora.document import Document, Mention
from spacy_coref_de.corpora.files import broken, numbered_lines, plain_name

VERSION = 1
# JSON allows these in a string, but many programs take them for line ends.
_LINE_ENDS = "\x85\u2028\u2029"


def read_jsonl(path: Path, texts: Mapping[str, str] | None = None) -> Iterator[Document]:
    """`texts` gives, by id, the text of records that have none."""
    for number, line in numbered_lines(path):
        if not line.strip():
            continue
        try:
            document = document_from_record(parse_json(line), f"{plain_name(path).stem}-{number}", texts)
        except json.JSONDecodeError as error:
            problem = f"expected one JSON object on each line ({error.msg}, column {error.colno})."
            raise broken(path, number, problem) from error
        except (ValueError, RecursionError) as error:
            raise broken(path, number, str(error)) from error
        yield document


def parse_json(line: str) -> Any:
    """Refuses the numbers that Python would write back as Infinity or NaN, which are not JSON."""
    return json.loads(line, parse_float=_finite, parse_constant=_finite)


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"the number {number:.30} is out of range for JSON. Write it as a string or as null.")
    return value


def document_from_record(record: Any, default_id: str, texts: Mapping[str, str] | None = None) -> Document:
    if not isinstance(record, dict):
        raise ValueError("a document must be a JSON object.")
    extra = dict(record)
    if (version := extra.pop("format_version", VERSION)) != VERSION:
        raise ValueError(f"this document is in format {version}. Upgrade spacy-coref-de to read it.")
    name = extra.pop("id", default_id)
    if not isinstance(name, str | int):
        raise ValueError('"id" must be a string or a whole number.')
    text = extra.pop("text", (texts or {}).get(str(name)))
    if not isinstance(text, str):
        raise ValueError(f'document {name} needs a string as its "text".')
    chains = [
        [_mention(mention, text) for mention in _list(chain, "A chain")]
        for chain in _list(extra.pop("chains", []), '"chains"')
    ]
    # In another shape these are fields of the user's own, such as a count of tokens or a list of words.
    tokens, sentences = (
        _segments(extra.pop(key), f'"{key}"', text) if _holds_offsets(extra.get(key)) else []
        for key in ("tokens", "sentences")
    )
    unlabelled = [str(kind) for kind in extra.pop("unlabelled")] if isinstance(extra.get("unlabelled"), list) else []
    return Document(str(name), text, [chain for chain in chains if chain], tokens, sentences, unlabelled, extra)


def _list(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(f"{what} must be a list.")
    return value


def _is_pair(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and type(value[0]) is type(value[1]) is int


def _holds_offsets(value: Any) -> bool:
    return isinstance(value, list) and (not value or any(map(_is_pair, value)))


def _offsets(value: Any, text: str) -> Offsets:
    if not _is_pair(value):
        raise ValueError(f"expected a start and an end as whole numbers, but found {json.dumps(value):.60}.")
    start, end = value
    if not 0 <= start < end <= len(text):
        raise ValueError(f"{start} to {end} is no stretch of the text, which has {len(text)} characters.")
    return start, end


def _segments(pairs: list[Any], what: str, text: str) -> list[Offsets]:
    segments = [_offsets(pair, text) for pair in pairs]
    if any(first[1] > second[0] for first, second in pairwise(segments)):
        raise ValueError(f"{what} must be in order and must not overlap.")
    return [(start, end) for start, end in segments if not text[start:end].isspace()]


def _mention(record: Any, text: str) -> Mention:
    if not isinstance(record, dict) or not (record.get("heads") or "start" in record):
        raise ValueError(f'a mention needs "heads", or "start" and "end", but found {json.dumps(record):.60}.')
    extra = dict(record)
    heads = tuple(_offsets(head, text) for head in _list(extra.pop("heads", []), '"heads"'))
    span = [extra.pop("start", None), extra.pop("end", None)]
    start, end = (None, None) if heads and span == [None, None] else _offsets(span, text)
    mention = Mention(start, end, heads, extra)
    if any(text[start:end].isspace() for start, end in (mention.extent, *heads)):
        raise ValueError(f"the mention {json.dumps(record):.60} points at whitespace. Offsets count characters.")
    return mention


def record_from_document(document: Document) -> dict[str, Any]:
    chains = [[_mention_record(mention) for mention in chain] for chain in document.chains]
    optional = {"tokens": document.tokens, "sentences": document.sentences, "unlabelled": document.unlabelled}
    record: dict[str, Any] = {"id": document.id, "text": document.text, "chains": chains}
    record |= {key: value for key, value in optional.items() if value}
    return record | {key: value for key, value in document.extra.items() if key not in record}


def _mention_record(mention: Mention) -> dict[str, Any]:
    span = {} if mention.start is None else {"start": mention.start, "end": mention.end}
    return span | ({"heads": mention.heads} if mention.heads else {}) | mention.extra


def format_jsonl(document: Document) -> str:
    line = json.dumps(record_from_document(document), ensure_ascii=False)
    for character in _LINE_ENDS:
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line + "\n"
