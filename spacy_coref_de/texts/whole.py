"""Resolving whole texts of any shape and length, with offsets into the text as it was given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from spacy_coref_de.chains.records import AlternativeRecord, ChainRecord, MentionRecord
from spacy_coref_de.chains.storage import write_chains
from spacy_coref_de.output.resolved import Edit, ResolvedText, apply_edits, resolve_text
from spacy_coref_de.texts.cleaning import CleanText
from spacy_coref_de.texts.parsing import Parser
from spacy_coref_de.texts.pieces import batches, cut


class Result:
    """A text and its chains. `doc` and `resolved` are made on demand."""

    def __init__(self, clean: CleanText, pieces: list[Doc], chains: Sequence[ChainRecord]) -> None:
        self.text = clean.original
        self.clean = clean
        self._pieces, self._clean_chains = pieces, chains

    @cached_property
    def chains(self) -> Sequence[ChainRecord]:
        """With offsets into `text`."""
        if self.clean.text == self.text:
            return self._clean_chains
        return [chain._replace(mentions=tuple(map(self._locate, chain.mentions))) for chain in self._clean_chains]

    @cached_property
    def doc(self) -> Doc:
        """The parse of `clean.text`, with `doc._.coref_chains`."""
        pieces, self._pieces = self._pieces, []
        doc = Doc.from_docs(pieces, ensure_whitespace=False) if len(pieces) > 1 else pieces[0]
        write_chains(doc, self._clean_chains)
        return doc

    def resolved(self, **options: Any) -> ResolvedText:
        """`text` with its pronouns replaced and all else as it was. The options are those of `resolve_text`."""
        edits = resolve_text(self.doc, **options).edits
        edits = tuple(Edit(*self.clean.to_original(start, end), new) for start, end, new in edits)
        return ResolvedText(apply_edits(self.text, edits), edits)

    def _locate(self, mention: MentionRecord) -> MentionRecord:
        original = self.clean.to_original
        start, end = original(mention.start, mention.end)
        return mention._replace(
            start=start,
            end=end,
            heads=tuple(original(*head) for head in mention.heads),
            alternatives=tuple(AlternativeRecord(*original(*place), score) for *place, score in mention.alternatives),
        )


def resolve(nlp: Language, text: str) -> Result:
    """Clean a text and resolve it, also past `nlp.max_length`."""
    return next(resolve_all(nlp, [text]))


def resolve_all(
    nlp: Language, texts: Iterable[str], *, progress: Callable[[int], None] | None = None
) -> Iterator[Result]:
    """Like `resolve` for each text, but parsed in batches. `progress` is told the length of each finished piece."""
    if isinstance(texts, str):
        raise TypeError("resolve_all takes several texts. For one, call resolve.")
    parser = Parser(nlp)
    pieces = (((clean, start, text), len(text)) for clean in map(CleanText, texts) for start, text in cut(clean.text))
    for batch in batches(pieces):
        for (clean, start, text), doc in zip(batch, parser.parse([text for *_, text in batch]), strict=True):
            if start == 0:
                session, docs = parser.component.start(doc), []
            session.feed(parser.component.read(doc), start)
            docs.append(doc)
            if progress:
                progress(len(text))
            if len(text) < len(clean.text):
                # What the networks left on a piece takes far more memory than its parse.
                doc.tensor = np.zeros(0, np.float32)
                doc.user_data.clear()
            if start + len(text) == len(clean.text):
                result = Result(clean, docs, session.chains())
                del session  # Frees most of a novel's memory before its output is made.
                yield result
