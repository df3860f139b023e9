"""A parsed piece of text, ready for the resolver."""

from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_coref_de.german.agreement import set_readings
from spacy_coref_de.german.markables import find_markables
from spacy_coref_de.german.speech import attribute_speech
from spacy_coref_de.german.syntax import Syntax
from spacy_coref_de.resolution.markable import REFLEXIVE, Markable


class Origin(NamedTuple):
    """How much of the text came before a passage."""

    token: int = 0
    sentence: int = 0
    paragraph: int = 0
    quote: int = 0


@dataclass(slots=True)
class Passage:
    """`syntax` counts tokens from the passage's start, the markables from `origin.token` before it."""

    syntax: Syntax
    markables: list[Markable]  # In reading order.
    reflexives: list[Markable]  # Each bound to its subject.
    origin: Origin = field(default_factory=Origin)

    def move_to(self, origin: Origin) -> Origin:
        """Place the passage behind earlier ones, and return where the next one begins."""
        self.origin = origin
        quotes = max((markable.quote for markable in self.markables), default=0)
        if origin.token:
            for markable in self.markables + self.reflexives:
                _shift(markable, origin)
        if not len(self.syntax):
            return origin
        return Origin(
            origin.token + len(self.syntax),
            origin.sentence + self.syntax.sentences[-1] + 1,
            origin.paragraph + self.syntax.paragraphs[-1] + (not self.syntax.breaks[-1]),
            origin.quote + quotes,
        )


def _shift(markable: Markable, origin: Origin) -> None:
    markable.start += origin.token
    markable.end += origin.token
    markable.root += origin.token
    markable.heads = tuple(head + origin.token for head in markable.heads)
    markable.sentence += origin.sentence
    markable.paragraph += origin.paragraph
    if markable.clause >= 0:
        markable.clause += origin.token
    if markable.quote:
        markable.quote += origin.quote


def read_passage(doc: Doc, *, reflexives: bool = False) -> Passage:
    syntax = Syntax(doc)
    markables = find_markables(syntax)
    set_readings(markables, syntax)
    return make_passage(syntax, markables, reflexives=reflexives)


def make_passage(syntax: Syntax, markables: list[Markable], *, reflexives: bool) -> Passage:
    """Attribute speech, and bind reflexives to their subjects or leave them out."""
    kept = [markable for markable in markables if markable.kind != REFLEXIVE]
    attribute_speech(kept, syntax)
    bound = []
    if reflexives:
        # A coordination comes after its first member and has the same root, so it takes that member's place.
        subjects = {markable.root: markable for markable in kept if not (markable.members and markable.doubtful)}
        for markable in markables:
            if markable.kind == REFLEXIVE and (subject := subjects.get(syntax.clauses[markable.root].subject)):
                markable.bound_to, markable.is_argument = subject, False
                bound.append(markable)
    return Passage(syntax, kept, bound)
