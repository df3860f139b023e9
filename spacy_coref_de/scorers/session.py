"""One text being resolved, in one passage or many. It keeps no Doc."""

from array import array
from collections import Counter
from itertools import chain
from operator import add

from spacy_coref_de.chains.records import AlternativeRecord, ChainRecord, MentionRecord, Offsets
from spacy_coref_de.chains.storage import SCORE_DIGITS
from spacy_coref_de.german.passage import Origin, Passage
from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.loop import Choose, Discourse, resolve
from spacy_coref_de.resolution.markable import GROUP, NAME, NOUN, Markable
from spacy_coref_de.scorers.protocol import Judge

_SPECIFICITY = {GROUP: 2, NOUN: 1}


def _most_specific(mentions: list[Markable]) -> Markable:
    """The fullest name, or else the first noun. A name that comes late and only once may be a slip of the parser."""
    names = [mention for mention in mentions if mention.kind == NAME]
    if not names:
        return max(mentions, key=lambda mention: _SPECIFICITY.get(mention.kind, 0))
    words, forms = Counter(word for name in names for word in name.names), Counter(name.names for name in names)
    usual = max(words.values(), default=0) / 2
    trusted = [name for place, name in enumerate(names) if place < 3 or forms[name.names] > max(1, len(names) / 50)]
    return max(trusted, key=lambda name: (any(words[word] >= usual for word in name.names), len(name.names)))


class Session:
    def __init__(self, judge: Judge, choose: Choose) -> None:
        self.judge, self.choose = judge, choose
        self.discourse = Discourse()
        self._origin = Origin()
        self._starts, self._ends = array("q"), array("q")

    def feed(self, passage: Passage, offset: int = 0) -> None:
        """Resolve the next passage, which begins `offset` characters into the text."""
        self._origin = passage.move_to(self._origin)
        starts = [start + offset for start in passage.syntax.offsets] if offset else passage.syntax.offsets
        self._starts.extend(starts)
        self._ends.extend(map(add, starts, map(len, passage.syntax.texts)))
        resolve(chain(self.judge.prepare(passage), passage.reflexives), self.discourse, self.judge.rank, self.choose)

    def extent(self, markable: Markable) -> Offsets:
        return self._starts[markable.start], self._ends[markable.end - 1]

    def chains(self) -> list[ChainRecord]:
        """The entities that were mentioned more than once, ordered by first mention."""
        entities = dict.fromkeys(self.discourse.entities[index] for index in self.discourse.links)
        return sorted(map(self.chain, entities), key=lambda record: record.mentions[0].heads)

    def chain(self, entity: Entity) -> ChainRecord:
        mentions = sorted(entity.mentions, key=lambda markable: markable.heads)
        positions = {markable: position for position, markable in enumerate(mentions)}
        return ChainRecord(
            tuple([self._mention(markable, positions) for markable in mentions]), positions[_most_specific(mentions)]
        )

    def _mention(self, markable: Markable, positions: dict[Markable, int]) -> MentionRecord:
        heads = tuple([(self._starts[head], self._ends[head]) for head in markable.heads])
        link = self.discourse.links.get(markable.index)
        if link is None:
            return MentionRecord(*self.extent(markable), heads, markable.kind)
        others = [AlternativeRecord(*self.extent(other), round(p, SCORE_DIGITS)) for other, p in link.alternatives]
        score = round(link.score, SCORE_DIGITS)
        return MentionRecord(
            *self.extent(markable), heads, markable.kind, score, positions[link.antecedent], tuple(others)
        )
