"""Alignments from corpora and from spaCy's Examples."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.training import Example

from spacy_coref_de.chains.storage import GROUP
from spacy_coref_de.corpora.docs import chains_of, details_of, document_from_doc
from spacy_coref_de.corpora.document import Document
from spacy_coref_de.evaluation.alignment import Aligner, Alignment
from spacy_coref_de.evaluation.offsets import chains_on, without_spaces
from spacy_coref_de.evaluation.parsing import DEFAULT_PIPELINE, has_heads, has_tags, has_tree, load_parser, parse


def align_examples(examples: Iterable[Example], *, match: str = "head", singletons: bool = False) -> list[Alignment]:
    """Align by the prediction's parse. An example whose reference was never labelled is passed over."""
    labelled = [(example, chains_of(example.reference)) for example in examples]
    # Other programs leave no trace on a text without chains, so among their Docs such a one counts.
    is_foreign = any(chains and GROUP not in example.reference.spans for example, chains in labelled)
    alignments = []
    for number, (example, chains) in enumerate(labelled):
        if chains is None and not is_foreign:
            continue
        details = details_of(example.reference)
        name, unlabelled = details.get("id", str(number)), details.get("unlabelled", [])
        key = Document(name, example.reference.text, chains or [], unlabelled=unlabelled)
        response = document_from_doc(example.predicted, name)
        parsed = response if has_tree(response) else document_from_doc(example.reference, name)
        key = replace(parsed, chains=chains_on(key, parsed), unlabelled=unlabelled)
        alignments.append(Aligner(key, match=match, singletons=singletons).align(response))
    return alignments


def align_corpora(
    key: Iterable[Document],
    *responses: Iterable[Document],
    match: str = "head",
    singletons: bool = False,
    tagged: bool = True,
    pipeline: Language | str = DEFAULT_PIPELINE,
) -> list[list[Alignment]]:
    """For each response, one Alignment for each document of the key.

    `tagged` asks for parts of speech, which ARCS needs. The pipeline is loaded only if the key lacks something.
    """
    keys = list(key)
    _refuse_repeats(keys, "key")
    if not any(document.chains for document in keys):
        raise ValueError("The key has no chains.")
    systems = [_in_key_order(keys, list(response)) for response in responses]
    alignments: list[list[Alignment]] = [[] for _ in systems]
    for document, *answers in zip(keys, *systems, strict=True):
        parsed = None
        if _needs_parse(document, answers, match, tagged):
            pipeline = load_parser(pipeline) if isinstance(pipeline, str) else pipeline
            parsed = parse(document, pipeline)
        aligner = Aligner(document, parsed, match=match, singletons=singletons)
        for own, answer in zip(alignments, answers, strict=True):
            own.append(aligner.align(answer))
    return alignments


def _needs_parse(key: Document, responses: Sequence[Document], match: str, tagged: bool) -> bool:
    if has_tree(key) and has_tags(key):
        return False
    lacks_heads = match == "strict-head" and not all(map(has_heads, (key, *responses)))
    return match == "head" or lacks_heads or tagged or bool(key.unlabelled)


def _refuse_repeats(documents: list[Document], side: str) -> None:
    for name, count in Counter(document.id for document in documents).most_common(1):
        if count > 1:
            raise ValueError(f"The {side} has {count} documents with the id {name!r}. Ids must be unique.")


def _in_key_order(keys: list[Document], responses: list[Document]) -> list[Document]:
    """Each key's response: the one with its id, else with its text, else an empty one."""
    _refuse_repeats(responses, "response")
    if len(keys) == len(responses) == 1:
        return responses
    unused = {document.id: document for document in responses}
    found = {key.id: unused.pop(key.id) for key in keys if key.id in unused}
    by_text: dict[str, list[str]] = {}
    for name, document in reversed(unused.items()):
        by_text.setdefault(without_spaces(document.text), []).append(name)
    for key in keys:
        if key.id not in found and (names := by_text.get(without_spaces(key.text))):
            found[key.id] = unused.pop(names.pop())
    if not found:
        raise ValueError("No document of the response has the id or the text of a document in the key.")
    if missing := [key.id for key in keys if key.id not in found]:
        message = (
            f"The response lacks {len(missing)} of the key's documents, such as {missing[0]}. They count as unresolved."
        )
        warnings.warn(message, stacklevel=3)
    if unused:
        message = (
            f"The key lacks {len(unused)} of the response's documents, such as {min(unused)}. They are not scored."
        )
        warnings.warn(message, stacklevel=3)
    return [found.get(key.id, Document(key.id, key.text)) for key in keys]
