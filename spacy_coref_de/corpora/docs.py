"""Between Documents and spaCy's Docs."""

import json
import re
from dataclasses import replace
from typing import Any

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from spacy_coref_de.chains.records import ChainRecord, MentionRecord, Offsets
from spacy_coref_de.chains.storage import CLUSTER_PREFIX, read_chains, span_at, write_chains
from spacy_coref_de.corpora.document import Document, Mention, Word
from spacy_coref_de.corpora.tokens import TokenIndex, tokens_of

# In `doc.user_data`, as JSON: what a Document has and a Doc has no place for.
DETAILS = "coref_de_document"
_CLUSTER = re.compile(rf"{CLUSTER_PREFIX}(\d+)")


def chain_records(chains: list[list[Mention]]) -> list[ChainRecord]:
    """A mention without heads gets its span as its head."""
    records = [sorted(MentionRecord(*m.extent, m.heads or (m.extent,)) for m in chain) for chain in chains]
    return [ChainRecord(tuple(chain)) for chain in sorted(records) if chain]


def annotate(doc: Doc, document: Document) -> Doc:
    """Write a Document's chains, id and `unlabelled` onto a Doc of the same text, and return that Doc."""
    if doc.text != document.text:
        raise ValueError(f"The Doc's text differs from that of document {document.id}.")
    write_chains(doc, chain_records(document.chains))
    doc.user_data[DETAILS] = json.dumps({"id": document.id, "unlabelled": document.unlabelled, "extra": document.extra})
    return doc


def details_of(doc: Doc) -> dict[str, Any]:
    """The `id`, `unlabelled` and `extra` that `annotate` left on a Doc; empty for other Docs."""
    return json.loads(doc.user_data.get(DETAILS, "{}"))


def chains_of(doc: Doc) -> list[list[Mention]] | None:
    """A Doc's chains, ours or `doc.spans["coref_clusters_N"]` of another program. None if it has neither."""
    if (stored := read_chains(doc)) is not None:
        return [[_mention(doc, record) for record in chain.mentions] for chain in stored.chains]
    names = sorted((int(match[1]), name) for name in doc.spans if (match := _CLUSTER.fullmatch(name)))
    chains = [[Mention(span.start_char, span.end_char) for span in doc.spans[name] if len(span)] for _, name in names]
    return [chain for chain in chains if chain] if names else None


def _mention(doc: Doc, record: MentionRecord) -> Mention:
    extent = record.start, record.end
    head_not_given = record.heads == (extent,) and len(span_at(doc, *extent)) > 1
    return Mention(*extent, () if head_not_given else record.heads)


def document_from_doc(doc: Doc, id: str | None = None) -> Document:
    """A Doc's text, chains, tokens and, as far as it has them, sentences, tags and parse.

    Without `id`, the Document has the one that `annotate` left.
    """
    details = details_of(doc)
    kept = [token for token in doc if not token.text.isspace()]
    tokens = [(token.idx, token.idx + len(token)) for token in kept]
    return Document(
        id=details.get("id", "") if id is None else id,
        text=doc.text,
        chains=chains_of(doc) or [],
        tokens=tokens,
        sentences=_sentences(doc, tokens),
        unlabelled=details.get("unlabelled", []),
        extra=details.get("extra", {}),
        words=_words(doc, kept),
    )


def _sentences(doc: Doc, tokens: list[Offsets]) -> list[Offsets]:
    if not tokens or not doc.has_annotation("SENT_START"):
        return []
    index = TokenIndex(tokens)
    ranges = (index.covering((sentence.start_char, sentence.end_char)) for sentence in doc.sents)
    return [(tokens[inside[0]][0], tokens[inside[-1]][1]) for inside in ranges if inside]


def _words(doc: Doc, kept: list[Token]) -> list[Word]:
    if not any(map(doc.has_annotation, ("TAG", "POS", "LEMMA", "DEP"))):
        return []
    positions = {token.i: position for position, token in enumerate(kept)}
    words = []
    for token in kept:
        # The parser sometimes hangs a word on a line break.
        head = next((above for above in token.ancestors if above.i in positions), token)
        words.append(
            Word(
                token.lemma_,
                token.pos_,
                token.tag_,
                str(token.morph),
                positions[head.i] if token.has_dep() else None,
                token.dep_,
                f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type else "",
            )
        )
    return words


def doc_from_document(vocab: Vocab, document: Document) -> Doc:
    """A Doc with the Document's exact text, and its chains, tokens, sentences, tags and parse."""
    document = replace(document, tokens=tokens_of(document))
    text = document.text
    forms: list[str] = []
    spaces: list[bool] = []
    positions, previous_end = [], 0
    for start, end in (*document.tokens, (len(text), len(text))):
        gap = text[previous_end:start]
        if forms and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        for form in filter(None, (gap, text[start:end])):
            forms.append(form)
            spaces.append(False)
        if end > start:
            positions.append(len(forms) - 1)
        previous_end = end
    return annotate(Doc(vocab, forms, spaces, **_columns(document, positions, len(forms))), document)


def _one_root_a_sentence(document: Document) -> list[int]:
    """Each token's head. Treebanks leave punctuation unattached, and spaCy would take each root for a sentence."""
    heads = [i if word.head is None else word.head for i, word in enumerate(document.words)]
    parents = {head for i, head in enumerate(heads) if head != i}
    for sentence in map(TokenIndex(document.tokens).covering, document.sentences):
        roots = sorted((i for i in sentence if heads[i] == i), key=lambda i: i not in parents)
        for root in roots[1:]:
            heads[root] = roots[0]
    return heads


def _columns(document: Document, positions: list[int], length: int) -> dict[str, Any]:
    """Doc's arguments. `positions` says where each token lies among the Doc's, which include whitespace."""
    words = [Word()] * length
    for position, word in zip(positions, document.words, strict=False):
        words[position] = word
    columns: dict[str, list[Any]] = {
        "lemmas": [word.lemma for word in words],
        "pos": [word.pos if word.pos in UNIVERSAL_TAGS else "" for word in words],
        "tags": [word.tag for word in words],
        "morphs": [word.morph for word in words],
    }
    columns = {name: column for name, column in columns.items() if any(column)}
    if any(word.entity for word in words):
        columns["ents"] = [word.entity or "O" for word in words]
    if any(word.dep and word.head is not None for word in words):
        heads = list(range(length))
        for position, head in zip(positions, _one_root_a_sentence(document), strict=True):
            heads[position] = positions[head]
        for i in set(range(length)) - set(positions):
            heads[i] = i - 1 if i else 1
        return columns | {"heads": heads, "deps": [word.dep or "dep" for word in words]}
    if document.sentences and positions:
        index = TokenIndex(document.tokens)
        starts = {positions[inside[0]] for inside in map(index.covering, document.sentences) if inside} - {positions[0]}
        columns["sent_starts"] = [i == 0 or i in starts for i in range(length)]
    return columns
