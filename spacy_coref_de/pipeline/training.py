"""Labelled examples for `spacy train`."""

import random
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.resolution.markable import NOMINAL_KINDS
from spacy_coref_de.resolution.readings import THIRD_PERSON
from spacy_coref_de.scorers.answers import Answers, find_answers
from spacy_coref_de.scorers.ranker.learning import Lesson
from spacy_coref_de.scorers.ranker.scorer import Ranker

if TYPE_CHECKING:
    from spacy_coref_de.corpora import Document

Labelled = tuple[Passage, Answers]
_STREAMED = -1  # spaCy's value of `max_epochs`.


class ParsedCorpus:
    """A corpus in any format that we read, parsed by each of the pipelines, or by one after the other `in_turn`.

    Learning from several pipelines' mistakes makes a model work with all of them.
    Where the config asks spaCy to stream, each pass shuffles and parses anew, and no parse is kept.
    """

    def __init__(self, path: Path | None, pipelines: Sequence[str], in_turn: bool) -> None:
        self._path, self._pipelines, self._in_turn = path, pipelines, in_turn

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if nlp.config["training"]["max_epochs"] != _STREAMED:
            return iter(self._examples)
        if not self._unparsed:  # spaCy would ask for the next pass for ever.
            raise ValueError(f"{self._path} has no text.")
        return starmap(_parse, random.sample(self._unparsed, len(self._unparsed)))

    @cached_property
    def _examples(self) -> list[Example]:
        return list(starmap(_parse, self._unparsed))

    @cached_property
    def _unparsed(self) -> list[tuple["Document", Language]]:
        from spacy_coref_de.corpora import read_corpus

        if self._path is None:
            raise ValueError("Name the corpora with --paths.train and --paths.dev.")
        documents = [document for document in read_corpus(self._path) if document.text.strip()]
        parsers = {name: spacy.load(name) for name in dict.fromkeys(self._pipelines)}
        return [
            (document, parsers[name])
            for turn, name in enumerate(self._pipelines)
            for document in (documents[turn :: len(self._pipelines)] if self._in_turn else documents)
        ]


def _parse(document: "Document", parser: Language) -> Example:
    from spacy_coref_de.corpora import doc_from_document

    doc = parser(document.text)
    doc.tensor = doc.tensor[:0].copy()  # spaCy would copy it at every step.
    return Example(doc, doc_from_document(parser.vocab, document))


def labelled_passage(example: Example, read: Callable[[Doc], Passage]) -> Labelled:
    from spacy_coref_de.corpora.docs import chain_records, chains_of

    # spaCy's own reader gives an unparsed copy of the reference, which may itself be parsed.
    # A lesson that held the reference itself would never be freed.
    passage = read(example.predicted if example.predicted.has_annotation("DEP") else example.reference.copy())
    return passage, find_answers(passage, chain_records(chains_of(example.reference) or []))


def excerpts(labelled: Labelled, read: Callable[[Doc], Passage], most: int) -> Iterator[Labelled]:
    """A few sentences from the middle of a text, as texts of their own.

    A model that knew only whole articles would take whatever a short text begins with for its topic.
    """
    passage, answers = labelled
    sentences = passage.syntax.sentences
    chain_of = {markable.heads: chain for markable, chain in answers.items()}
    choices = random.Random(len(sentences))
    for _ in range(min(most, len(set(sentences)) // 4)):
        first = choices.randint(2, sentences[-1])
        start, stop = bisect_left(sentences, first), bisect_left(sentences, first + choices.randint(2, 4))
        excerpt = read(passage.syntax.doc[start:stop].as_doc(copy_user_data=False))
        chains = {m: chain_of.get(tuple(head + start for head in m.heads)) for m in excerpt.markables}
        named = {chain for markable, chain in chains.items() if markable.kind in NOMINAL_KINDS} | {None}
        if all(chain in named for markable, chain in chains.items() if markable.readings & THIRD_PERSON):
            yield excerpt, {markable: chain for markable, chain in chains.items() if chain is not None}


class Lessons:
    """Each example's features, kept for as long as its reference lives, so that later epochs need not compute them."""

    def __init__(self) -> None:
        self._lessons: WeakKeyDictionary[Doc, list[Lesson]] = WeakKeyDictionary()

    def of(self, example: Example, ranker: Ranker, read: Callable[[Doc], Passage]) -> list[Lesson]:
        if example.reference not in self._lessons:
            whole = labelled_passage(example, read)
            parts = excerpts(whole, read, ranker.settings.excerpts)
            self._lessons[example.reference] = [ranker.study(*labelled) for labelled in (whole, *parts)]
        return self._lessons[example.reference]

    def __reduce__(self) -> tuple[Any, ...]:
        return Lessons, ()
