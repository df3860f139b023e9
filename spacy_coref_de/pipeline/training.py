"""Labelled examples for `spacy train`."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_coref_de.chains.records import ChainRecord, MentionRecord
from spacy_coref_de.german.passage import Passage
from spacy_coref_de.scorers.answers import Answers, find_answers
from spacy_coref_de.scorers.ranker.scorer import Lesson, Ranker

Labelled = tuple[Passage, Answers]


class ParsedCorpus:
    """A corpus in any format that we read, once for each pipeline that parses it.

    Learning from several pipelines' mistakes makes a model work with all of them.
    """

    def __init__(self, path: Path | None, pipelines: Sequence[str]) -> None:
        self._path, self._pipelines = path, pipelines

    def __call__(self, nlp: Language) -> Iterator[Example]:
        return iter(self._examples)

    @cached_property
    def _examples(self) -> list[Example]:
        from spacy_coref_de.corpora import doc_from_document, read_corpus

        if self._path is None:
            raise ValueError("Name the corpora with --paths.train and --paths.dev.")
        documents = [document for document in read_corpus(self._path) if document.text.strip()]
        examples = []
        for name in self._pipelines:
            parser = spacy.load(name)
            for document, doc in zip(documents, parser.pipe((d.text for d in documents), batch_size=4), strict=True):
                doc.tensor = doc.tensor[:0].copy()  # spaCy would copy it at every step.
                examples.append(Example(doc, doc_from_document(parser.vocab, document)))
        return examples


def labelled_passage(example: Example, read: Callable[[Doc], Passage]) -> Labelled:
    from spacy_coref_de.corpora.docs import chains_of

    # spaCy's own reader gives an unparsed copy of the reference, which may itself be parsed.
    passage = read(example.predicted if example.predicted.has_annotation("DEP") else example.reference)
    chains = [
        ChainRecord(tuple(MentionRecord(*mention.extent, mention.heads or (mention.extent,)) for mention in chain))
        for chain in chains_of(example.reference) or ()
    ]
    return passage, find_answers(passage, chains)


class Lessons:
    """Each example's features, kept for as long as its reference lives, so that later epochs need not compute them."""

    def __init__(self) -> None:
        self._lessons: WeakKeyDictionary[Doc, Lesson] = WeakKeyDictionary()

    def of(self, example: Example, ranker: Ranker, read: Callable[[Doc], Passage]) -> Lesson:
        if example.reference not in self._lessons:
            self._lessons[example.reference] = ranker.study(*labelled_passage(example, read))
        return self._lessons[example.reference]

    def __reduce__(self) -> tuple[Any, ...]:
        return Lessons, ()
