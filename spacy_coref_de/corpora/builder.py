"""Building a Document from a format that has tokens but no offsets."""

from collections.abc import Iterable

from spacy_coref_de.corpora.document import Document, Mention, Word

_NO_SPACE_BEFORE = frozenset(",.;:!?)]")
_NO_SPACE_AFTER = frozenset("([„")


class DocumentBuilder:
    def __init__(self, id: str) -> None:
        self.document = Document(id, "")
        self._pieces: list[str] = []
        self._length = 0
        self._sentence_start = 0

    def __len__(self) -> int:
        return len(self.document.tokens)

    def add_token(self, form: str, word: Word | None = None, gap: str | None = None) -> None:
        """`gap` is the whitespace before it. Without one, punctuation is set as in print, which parsers expect."""
        if gap is None:
            previous = self._pieces[-1] if self._pieces else "("
            # "3." would turn into an ordinal.
            attaches = form in _NO_SPACE_BEFORE and not (form == "." and previous[-1] in "0123456789.")
            gap = "" if attaches or previous in _NO_SPACE_AFTER else " "
        start = self._length + len(gap)
        self._length = start + len(form)
        self._pieces += gap, form
        self.document.tokens.append((start, self._length))
        self.document.words.append(word or Word())

    def end_sentence(self) -> None:
        tokens = self.document.tokens
        if self._sentence_start < len(tokens):
            self.document.sentences.append((tokens[self._sentence_start][0], tokens[-1][1]))
        self._sentence_start = len(tokens)

    def mention(self, first: int, last: int, heads: Iterable[int] = ()) -> Mention:
        tokens = self.document.tokens
        return Mention(tokens[first][0], tokens[last][1], tuple(tokens[head] for head in heads))

    def finish(self, chains: Iterable[list[Mention]], trailing: str = "") -> Document:
        self.end_sentence()
        document = self.document
        document.text = "".join(self._pieces) + trailing
        ordered = (sorted(chain, key=lambda mention: mention.extent) for chain in chains if chain)
        document.chains = sorted(ordered, key=lambda chain: chain[0].extent)
        if not any(word != Word() for word in document.words):
            document.words = []
        return document
