"""Text as it really comes, turned into the form that the parser and the resolver learned from."""

import re
import unicodedata
from collections.abc import Iterator

from spacy_coref_de.texts.lines import PARAGRAPH_BREAK, mend_lines
from spacy_coref_de.texts.offsets import Change, EditedText

MAX_CHARACTERS = 10_000_000
# spaCy's tokenizer takes quadratic time over a run of symbols, so longer runs get a space.
LONGEST_WORD = 100

_SOFT_HYPHEN = "\xad"
# The zero-width joiner is not among them, as it holds emoji together.
_INVISIBLE = f"{_SOFT_HYPHEN}\u200b\u200c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
_GAP = rf"\s\x00-\x1f\x7f{_INVISIBLE}"
# spaCy's tokenizer leaves single guillemets stuck to their words.
_PLAIN_MARKS = {"\u2010": "-", "\u2011": "-", "›": "‚", "‹": "‘"}
_UNUSUAL = re.compile(
    rf"(?P<gap>(?:\A|(?! [^{_GAP}]))[{_GAP}]+)"
    r"|(?P<decomposed>\w[\u0300-\u036f]{1,30})"
    r"|(?P<ligature>[\ufb00-\ufb06ſ])"
    rf"|[{''.join(_PLAIN_MARKS)}\ud800-\udfff]"
)
_LINE_BREAK = re.compile("\r\r\n|\r\n|[\n\r\v\x85\u2028]")
_ENDLESS_WORD = re.compile(rf"(?<!\S)\S{{{LONGEST_WORD + 1},}}")


class CleanText:
    """`text` has single spaces, whole words, composed letters and a blank line after each paragraph or headline."""

    def __init__(self, original: str) -> None:
        require_text(original)
        self.original = self.text = original
        self._steps: list[EditedText] = []
        for find_changes in (_mend_characters, mend_lines, _break_endless_words):
            self._steps.append(step := EditedText(self.text, find_changes(self.text)))
            self.text = step.text

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        """Where a range of `text` lies in `original`."""
        for step in reversed(self._steps):
            start, end = step.original(start, end)
        return start, end


def require_text(text: str) -> None:
    if not isinstance(text, str):
        raise TypeError(f"Expected a text as str, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"The text has more than {MAX_CHARACTERS:,} characters. Split it into several documents.")


def _mend_characters(text: str) -> Iterator[Change]:
    for match in _UNUSUAL.finditer(text):
        old, (start, end) = match[0], match.span()
        if match.lastgroup == "gap":
            yield start, end, "" if start == 0 or end == len(text) else _plain_gap(old)
        elif match.lastgroup == "decomposed":
            yield start, end, unicodedata.normalize("NFC", old)
        elif match.lastgroup == "ligature":
            yield start, end, unicodedata.normalize("NFKC", old)
        else:
            yield start, end, _PLAIN_MARKS.get(old, "\N{REPLACEMENT CHARACTER}")


def _plain_gap(gap: str) -> str:
    """Nothing, a space, a paragraph break, or a line break that keeps a trace of hyphenation and indentation."""
    lines = _LINE_BREAK.split(gap if "\n" in gap or "\r" in gap else gap.replace("\f", "\n"))
    if len(lines) > 2 or "\N{PARAGRAPH SEPARATOR}" in gap:
        return PARAGRAPH_BREAK
    if len(lines) == 2:
        return "-" * gap.startswith(_SOFT_HYPHEN) + "\n" + " " * bool(lines[1].strip(f"\f{_INVISIBLE}"))
    return " " if gap.strip(_INVISIBLE) else ""


def _break_endless_words(text: str) -> Iterator[Change]:
    for match in _ENDLESS_WORD.finditer(text):
        for place in range(match.start() + LONGEST_WORD, match.end(), LONGEST_WORD):
            yield place, place, " "
