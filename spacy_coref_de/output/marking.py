"""What the page and the terminal share: mentions as properly nested brackets, and a summary of each chain."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_coref_de.chains.records import ChainRecord, MentionRecord
from spacy_coref_de.chains.storage import read_chains

# A link below this probability is drawn as unsure, and not used for rewriting.
SURE = 0.5
EXCERPT_LENGTH = 60
FORMS_SHOWN = 6
# Bounds the output where many mentions cross many others.
MAX_PIECES = 4

# A terminal would obey control characters, a browser would drop them, and no encoding can write a lone surrogate.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LINE_BREAK = re.compile("\r\n?")
_CONTROL_PICTURES = 0x2400


class Bracket(NamedTuple):
    """One end of a mention, or of a piece of one that crosses another."""

    opens: bool
    chain: int
    mention: MentionRecord


def stored_records(doc: Doc) -> Sequence[ChainRecord]:
    stored = read_chains(doc)
    if stored is None:
        raise ValueError('This Doc has no chains. Process it with a pipeline that has nlp.add_pipe("coref_de").')
    return stored.chains


def bracketed(text: str, chains: Sequence[ChainRecord]) -> Iterator[str | Bracket]:
    """The text in pieces, with nested brackets between them. A mention that crosses another's end is split there."""
    waiting = [
        (mention.start, -mention.end, number, position, 1)
        for number, chain in enumerate(chains)
        for position, mention in enumerate(chain.mentions)
    ]
    heapq.heapify(waiting)
    unclosed: list[tuple[int, Bracket]] = []
    offset = 0
    while waiting or unclosed:
        if unclosed and (not waiting or unclosed[-1][0] <= waiting[0][0]):
            stop, bracket = unclosed.pop()
        else:
            stop, _, number, position, piece = heapq.heappop(waiting)
            mention = chains[number].mentions[position]
            end = min(mention.end, unclosed[-1][0]) if unclosed else mention.end
            if end < mention.end and piece < MAX_PIECES:
                heapq.heappush(waiting, (end, -mention.end, number, position, piece + 1))
            bracket = Bracket(True, number, mention)
            unclosed.append((end, bracket._replace(opens=False)))
        if stop > offset:
            yield printable(text[offset:stop])
            offset = stop
        yield bracket
    if offset < len(text):
        yield printable(text[offset:])


def printable(text: str) -> str:
    """The text with a visible sign for each control character but tabs and line breaks."""
    return _UNPRINTABLE.sub(_sign, _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _sign(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(_CONTROL_PICTURES + code) if code < 0x20 else "\N{REPLACEMENT CHARACTER}"


def excerpt(text: str, start: int, end: int) -> str:
    """A phrase on one line, shortened if long."""
    words = one_line(text[start : min(end, start + EXCERPT_LENGTH)])
    return f"{words}…" if end - start > EXCERPT_LENGTH else words


def entity_name(text: str, chain: ChainRecord) -> str:
    main = chain.mentions[chain.main]
    return excerpt(text, main.start, main.end)


def other_forms(text: str, chain: ChainRecord) -> str:
    """The commonest wordings of all mentions but the main one, as in 'sie ×3, die Chefin'."""
    counts = Counter(
        excerpt(text, mention.start, mention.end)
        for position, mention in enumerate(chain.mentions)
        if position != chain.main
    )
    forms = [form if count == 1 else f"{form} ×{count}" for form, count in counts.most_common(FORMS_SHOWN)]
    return ", ".join(forms + ["…"] * (len(counts) > FORMS_SHOWN))


def weakest_link(chain: ChainRecord) -> float | None:
    return min((mention.score for mention in chain.mentions if mention.score is not None), default=None)


def is_unsure(mention: MentionRecord) -> bool:
    return mention.score is not None and mention.score < SURE


def counted(number: int, singular: str, plural: str) -> str:
    return f"{number:,} {singular if number == 1 else plural}"
