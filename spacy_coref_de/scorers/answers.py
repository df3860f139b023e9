"""Labelled chains as answers for the resolver."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from spacy_coref_de.chains.records import ChainRecord, MentionRecord
from spacy_coref_de.german.passage import Passage
from spacy_coref_de.german.phrases import find_units
from spacy_coref_de.german.syntax import PREPOSITION_TAGS
from spacy_coref_de.resolution.loop import Candidate, Choose
from spacy_coref_de.resolution.markable import NOMINAL_KINDS, Markable

# The number of the right chain, for each markable that is in one.
Answers = dict[Markable, int]


class _Aligner:
    def __init__(self, passage: Passage) -> None:
        self.syntax = passage.syntax
        by_root = {markable.root: markable for markable in passage.markables if not markable.members}
        self.by_token = {
            token: by_root[root] for root, unit in find_units(self.syntax).items() if root in by_root for token in unit
        }
        self.by_token |= by_root | {markable.head: markable for markable in by_root.values()}
        self.groups: dict[Markable, list[Markable]] = {}
        for group in passage.markables:
            for member in group.members:
                self.groups.setdefault(member, []).append(group)

    def tokens(self, start: int, end: int) -> range:
        offsets = self.syntax.offsets
        return range(max(bisect_right(offsets, start) - 1, 0), bisect_left(offsets, end))

    def highest(self, tokens: range) -> Markable | None:
        """The markable that a phrase, with or without its preposition, stands for."""
        inside = {self.by_token[token]: None for token in tokens if token in self.by_token}
        return min(inside, key=lambda markable: self._depth(markable, tokens), default=None)

    def _depth(self, markable: Markable, tokens: range) -> tuple[int, bool]:
        depth, token = 0, markable.root
        while (head := self.syntax.heads[token]) != token and head in tokens:
            depth, token = depth + (self.syntax.tags[head] not in PREPOSITION_TAGS), head
        return depth, markable.kind not in NOMINAL_KINDS

    def markable(self, mention: MentionRecord) -> Markable | None:
        members = [member for head in mention.heads if (member := self.highest(self.tokens(*head)))]
        if not members:
            return None
        groups = self.groups.get(members[0], ())
        if len(mention.heads) > 1:
            return next((group for group in groups if len(set(members) & set(group.members)) > 1), None)
        tokens = self.tokens(*mention.heads[0])
        covered = (group for group in groups if not group.doubtful and all(head in tokens for head in group.heads))
        return next(covered, members[0])

    def misfit(self, markable: Markable, mention: MentionRecord) -> tuple[bool, int]:
        """Whether the mention lacks the markable's head, and by how many tokens their edges differ."""
        tokens = self.tokens(*mention.heads[0])
        return markable.head not in tokens, abs(tokens.start - markable.start) + abs(tokens.stop - markable.end)


def find_answers(passage: Passage, chains: Sequence[ChainRecord]) -> Answers:
    """Match labelled mentions to markables. A "head" of several tokens is a phrase whose head was not labelled."""
    aligner = _Aligner(passage)
    # Several mentions can claim one markable: the parser may have joined them, or one is the clause around it.
    claims: dict[Markable, list[tuple[tuple[bool, int], int]]] = {}
    for number, chain in enumerate(chains):
        for mention in chain.mentions:
            if markable := aligner.markable(mention):
                claims.setdefault(markable, []).append((aligner.misfit(markable, mention), number))
    return {markable: min(rivals)[1] for markable, rivals in claims.items()}


def choose_by(answers: Answers) -> Choose:
    """Choose the first candidate that is right, as training does."""

    def choose(markable: Markable, candidates: Sequence[Candidate]) -> Candidate | None:
        chain = answers.get(markable, -1)
        return next((candidate for candidate in candidates if answers.get(candidate.antecedent) == chain), None)

    return choose
