"""A TIGER parse as plain lists, with its clauses and grammatical roles."""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, IDX, LEMMA, MORPH, ORTH, SENT_START, TAG
from spacy.tokens import Doc

from spacy_coref_de.german.lexicon import lexicon, normalize
from spacy_coref_de.resolution.markable import (
    DATIVE,
    DETERMINER,
    FRAGMENT,
    GENITIVE,
    OBJECT,
    OTHER,
    PREDICATE,
    PREPOSITIONAL,
    SUBJECT,
)

NOUN_TAGS = frozenset(("NN", "NE", "FM", "NNE"))
PREPOSITION_TAGS = frozenset(("APPR", "APPRART", "APPO"))
FINITE_TAGS = frozenset(("VVFIN", "VAFIN", "VMFIN", "VVIMP", "VAIMP"))
VERB_TAGS = FINITE_TAGS | {"VVINF", "VVIZU", "VVPP", "VAINF", "VAPP", "VMINF", "VMPP"}
PUNCTUATION_TAGS = frozenset(("$.", "$,", "$(", "_SP"))
COORDINATING = frozenset(("cj", "cd"))
CONNECTORS = frozenset(("aber", "denn", "doch", "jedoch", "sondern", "deshalb", "daher", "trotzdem", "dennoch", "also"))

_ROLES = {
    "sb": SUBJECT,
    "ep": SUBJECT,
    "ph": SUBJECT,
    "sp": SUBJECT,
    "oa": OBJECT,
    "oa2": OBJECT,
    "og": OBJECT,
    "da": DATIVE,
    "ag": GENITIVE,
    "pd": PREDICATE,
    "ROOT": FRAGMENT,
}
_CLAUSE_TYPES = {
    "ROOT": "main",
    "rc": "relative",
    "oc": "complement",
    "sb": "complement",
    "re": "complement",
    "pd": "complement",
    "mo": "adverbial",
    "cc": "adverbial",
}
_UNFINISHED_TAGS = frozenset(("ART", "APPR", "APPRART", "ADJA", "PPOSAT", "PDAT", "KON", "KOUS", "PRELS", "$,"))
_INSIDE_ENTITY = 1


@dataclass(slots=True, eq=False)
class Clause:
    """A main verb with its auxiliaries. Tokens are given by index; -1 means none."""

    top: int  # The highest verb, which is the finite one if there is one.
    main: int
    verb: str  # The main verb's lemma, with its separable prefix.
    type: str
    passive: bool
    connector: str
    subject: int  # Infinitives and coordinated clauses without one take their parent's.
    dependents: list[int]  # Of all its verbs.
    parent: "Clause | None"
    attachment: int  # The token that it depends on.


NO_CLAUSE = Clause(-1, -1, "", "none", False, "", -1, [], None, -1)


