"""A document as a JSON object with `id` and `text`, whose other fields pass through."""

import json
from typing import Any

from spacy_coref_de.corpora.document import Document, Mention
from spacy_coref_de.corpora.jsonl import parse_json
from spacy_coref_de.texts.cleaning import require_text
from spacy_coref_de.texts.whole import Result

Record = dict[str, Any]


def parse_record(line: str) -> Record:
    try:
        record = parse_json(line.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise ValueError(f"Expected one JSON object on each line ({error.msg}, column {error.colno}).") from error
    except RecursionError as error:
        raise ValueError("The record is nested too deeply.") from error
    if not isinstance(record, dict):
        raise ValueError("Expected one JSON object on each line.")
    if not isinstance(record.get("text"), str):
        raise ValueError('The record needs a string as its "text".')
    require_text(record["text"])
    return record


def resolved_document(record: Record, result: Result, *, with_resolved: bool) -> Document:
    """The record with its chains, for `format_jsonl`."""
    chains = [
        [
            Mention(
                mention.start,
                mention.end,
                mention.heads,
                {
                    "kind": mention.kind,
                    "main": at == chain.main,
                    "antecedent": mention.antecedent,
                    "score": mention.score,
                },
            )
            for at, mention in enumerate(chain.mentions)
        ]
        for chain in result.chains
    ]
    fields = record | {"resolved": result.resolved().text} if with_resolved else record
    return Document(record.get("id", ""), result.text, chains, extra=fields)


def to_utf8(text: str) -> bytes:
    """Half a surrogate pair, which JSON can carry and UTF-8 cannot, is written as JSON writes it."""
    return text.encode("utf-8", "backslashreplace")
