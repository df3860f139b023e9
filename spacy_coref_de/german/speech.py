"""Direct speech: where it stands, who speaks and who is spoken to."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from spacy_coref_de.german.lexicon import look_up_noun
from spacy_coref_de.german.phrases import QUOTATION_MARKS
from spacy_coref_de.german.syntax import FINITE_TAGS, VERB_TAGS, Syntax
from spacy_coref_de.resolution.markable import (
    DATIVE,
    FRAGMENT,
    GROUP,
    NAME,
    NOUN,
    OBJECT,
    PERSONAL,
    SUBJECT,
    Markable,
)

_SINGLE_MARKS = frozenset("‚‘›‹")
_TAG_REACH = 12  # Tokens between a quote and its speaker.
_LONGEST_LABEL = 4
_OBJECT_FORMS = frozenset(("ihn", "ihm", "ihr", "ihnen", "mir", "mich", "dir", "dich", "uns", "euch", "es"))


class Quote(NamedTuple):
    """The tokens that open and close it. An unclosed quote ends with its paragraph."""

    opening: int
    closing: int


def attribute_speech(markables: list[Markable], syntax: Syntax) -> None:
    """Set `quote`, `speaker` and `addressee` on markables in reading order."""
    positions = [markable.heads[-1] for markable in markables]

    def between(start: int, end: int) -> list[Markable]:
        return markables[bisect_left(positions, start) : bisect_left(positions, end)]

    quotes = list(find_quotes(syntax))
    speaker = addressee = None
    for number, quote in enumerate(quotes):
        previous = quotes[number - 1].closing if number else -1
        following = quotes[number + 1].opening if number + 1 < len(quotes) else len(syntax)
        before = between(max(previous, quote.opening - 4 * _TAG_REACH), quote.opening)
        after = between(quote.closing, min(following, quote.closing + _TAG_REACH))
        if named := _speaker_after(syntax, quote, after) or _speaker_before(syntax, quote, before):
            speaker, addressee = named, _addressee(named, before + after)
        elif previous < 0 or syntax.paragraphs[previous - 1] != syntax.paragraphs[quote.opening]:
            speaker = addressee = None
        for markable in between(quote.opening, quote.closing):
            markable.quote, markable.speaker, markable.addressee = number + 1, speaker, addressee


def speakers_first(markables: list[Markable]) -> list[Markable]:
    """Take a speaker before the speech, as in „Ich komme“, sagte Anna. Then ich finds all that is known of Anna."""
    ordered: dict[Markable, None] = {}
    for markable in markables:
        if markable.speaker is not None:
            ordered[markable.speaker] = None
            if markable.addressee is not None:
                ordered[markable.addressee] = None
        ordered[markable] = None
    return list(ordered)


def find_quotes(syntax: Syntax) -> Iterator[Quote]:
    """Speech in any style of quotation marks, and lines that begin with a speaker's name and a colon."""
    opening, line_start = -1, 0
    for token, text in enumerate([*syntax.texts, "\n"]):
        if token == len(syntax) or syntax.breaks[token]:
            if opening >= 0 and _is_speech(syntax, opening, token):
                yield Quote(opening, token)
            opening, line_start = -1, token + 1
        elif text == ":" and opening < 0 and _is_label(syntax, line_start, token):
            opening = token
        elif text in QUOTATION_MARKS or (text in _SINGLE_MARKS and not _is_double(syntax, opening)):
            # The same mark opens in one country and closes in another, so spacing decides.
            leans_left = token > 0 and syntax.touches_next(token - 1) and syntax.texts[token - 1] not in "(:[–—-"
            leans_right = syntax.touches_next(token) and syntax.texts[token + 1][0].isalnum()
            was_open = opening >= 0 and syntax.texts[opening] != ":"
            if was_open and _is_speech(syntax, opening, token):
                yield Quote(opening, token)
            if not leans_left and (leans_right or not was_open):
                opening = token if opening in (-1, token - 1) or was_open else opening
            elif was_open:
                opening = -1


def _is_double(syntax: Syntax, opening: int) -> bool:
    """Speech within speech counts as part of the outer one."""
    return opening >= 0 and syntax.texts[opening] in QUOTATION_MARKS


def _is_speech(syntax: Syntax, opening: int, closing: int) -> bool:
    """Tell speech from a title or a word in quotation marks."""
    return any(tag in VERB_TAGS or tag in ("PPER", "PPOSAT", "$.") for tag in syntax.tags[opening + 1 : closing])


def _is_label(syntax: Syntax, start: int, colon: int) -> bool:
    if not 0 < colon - start <= _LONGEST_LABEL or VERB_TAGS.intersection(syntax.tags[start:colon]):
        return False
    is_name = syntax.entity_classes[colon - 1] == "PER" or syntax.tags[colon - 1] == "NE"
    return is_name or look_up_noun(syntax.words[colon - 1]).animacy == "person"


def _can_speak(markable: Markable) -> bool:
    return markable.kind in (NAME, NOUN) or (markable.kind == PERSONAL and markable.word not in _OBJECT_FORMS)


def _speaker_after(syntax: Syntax, quote: Quote, after: list[Markable]) -> Markable | None:
    """„…“, sagte Anna."""
    verb = quote.closing + 1
    while verb < min(len(syntax), quote.closing + 3) and syntax.texts[verb] in (",", "–", "—", "-"):
        verb += 1
    if verb >= len(syntax) or syntax.breaks[quote.closing] or not syntax.texts[verb].islower():
        return None
    if syntax.tags[verb] not in FINITE_TAGS and syntax.words[verb] != "so":
        return None
    people = [markable for markable in after if _can_speak(markable) and not markable.preposition]
    subjects = (markable for markable in people if markable.role == SUBJECT and markable.clause == verb)
    return next(subjects, people[0] if people else None)


def _speaker_before(syntax: Syntax, quote: Quote, before: list[Markable]) -> Markable | None:
    """Anna sagte: „…“"""
    colon = quote.opening if syntax.texts[quote.opening] == ":" else quote.opening - 1
    if colon > 0 and syntax.texts[colon].isspace():
        colon -= 1
    if colon < 1 or syntax.texts[colon] != ":":
        return None
    people = [m for m in reversed(before) if _can_speak(m) and m.sentence == syntax.sentences[colon - 1]]
    subjects = [m for m in people if m.role in (SUBJECT, FRAGMENT)]
    main = [m for m in subjects if m.clause_type in ("main", "none")]
    return next(iter(main or subjects or people), None)


def _addressee(speaker: Markable, nearby: list[Markable]) -> Markable | None:
    for markable in nearby:
        if markable.clause != speaker.clause or markable is speaker or markable.kind == GROUP:
            continue
        is_person = markable.animacy == "person" or markable.kind == PERSONAL
        if is_person and (markable.role in (DATIVE, OBJECT) or markable.preposition in ("zu", "an")):
            return markable
    return None
