"""What the words on either side of a line break say about it."""

import re

from spacy_coref_de.german.vectors import vector_row

# No sentence or headline ends in these. Verb particles (bei, mit, vor) and demonstratives (das, die) could.
OPEN_ENDED_WORDS = frozenset(
    re.findall(
        r"\w+",
        "der die des dem den eine einer einem einen eines seine seiner seinem seinen ihre ihrer ihrem ihren diese "
        "dieser diesem diesen und oder sowie sondern dass daß weil ob als in im ins am ans beim vom von zum zur für "
        "gegen ohne wegen zwischen Herr Herrn",
    )
)
# Capitalised only at the start of a sentence. Sie and Ihr are not among them, as they may be polite.
SENTENCE_OPENERS = frozenset(
    re.findall(
        r"\w+",
        "Der Die Das Den Dem Ein Eine Einen Einem Einer Dieser Diese Dieses Er Es Ich Wir Man Wer Was Wie Wo Warum "
        "Als Wenn Weil Obwohl Nachdem Am An Auf Aus Bei Beim Für Im In Mit Nach Seit Um Unter Vom Von Vor Zum Zur "
        "Auch Aber Doch Noch Nun Schon So Gestern Heute",
    )
)
SALUTATION = re.compile(r"(?:Sehr geehrte|Liebe|Werte|Hallo|Guten |Hi |Moin|Servus)[^!?]{0,70},")
# These follow a hyphen that stands for a shared part: Ein- und Ausgang, von der Agrar- zur Industriegesellschaft.
_AFTER_SHARED_PART = frozenset(("und", "oder", "bzw", "beziehungsweise", "sowie", "bis", "als", "wie", "noch", "zur"))
# Adjectives that are paired by a hyphen: deutsch-französisch, rot-grün.
_PAIRED_ADJECTIVE = re.compile(r"[a-zäöüß]*(?:sch|lich|rot|grün|gelb|blau|schwarz|weiß)")
_FIRST_LETTERS = re.compile(r"[^\W\d_]{0,60}")


def rejoin(above: str, below: str) -> str:
    """What takes the place of a hyphen and line break between two words: nothing, a hyphen, or that and a space."""
    left, right = _letters(above[::-1])[::-1], _letters(below)
    is_word = bool(left and right) and _is_word(left + right)
    if right in _AFTER_SHARED_PART and not is_word:
        return "- "
    if left.isupper() and right.isupper():
        return "" if is_word else "-"
    if not left[-1:].islower() or not right[:1].islower():
        return "-"
    is_pair = _PAIRED_ADJECTIVE.fullmatch(left.lower()) and (left.islower() or _is_adjective(right))
    return "-" if is_pair and not is_word and len(right) > 2 and (_is_word(right) or _is_adjective(right)) else ""


def _letters(text: str) -> str:
    match = _FIRST_LETTERS.match(text)
    return match[0] if match else ""


def _is_word(word: str) -> bool:
    return vector_row(word.lower()) > 0


def _is_adjective(word: str) -> bool:
    return bool(_PAIRED_ADJECTIVE.match(word))
