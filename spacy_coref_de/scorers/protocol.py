"""What the pipeline asks of a scorer."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.resolution.loop import Candidate, Discourse
from spacy_coref_de.resolution.markable import Markable


class Rejection(NamedTuple):
    """An earlier markable that a filter kept from being a candidate."""

    markable: Markable
    filter: str


class Judge(Protocol):
    """A scorer at work on one text, which may arrive in several passages."""

    def prepare(self, passage: Passage) -> Iterable[Markable]:
        """Yield all of `passage.markables` in the order in which to resolve them. Work in batches belongs here."""

    def rank(self, markable: Markable, discourse: Discourse) -> Sequence[Candidate]:
        """The entities that the markable may join, best first, with scores that sum to 1 at most.

        Not called for a markable that has `bound_to`.
        """

    def rejections(self, markable: Markable, discourse: Discourse) -> Sequence[Rejection]:
        """What `rank` has just left out, and why. Called only for explanations."""


class Scorer(Protocol):
    type: str  # Names the code that reads its files.
    threshold: float  # The least score of a link, unless the user sets another.

    def start(self) -> Judge: ...

    def to_files(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        """Settings for model.json, and the contents of its other files by name."""