class Syntax:
    """Token attributes as lists, which are many times faster to read than `Token` objects."""

    def __init__(self, doc: Doc) -> None:
        columns = doc.to_array([ORTH, LEMMA, TAG, DEP, MORPH, ENT_TYPE, HEAD, SENT_START, ENT_IOB, IDX]).T
        hashes, places = np.unique(columns[:6].ravel(), return_inverse=True)
        strings = np.array(list(map(doc.vocab.strings.__getitem__, hashes.tolist())), dtype=object)
        texts, lemmas, tags, deps, morphs, entity_classes = strings[places].reshape(6, len(doc)).tolist()
        self.doc = doc
        self.texts: list[str] = texts
        self.words = [text.lower() for text in self.texts]
        # A pipeline may have no lemmatizer, and the trained one can cut a short word down to nothing.
        self.lemmas: list[str] = [lemma or text for lemma, text in zip(lemmas, texts, strict=True)]
        self.tags: list[str] = tags
        self.deps: list[str] = deps
        self.morphs: list[str] = morphs
        self.entity_classes: list[str] = entity_classes
        self.continues_entity: list[bool] = [*(columns[8] == _INSIDE_ENTITY).tolist(), False]
        self.offsets: list[int] = columns[9].tolist()
        self.heads: list[int] = (columns[6].astype(np.int64) + np.arange(len(doc))).tolist()
        self.breaks = [False] * len(doc)
        starts = columns[7] == 1
        for token in [token for token, text in enumerate(texts) if "\n" in text and self._ends_paragraph(token)]:
            self.breaks[token], starts[token], starts[token + 1 : token + 2] = True, False, True
        paragraphs = np.cumsum(self.breaks, dtype=np.int64)
        self.paragraphs: list[int] = paragraphs.tolist()
        self.sentences: list[int] = np.maximum(np.cumsum(starts) - 1, 0).tolist()
        self._cut_between_paragraphs(np.flatnonzero(paragraphs != paragraphs[self.heads]).tolist())
        self._cut_owners_from_names(np.flatnonzero(columns[8] == _INSIDE_ENTITY).tolist())
        self.children: list[list[int]] = [[] for _ in self.texts]
        for token, head in enumerate(self.heads):
            if head != token:
                self.children[head].append(token)
        self.clauses = self._find_clauses()

    def __len__(self) -> int:
        return len(self.texts)

    def end_of(self, token: int) -> int:
        """The offset just past the token's last character."""
        return self.offsets[token] + len(self.texts[token])

    def touches_next(self, token: int) -> bool:
        """Whether another token follows with no white space between."""
        return (
            token + 1 < len(self.texts)
            and self.end_of(token) == self.offsets[token + 1]
            and not (self.texts[token].isspace() or self.texts[token + 1].isspace())
        )

    def first_conjunct(self, token: int) -> int:
        """The token that a coordination hangs from, and so has its role."""
        for _ in range(40):  # Bounded, so that an endless enumeration takes linear time.
            if self.deps[token] not in COORDINATING or self.tags[self.heads[token]] in VERB_TAGS:
                break
            token = self.heads[token]
        return token

    def role(self, token: int) -> str:
        if self.tags[token] == "PPOSAT":
            return DETERMINER
        token = self.first_conjunct(token)
        if self.tags[self.heads[token]] in PREPOSITION_TAGS or self.tags[self.heads[token]] == "KOKOM":
            return PREPOSITIONAL
        return _ROLES.get(self.deps[token], OTHER)

    def _ends_paragraph(self, line_break: int) -> bool:
        """A single line break may only wrap a line."""
        if self.texts[line_break].count("\n") > 1 or not 0 < line_break < len(self.texts) - 1:
            return True
        return not (self.texts[line_break + 1].islower() or self.tags[line_break - 1] in _UNFINISHED_TAGS)

    def _cut_between_paragraphs(self, crossing: list[int]) -> None:
        """The parser often takes a headline for part of the next sentence. What hung from it takes its place."""
        heads, deps, paragraphs = self.heads, self.deps, self.paragraphs
        for token in crossing:
            top = heads[token]
            for _ in range(3):
                if paragraphs[heads[top]] != paragraphs[token]:
                    top = heads[top]
            if paragraphs[heads[top]] == paragraphs[token] and not self.breaks[token]:
                heads[token], deps[token] = heads[top], deps[top]
            else:
                heads[token], deps[token] = token, "ROOT"

    def _cut_owners_from_names(self, continuing: list[int]) -> None:
        """Entity recognition often takes Annas Haus for one name, and so may the parser."""
        nouns, first_names, _ = lexicon()
        for token in continuing:
            owner, word = token - 1, self.words[token - 1]
            if self.heads[owner] != token or not word.endswith("s") or word in first_names:
                continue
            if self.deps[owner] == "ag" or (word[:-1] in first_names and normalize(self.words[token]) in nouns):
                self.deps[owner], self.continues_entity[token] = "ag", False
                if normalize(self.words[token]) in nouns:
                    self.tags[token], self.entity_classes[token] = "NN", ""

    def _find_clauses(self) -> list[Clause]:
        """Each token's clause, from the roots downwards."""
        tags, children = self.tags, self.children
        clauses = [NO_CLAUSE] * len(tags)
        pending = [token for token, head in enumerate(self.heads) if token == head]
        for token in pending:
            clause = clauses[self.heads[token]]
            if tags[token] in VERB_TAGS and not self._continues_verb(token):
                clause = self._read_clause(token, clause)
            clauses[token] = clause
            pending += children[token]
        return clauses

    def _continues_verb(self, token: int) -> bool:
        head_tag = self.tags[self.heads[token]]
        return (
            self.deps[token] in ("oc", "pd")
            and self.tags[token] not in FINITE_TAGS
            and self.tags[token] in VERB_TAGS
            and head_tag.startswith(("VA", "VM"))
        )

    def _read_clause(self, top: int, parent: Clause) -> Clause:
        tags, deps, words = self.tags, self.deps, self.words
        main, subject, connector, prefix, passive = top, -1, "", "", False
        verbs, dependents = [top], []
        for verb in verbs:
            for child in self.children[verb]:
                dep = deps[child]
                if self._continues_verb(child):
                    verbs.append(child)
                    main = child
                    is_werden = words[verb].startswith(("werd", "wird", "wirst", "wurd", "würd", "word", "ward"))
                    passive = passive or (is_werden and tags[child] == "VVPP")
                    continue
                dependents.append(child)
                if dep == "sb" and subject < 0:
                    subject = child
                elif dep == "svp":
                    prefix = words[child]
                elif dep == "cp" or (not connector and words[child] in CONNECTORS):
                    connector = words[child]
        attachment = self.heads[top]
        is_conjunct = deps[top] == "cj" and parent is not NO_CLAUSE
        if is_conjunct:
            clause_type = parent.type
            connector = connector or (words[attachment] if tags[attachment] == "KON" else "")
        elif tags[top] not in FINITE_TAGS and deps[top] != "ROOT":
            clause_type = "infinitive"
        else:
            clause_type = _CLAUSE_TYPES.get(deps[top], "main")
        if subject < 0 and (is_conjunct or clause_type == "infinitive"):
            subject = parent.subject
        lemma = prefix + self.lemmas[main].lower()
        return Clause(top, main, lemma, clause_type, passive, connector, subject, dependents, parent, attachment)
