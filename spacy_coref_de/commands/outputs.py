"""What `resolve` writes. Each document gives a part on its own, so that jobs can make parts and a journal keep them."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rich.console import Console

from spacy_coref_de.commands.inputs import Entry
from spacy_coref_de.corpora import Document, Mention, Word, document_formatter, document_from_doc
from spacy_coref_de.output.html import page_end, page_start, render_section
from spacy_coref_de.output.marking import printable
from spacy_coref_de.output.terminal import print_chains
from spacy_coref_de.texts.records import resolved_document, to_utf8
from spacy_coref_de.texts.whole import Result


class Output(NamedTuple):
    format: str
    with_resolved: bool = False
    terminal_width: int | None = None  # None unless the parts go to a terminal.

    def part(self, entry: Entry, result: Result) -> bytes:
        return to_utf8(self._render(entry, result))

    def _render(self, entry: Entry, result: Result) -> str:
        name = str(entry.record["id"])
        heading = name if entry.is_titled else ""
        if self.format == "jsonl":
            return document_formatter("jsonl")(
                resolved_document(entry.record, result, with_resolved=self.with_resolved)
            )
        if self.format == "text":
            text = result.resolved().text
            return printable(text) if self.terminal_width else text
        if self.format == "html":
            return render_section(result.text, result.chains, heading)
        if self.format == "chains":
            console = Console(
                file=(page := io.StringIO()), force_terminal=bool(self.terminal_width), width=self.terminal_width
            )
            print_chains(result.text, result.chains, heading, console)
            return page.getvalue()
        # A row cannot hold a word that a line break divides, so these have the clean text.
        document = document_from_doc(result.doc, name)
        return document_formatter("conll")(document) if self.format == "conll" else _pack(document)

    def whole(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        """The file that the parts make."""
        if self.format == "html":
            yield to_utf8(page_start())
            yield from parts
            yield to_utf8(page_end())
        elif self.format == "conllu":
            formatter = document_formatter("conllu")  # It numbers entities and sentences through the file.
            yield from (to_utf8(formatter(_unpack(part))) for part in parts)
        elif self.format in ("text", "chains"):
            for number, part in enumerate(parts):
                yield b"\n" * bool(number) + part + b"\n" * (not part.endswith(b"\n"))
        else:
            yield from parts


def _pack(document: Document) -> str:
    chains = [[(mention.start, mention.end, mention.heads) for mention in chain] for chain in document.chains]
    return json.dumps([document.id, document.text, chains, document.tokens, document.sentences, document.words])


def _unpack(part: bytes) -> Document:
    name, text, chains, tokens, sentences, words = json.loads(part)
    chains = [[Mention(start, end, tuple(map(tuple, heads))) for start, end, heads in chain] for chain in chains]
    return Document(name, text, chains, tokens, sentences, words=[Word(*word) for word in words])
