"""What a parse says about a mention: its heads, its kind and its part of speech."""

from functools import cached_property
from typing import NamedTuple

from spacy_coref_de.chains.records import Offsets
from spacy_coref_de.corpora.document import Document, Mention, Word
from spacy_coref_de.corpora.tokens import TokenIndex, tokens_of
from spacy_coref_de.german.pronouns import PERSONAL_PRONOUNS, POSSESSIVE_PRONOUNS, REFLEXIVE_PRONOUNS
from spacy_coref_de.german.syntax import NOUN_TAGS
from spacy_coref_de.resolution.readings import THIRD_PERSON

KINDS = NOMINAL, THIRD, SPEAKER, RELATIVE, REFLEXIVE, OTHER = (
    "nominal",
    "third",
    "speaker",
    "relative",
    "reflexive",
    "other",
)
GROUP_TAG = "GROUP"

_PRONOUN_TAGS = frozenset(("PPER", "PPOSAT", "PPOSS", "PRELS", "PRELAT", "PDS", "PIS", "PRF"))
_OTHER_TAGS = _PRONOUN_TAGS | {"PROAV", "PAV", "PROP", "ADV", "ART", "PDAT", "PWS", "PWAV"}
_EDGE_TAGS = frozenset(("APPR", "APPRART", "ART"))
# TIGER's labels, then those of Universal Dependencies and TüBa-D/Z.
_SAME_NAME = frozenset(("pnc", "nk", "app", "flat", "flat:name", "appos", "APP"))
_COORDINATION = frozenset(("cj", "cd", "conj", "CJ", "KON"))


class Description(NamedTuple):
    kind: str
    pos: str
    lemma: str
    entity: str


class Parse:
    """A Document's tokens with whatever tags and dependencies it has. Tokens are given by position."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.tokens = tokens_of(document)
        self.words = document.words or [Word()] * len(self.tokens)
        self.covering = TokenIndex(self.tokens).covering
        self._tops: dict[int, int] = {}

    def form(self, token: int) -> str:
        return self.document.text[slice(*self.tokens[token])]

    def _parent(self, token: int) -> int | None:
        head = self.words[token].head
        return None if head == token else head

    def _is_noun(self, token: int) -> bool:
        return self.words[token].tag in NOUN_TAGS or self.words[token].pos in ("NOUN", "PROPN")

    def _is_nominal(self, token: int) -> bool:
        return self._is_noun(token) or self.words[token].tag in _PRONOUN_TAGS or self.words[token].pos == "PRON"

    def heads_of(self, mention: Mention) -> list[int]:
        """The given heads or, without any, that of the span."""
        stretches = map(self.covering, mention.heads or [mention.extent])
        return [self._head_in(stretch) for stretch in stretches if stretch]

    def _head_in(self, stretch: range) -> int:
        """The highest noun or pronoun, else the highest word."""

        def rank(token: int) -> tuple[bool, int, bool, bool]:
            depth, above = 0, self._parent(token)
            for _ in stretch:  # Bounded, since a corpus's heads may run in a circle.
                if above is None or above not in stretch:
                    break
                depth, above = depth + self._is_nominal(above), self._parent(above)
            is_word = any(map(str.isalnum, self.form(token)))
            return not is_word, depth, not self._is_noun(token), self._parent(token) in stretch

        if len(stretch) == 1:
            return stretch[0]
        return min(list(filter(self._is_nominal, stretch)) or stretch, key=rank)

    def top_of(self, token: int) -> int:
        """The highest word of the name or apposition that a token is part of."""
        path = []
        while token not in self._tops:
            self._tops[token] = token
            path.append(token)
            parent = self._parent(token)
            if parent is not None and self.words[token].dep in _SAME_NAME and all(map(self._is_noun, (token, parent))):
                token = parent
        top = self._tops[token]
        self._tops.update(dict.fromkeys(path, top))
        return top

    def members(self, heads: list[int], extent: Offsets) -> tuple[int, ...]:
        """The top of each head and, for a single head, of what is coordinated with it inside the extent."""
        tops = {self.top_of(head) for head in heads}
        if len(heads) == 1:
            reached = set(tops)
            for token in self.covering(extent):
                parent = self._parent(token)
                if parent is not None and self.words[token].dep in _COORDINATION and self.top_of(parent) in reached:
                    reached.add(token)
            tops.update(filter(self._is_nominal, reached))
        return tuple(sorted(tops))

    def core(self, extent: Offsets) -> tuple[int, ...]:
        """The first and last token, leaving aside the articles, prepositions and marks on which corpora disagree."""
        inside = self.covering(extent)
        kept = [i for i in inside if self.words[i].tag not in _EDGE_TAGS and any(map(str.isalnum, self.form(i)))]
        return (kept[0], kept[-1]) if kept else ()

    def describe(self, heads: list[int], is_group: bool) -> Description:
        head = heads[0]
        word, form = self.words[head], self.form(head).lower()
        if is_group:
            return Description(NOMINAL, GROUP_TAG if word.tag or word.pos else "", "", "")
        kind, tag, lemma = self._kind(head), word.tag or word.pos, (word.lemma or form).lower()
        if kind == THIRD and tag:
            # The form is surer than a tagger, except for "ihr". The lemmas are those of the thesis.
            is_personal = form in PERSONAL_PRONOUNS and (form != "ihr" or tag not in ("PPOSAT", "DET"))
            tag = "PPER" if is_personal else "PPOSAT"
            owner = "sein" if form.startswith("sein") else "ihr"
            lemma = ("er" if form in ("er", "ihn", "ihm") else "sie") if is_personal else owner
        entity = word.entity or self.words[self.top_of(head)].entity
        return Description(kind, tag, lemma, entity.partition("-")[2])

    def _kind(self, token: int) -> str:
        form, word = self.form(token).lower(), self.words[token]
        if form in REFLEXIVE_PRONOUNS:
            return REFLEXIVE
        if word.tag in ("PRELS", "PRELAT") or (not word.tag and "Rel" in word.morph):
            return RELATIVE
        readings = PERSONAL_PRONOUNS.get(form) or POSSESSIVE_PRONOUNS.get(form)
        if form == "es":
            return OTHER
        if readings and not self._is_nominalised(token):
            return THIRD if readings & THIRD_PERSON and not self._is_polite(token) else SPEAKER
        return OTHER if word.tag in _OTHER_TAGS or (not word.tag and word.pos in ("PRON", "DET", "ADV")) else NOMINAL

    def _is_nominalised(self, token: int) -> bool:
        """*das Ich*, *die Seine*"""
        return self._is_noun(token) and token > 0 and self.words[token - 1].tag in ("ART", "APPRART")

    def _is_polite(self, token: int) -> bool:
        """A capital *Sie* or *Ihr* where nothing else explains the capital."""
        if not token or not self.form(token).startswith(("Sie", "Ih")) or token in self._sentence_starts:
            return False
        before = self.document.text[self.tokens[token - 1][0] : self.tokens[token][0]]
        return "\n" not in before and before.rstrip()[-1:].isalpha()

    @cached_property
    def _sentence_starts(self) -> set[int]:
        return {self.covering(sentence).start for sentence in self.document.sentences}
