"""Telling a wrapped line from the end of a paragraph, headline, list item or chat turn.

A program wraps a line when the next word does not fit. So the breaks that surely fall inside a sentence reveal whether
the text was wrapped and at which width, and that width decides the other breaks.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from spacy_coref_de.german.line_ends import OPEN_ENDED_WORDS, SALUTATION, SENTENCE_OPENERS, rejoin
from spacy_coref_de.texts.offsets import Change

PARAGRAPH_BREAK = "\n\n"
NARROWEST = 30  # Shorter lines of like length are a list rather than wrapped prose.
WIDEST = 250
RAGGEDNESS = 1.3  # How far the lines of a proportional font stray from their usual length.

_CLOSING = "\"'„“”‚‘’»«›‹)]*_"
_SENTENCE_END = re.compile(rf"[.!?…:][{re.escape(_CLOSING)}]*(?: |$)")
_HYPHENATED = re.compile(r"[\w.]-")
_ITEM = re.compile(r"[•◦▪‣●■□►#|>]|[*+] ")
# These also occur inside sentences: a dash, a number or letter, a section sign, a word before a colon.
_POSSIBLE_ITEM = re.compile(
    r"(?P<dash>[-–—] )|(?P<number>\(?(?:\d{1,2}(?:\.\d{1,2})*[.)]|[a-z]\)|[IVX]{1,5}\.) )|(?P<section>§ ?\d)"
    r"|(?P<time>\[?\d\d[.:/]\d\d)|(?P<label>[A-ZÄÖÜ][\w.-]{0,30}(?: [A-ZÄÖÜ][\w.-]{0,30}){0,2}: )"
)


class _Break(NamedTuple):
    """A single line break with the lines on either side."""

    position: int
    above: str
    below: str
    opens_block: bool  # Whether a blank line, or nothing, comes before `above`.
    indents: bool  # Whether `below` is indented and `above` is not.

    @property
    def last_word(self) -> str:
        return self.above.rpartition(" ")[2]

    @property
    def next_word(self) -> str:
        return self.below.partition(" ")[0]

    @property
    def needed_width(self) -> int:
        return len(self.above) + 1 + len(self.next_word)

    @property
    def ends_sentence(self) -> bool:
        return self.above.rstrip(_CLOSING).endswith((".", "!", "?", "…", ":"))

    @property
    def is_hyphenated(self) -> bool:
        return bool(_HYPHENATED.fullmatch(self.above[-2:])) and self.below[0].isalnum()


def mend_lines(text: str) -> Iterator[Change]:
    """Join wrapped lines, and turn every other line break into a paragraph break.

    The text has single spaces, at most two line breaks in a row, and no white space at its ends.
    """
    breaks = list(_single_breaks(text))
    if not breaks:
        return
    # In a chat without capitals, a small letter does not show that a sentence goes on.
    is_cased = not text[0].islower() or text[-1] == "."
    inside = [_is_inside_sentence(each, is_cased) for each in breaks]
    widths = _wrapping_widths(breaks, inside)
    marker, is_first_line = None, True
    for each, is_inside in zip(breaks, inside, strict=True):
        if each.opens_block:
            marker, is_first_line = _marker(each.above), True
        end = each.position + 1 + (text[each.position + 1] == " ")
        is_first_line = not (is_inside or (widths and _is_wrapped(each, marker, is_first_line, *widths)))
        if not is_first_line:
            hyphen = each.is_hyphenated
            yield each.position - hyphen, end, rejoin(each.last_word[:-1], each.next_word) if hyphen else " "
        else:
            marker = _marker(each.below)
            yield each.position, end, PARAGRAPH_BREAK


def _single_breaks(text: str) -> Iterator[_Break]:
    lines, position = text.split("\n"), -1
    for number, (above, below) in enumerate(pairwise(lines)):
        position += len(above) + 1
        if above and below:
            opens_block = number == 0 or not lines[number - 1]
            indents = below[0] == " " and above[0] != " " and not opens_block  # Its indentation is gone.
            yield _Break(position, above.lstrip(), below.lstrip(), opens_block, indents)


def _marker(line: str) -> str | None:
    """The kind of list item or chat turn that the line may begin."""
    match = _POSSIBLE_ITEM.match(line)
    return "bullet" if _ITEM.match(line) else match and match.lastgroup


def _is_layout(each: _Break) -> bool:
    """A Markdown headline or table row, an underline, a bullet."""
    is_rule = any(len(line) > 2 and not line.strip("-=_*~ ") for line in (each.above, each.below))
    return is_rule or each.above.startswith(("# ", "##", "|")) or _marker(each.below) == "bullet"


def _is_inside_sentence(each: _Break, is_cased: bool) -> bool:
    if _is_layout(each):
        return False
    if each.is_hyphenated:
        return True
    if each.last_word in OPEN_ENDED_WORDS:
        # The items of a list may end in und, or follow a preposition.
        return _marker(each.below) in (None, "section", "time") and " " in each.above
    is_closed = each.above.endswith(".") or SALUTATION.fullmatch(each.above)
    return is_cased and each.below[0].islower() and not (is_closed or _marker(each.below) or "/" in each.next_word)


def _opens_sentence(each: _Break) -> bool:
    """Whether the line below begins as only a sentence does, although none has ended above it."""
    return each.next_word.strip(f"{_CLOSING},") in SENTENCE_OPENERS and not each.ends_sentence


def _wrapping_widths(breaks: Sequence[_Break], inside: Sequence[bool]) -> tuple[int, int] | None:
    """The least and greatest width at which the text was wrapped, equal for a fixed width. None if it was not."""
    wrapped = [each for each, is_inside in zip(breaks, inside, strict=True) if is_inside]
    if not wrapped:
        longest = max(len(line) for each in breaks for line in (each.above, each.below))
        wrapped = [each for each in breaks if each.needed_width > longest >= NARROWEST and _may_be_prose(each)]
    if not wrapped:
        return None
    limit = RAGGEDNESS * median_high(each.needed_width for each in wrapped)
    lengths = [len(line) for each in breaks for line in (each.above, each.below) if " " in line]
    if limit > RAGGEDNESS * WIDEST or sum(length for length in lengths if length > limit) * 2 > sum(lengths):
        return None  # A paragraph a line, with a stray break.
    widest = max((length for length in lengths if length <= limit), default=0)
    needed = sorted(each.needed_width for each in wrapped)
    return min(widest, needed[len(needed) // 20] - 1), widest


def _may_be_prose(each: _Break) -> bool:
    is_item = _is_layout(each) or _marker(each.below) == "label" or _marker(each.above)
    return not (is_item or each.ends_sentence or _opens_sentence(each)) and bool(_SENTENCE_END.search(each.below))


def _is_wrapped(each: _Break, marker: str | None, is_first_line: bool, narrowest: int, widest: int) -> bool:
    """Decide a break in wrapped text. `marker` is that of the paragraph's first line."""
    if _is_layout(each) or (len(each.above) > RAGGEDNESS * widest and " " in each.above):
        return False
    following = _marker(each.below)
    if following == "label" and not each.ends_sentence:
        return each.needed_width > narrowest
    if following and (following == marker or each.above.endswith(":")):
        return each.last_word in OPEN_ENDED_WORDS and each.last_word not in ("und", "oder", "sowie")
    if each.ends_sentence:
        return each.needed_width > narrowest and not (each.indents and not marker)
    if each.position == len(each.above) and _opens_sentence(each) and _may_be_headline(each.above):
        return False
    # Only a headline ends without punctuation, so any other line need not be quite full.
    is_lenient = not following and (narrowest < widest or not is_first_line)
    return each.needed_width * (RAGGEDNESS if is_lenient else 1) > narrowest


def _may_be_headline(line: str) -> bool:
    return ". " not in line and not line.endswith(",")
