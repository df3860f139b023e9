"""A Document as rows of tokens with brackets, which both CoNLL writers need."""

import re
import warnings
from collections import defaultdict
from typing import NamedTuple

from spacy_coref_de.corpora.document import Document, Word
from spacy_coref_de.corpora.tokens import TokenIndex, tokens_of

# For text without sentence boundaries: the end of a token and the gap after it.
_SENTENCE_END = re.compile(r"^[.!?]+\s|\n\s*\n")


class Bracket(NamedTuple):
    """A mention by the positions of its tokens."""

    first: int
    last: int
    chain: int
    heads: tuple[int, ...]


class Layout:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.tokens = tokens_of(document)
        self.words = document.words or [Word()] * len(self.tokens)
        self._index = TokenIndex(self.tokens)
        self.brackets = [bracket for chain in range(len(document.chains)) for bracket in self._brackets(chain)]
        self._starting, self._ending = defaultdict(list), defaultdict(list)
        for bracket in sorted(self.brackets, key=lambda bracket: (bracket.first, -bracket.last)):
            self._starting[bracket.first].append(bracket)
            if bracket.last > bracket.first:
                self._ending[bracket.last].append(bracket)

    def _brackets(self, chain: int) -> list[Bracket]:
        found = set()
        for mention in self.document.chains[chain]:
            heads = [inside[-1] for inside in map(self._index.covering, mention.heads) if inside]
            covered = self._index.covering(mention.extent)
            if edges := [*covered[:1], *covered[-1:], *heads]:
                found.add(Bracket(min(edges), max(edges), chain, tuple(heads)))
        brackets: list[Bracket] = []
        around: list[Bracket] = []
        for bracket in sorted(found, key=lambda bracket: (bracket.first, -bracket.last, bracket.heads)):
            while around and around[-1].last < bracket.first:
                around.pop()
            if around and around[-1].last < bracket.last:
                # Brackets of one chain cannot cross: every reader would pair them the other way.
                bracket = self._shortened(bracket, around[-1].last)
            brackets.append(bracket)
            around.append(bracket)
        return brackets

    def _shortened(self, bracket: Bracket, last: int) -> Bracket:
        warnings.warn(
            f"Document {self.document.id}: two mentions of one chain cross at character {self.tokens[last][0]}. "
            "Brackets cannot express that, so the second now ends with the first.",
            stacklevel=2,
        )
        return bracket._replace(last=last, heads=tuple(head for head in bracket.heads if head <= last))

    def starting_at(self, position: int) -> list[Bracket]:
        """Longest first."""
        return self._starting.get(position, [])

    def ending_at(self, position: int) -> list[Bracket]:
        """Those of several tokens, shortest first."""
        return self._ending.get(position, [])[::-1]

    def form(self, position: int) -> str:
        return self.document.text[slice(*self.tokens[position])]

    def gap_after(self, position: int) -> str:
        stop = self.tokens[position + 1][0] if position + 1 < len(self.tokens) else None
        return self.document.text[self.tokens[position][1] : stop]

    def sentences(self, *, whole_mentions: bool = False) -> list[range]:
        """Ranges of positions. `whole_mentions` joins the sentences that one mention spans."""
        count = len(self.tokens)
        if self.document.sentences:
            starts = {self._index.covering(sentence).start for sentence in self.document.sentences}
        else:
            starts = {i + 1 for i in range(count) if _SENTENCE_END.search(self.form(i) + self.gap_after(i))}
        sentences, start, reach = [], 0, 0
        for position in range(count):
            if position > start and position in starts and not (whole_mentions and position <= reach):
                sentences.append(range(start, position))
                start = position
            reach = max([reach, *(bracket.last for bracket in self.starting_at(position))])
        return [*sentences, range(start, count)] if count else []
