"""The `coref_de` component."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.training import Example
from thinc.api import Model, Optimizer

from spacy_coref_de.chains.records import ChainRecord
from spacy_coref_de.chains.storage import write_chains
from spacy_coref_de.german.passage import Passage, read_passage
from spacy_coref_de.output.explanation import Explanation, explain
from spacy_coref_de.pipeline.extensions import register_extensions
from spacy_coref_de.pipeline.requirements import require_parse
from spacy_coref_de.pipeline.training import Labelled, Lessons, labelled_passage
from spacy_coref_de.resolution.loop import best_above
from spacy_coref_de.scorers import store
from spacy_coref_de.scorers.protocol import Scorer
from spacy_coref_de.scorers.ranker.scorer import Ranker
from spacy_coref_de.scorers.session import Session

if TYPE_CHECKING:
    from spacy_coref_de.semantics.reranker import Reranker

_OWN_SEMANTICS = "semantics"


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Markables are many, and freed by their reference counts. Searching them for cycles takes a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class CorefComponent:
    """Resolves a parsed German Doc. docs/api.md lists the settings."""

    def __init__(
        self, name: str, *, model: str, threshold: float | None, reflexives: bool, semantics: bool | str | None
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"threshold is a probability from 0 to 1, not {threshold}.")
        register_extensions()
        self.name, self.threshold, self.reflexives, self.semantics = name, threshold, reflexives, semantics
        self._source = model
        # A saved pipeline brings its own weights through `from_disk`, and the folder that it names may be gone.
        self._scorer = store.load_scorer(model) if store.find_model(model) else None
        self._lessons = Lessons()

    @property
    def scorer(self) -> Scorer:
        if self._scorer is None:
            self._scorer = store.load_scorer(self._source)
        return self._scorer

    @scorer.setter
    def scorer(self, scorer: Scorer) -> None:
        self._scorer, self._lessons = scorer, Lessons()

    def __call__(self, doc: Doc) -> Doc:
        with _collector_paused():
            self.set_annotations([doc], self.predict([doc]))
        return doc

    def predict(self, docs: Iterable[Doc]) -> list[list[ChainRecord]]:
        """Each Doc's chains. Docs are resolved one by one, so that none depends on its batch."""
        chains = []
        for doc in docs:
            session = self.start(doc)
            session.feed(self.read(doc))
            chains.append(session.chains())
        return chains

    def set_annotations(self, docs: Iterable[Doc], chains: Iterable[Sequence[ChainRecord]]) -> None:
        for doc, found in zip(docs, chains, strict=True):
            write_chains(doc, found)

    def explain(self, mention: Token | Span) -> Explanation | None:
        """The candidates, filters and scores of the markable at a token or span; None if there is none."""
        doc = mention.doc
        return explain(
            self.start(doc), self.read(doc), mention if isinstance(mention, Span) else doc[mention.i : mention.i + 1]
        )

    def read(self, doc: Doc) -> Passage:
        require_parse(doc)
        return read_passage(doc, reflexives=self.reflexives)

    def start(self, doc: Doc) -> Session:
        """A session for the text that begins with this Doc."""
        scorer = self.scorer
        judge = scorer.start()
        if self._uses_semantics(doc):
            judge = self._reranker().wrap(judge)
        return Session(judge, best_above(scorer.threshold if self.threshold is None else self.threshold))

    def _uses_semantics(self, doc: Doc) -> bool:
        return self.scorer.type == "salience" if self.semantics is None else bool(self.semantics)

    def _reranker(self) -> "Reranker":
        from spacy_coref_de.semantics.reranker import load_reranker

        return load_reranker(self.scorer.type, Path(self.semantics) if isinstance(self.semantics, str) else None)

    # Training

    @property
    def model(self) -> Model | None:
        # spaCy asks for it while it builds a saved pipeline, before `from_disk`: this must not load anything.
        return self._scorer.network.model if isinstance(self._scorer, Ranker) else None

    @property
    def is_trainable(self) -> bool:
        return self.model is not None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        scorer: Callable[[Iterator[Labelled]], Any] | None = None,
    ) -> None:
        """Start from the scorer that `scorer` builds from the examples or, without it, from the present weights."""
        if scorer is not None:
            self.scorer = scorer(labelled_passage(example, self.read) for example in get_examples())

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if isinstance(ranker := self.scorer, Ranker):
            for example in examples:
                for lesson in self._lessons.of(example, ranker, self.read):
                    losses[self.name] += ranker.learn(lesson, drop)
            if sgd:
                self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self.model is not None:
            self.model.finish_update(sgd)

    def use_params(self, params: dict[Any, Any]) -> AbstractContextManager[None]:
        return nullcontext() if self.model is None else self.model.use_params(params)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        from spacy_coref_de.evaluation import score_examples

        return score_examples(examples)

    # Storage

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        store.save_scorer(self.scorer, Path(path))
        if isinstance(self.semantics, str):
            self._reranker().to_disk(Path(path, _OWN_SEMANTICS))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "CorefComponent":
        self.scorer = store.load_scorer(Path(path))
        if isinstance(self.semantics, str) and Path(path, _OWN_SEMANTICS).is_dir():
            self.semantics = str(Path(path, _OWN_SEMANTICS).absolute())
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(store.to_files(self.scorer))

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> "CorefComponent":
        self.scorer = store.from_files(srsly.msgpack_loads(content))  # type: ignore[arg-type]
        return self
