"""Parsing clean text, with a sentence boundary at every paragraph's end."""

import re

from spacy.language import Language
from spacy.tokens import Doc

from spacy_coref_de.pipeline.component import CorefComponent
from spacy_coref_de.texts.lines import PARAGRAPH_BREAK


class Parser:
    """The part of a pipeline that comes before its coreference component, and that component."""

    def __init__(self, nlp: Language) -> None:
        for position, (_, component) in enumerate(nlp.pipeline):
            if isinstance(component, CorefComponent):
                self.nlp, self.component, self._skipped = nlp, component, nlp.pipe_names[position:]
                return
        raise ValueError('This pipeline has no coreference component. Call nlp.add_pipe("coref_de") first.')

    def parse(self, pieces: list[str]) -> list[Doc]:
        docs = [self.nlp.make_doc(piece) for piece in pieces]
        for doc, piece in zip(docs, pieces, strict=True):
            _mark_paragraphs(doc, piece)
        return list(self.nlp.pipe(docs, batch_size=len(docs), disable=self._skipped))


def _mark_paragraphs(doc: Doc, text: str) -> None:
    """A break is a token, which stays with the sentence before it."""
    for match in re.finditer(PARAGRAPH_BREAK, text):
        if (gap := doc.char_span(*match.span())) is not None and gap.start > 0:
            doc[gap.start].is_sent_start = False
            if gap.end < len(doc):
                doc[gap.end].is_sent_start = True
