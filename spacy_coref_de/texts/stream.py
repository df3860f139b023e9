"""Resolving a chat or a book as it arrives."""

from typing import NamedTuple

from spacy.language import Language

from spacy_coref_de.chains.records import Offsets
from spacy_coref_de.chains.storage import SCORE_DIGITS
from spacy_coref_de.german.passage import Passage
from spacy_coref_de.resolution.markable import NAME, NOMINAL_KINDS, Markable
from spacy_coref_de.texts.cleaning import CleanText
from spacy_coref_de.texts.parsing import Parser
from spacy_coref_de.texts.parties import Parties
from spacy_coref_de.texts.pieces import cut


class StreamMention(NamedTuple):
    """Offsets count the characters of all pieces, put end to end."""

    entity: int
    text: str
    start: int
    end: int
    heads: tuple[Offsets, ...]
    kind: str
    score: float | None  # The probability of its link. None if it opens its entity.


class CorefStream:
    """One text, fed piece by piece. No piece is read twice, and no entity id ever changes."""

    def __init__(self, nlp: Language) -> None:
        self._parser = Parser(nlp)
        self._session = self._parser.component.start(self._parser.parse([""])[0])
        self._parties = Parties(self._session, nlp.vocab)
        self.length = 0
        self.entities: dict[int, list[StreamMention]] = {}

    @property
    def speakers(self) -> dict[str, int]:
        """The entity of each speaker and addressee that was named."""
        return {name: self._entity(markable) for name, markable in self._parties.named.items()}

    def name(self, entity: int) -> str:
        """A speaker's name, or else the words of the entity's first name, noun or mention."""
        for name, known in self.speakers.items():
            if known == entity:
                return name
        return min(self.entities[entity], key=lambda m: (m.kind != NAME, m.kind not in NOMINAL_KINDS)).text

    def feed(self, text: str, speaker: str | None = None, addressee: str | None = None) -> list[StreamMention]:
        """Resolve the next piece, which is one paragraph or more, and return all its mentions in reading order."""
        clean = CleanText(text)
        self._parties.begin_turn(speaker, addressee)
        mentions = []
        for start, piece in cut(clean.text):
            passage = self._parser.component.read(self._parser.parse([piece])[0])
            self._parties.feed(passage)
            markables = passage.markables + passage.reflexives
            mentions += [self._mention(markable, passage, clean, start) for markable in markables]
        mentions.sort(key=lambda mention: (mention.start, -mention.end))
        for mention in mentions:
            self.entities.setdefault(mention.entity, []).append(mention)
        self.length += len(text)
        return mentions

    def _entity(self, markable: Markable) -> int:
        return self._session.discourse.entities[markable.index].id

    def _mention(self, markable: Markable, passage: Passage, clean: CleanText, offset: int) -> StreamMention:
        def locate(first: int, last: int) -> Offsets:
            syntax, origin = passage.syntax, passage.origin.token
            start, end = clean.to_original(
                offset + syntax.offsets[first - origin], offset + syntax.end_of(last - origin)
            )
            return self.length + start, self.length + end

        start, end = locate(markable.start, markable.end - 1)
        link = self._session.discourse.links.get(markable.index)
        return StreamMention(
            self._entity(markable),
            clean.original[start - self.length : end - self.length],
            start,
            end,
            tuple(locate(head, head) for head in markable.heads),
            markable.kind,
            None if link is None else round(link.score, SCORE_DIGITS),
        )
