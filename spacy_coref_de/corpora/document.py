"""A labelled text, whatever format it came in. Offsets count characters, end exclusive."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spacy_coref_de.chains.records import Offsets


@dataclass(frozen=True, slots=True)
class Mention:
    """A span, or head words (several for a group), or both."""

    start: int | None = None
    end: int | None = None
    heads: tuple[Offsets, ...] = ()
    extra: dict[str, Any] = field(default_factory=dict, hash=False)

    @property
    def extent(self) -> Offsets:
        """The span or, without one, the stretch from the first head to the last."""
        if self.start is not None and self.end is not None:
            return self.start, self.end
        return min(start for start, _ in self.heads), max(end for _, end in self.heads)


class Word(NamedTuple):
    """What a corpus or a pipeline says about one token. Empty where it says nothing."""

    lemma: str = ""
    pos: str = ""
    tag: str = ""
    morph: str = ""
    head: int | None = None  # An index into the document's tokens. A root is its own head.
    dep: str = ""
    entity: str = ""  # Such as "B-PER".


@dataclass
class Document:
    """A text and its chains.

    `tokens` (never whitespace) and `sentences` are empty when unknown. `words` is empty or parallel to `tokens`.
    `unlabelled` names the kinds of mention that the corpus leaves out, and `extra` holds a record's other fields.
    """

    id: str
    text: str
    chains: list[list[Mention]] = field(default_factory=list)
    tokens: list[Offsets] = field(default_factory=list)
    sentences: list[Offsets] = field(default_factory=list)
    unlabelled: list[str] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    words: list[Word] = field(default_factory=list)
