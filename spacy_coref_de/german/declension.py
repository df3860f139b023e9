"""A noun phrase of the text, made short and definite, in each case."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spacy_coref_de.german import inflection
from spacy_coref_de.german.agreement import tagged_readings
from spacy_coref_de.german.inflection import (
    ACCUSATIVE,
    ARTICLES,
    CASES,
    DATIVE,
    GENITIVE,
    NOMINATIVE,
    STRONG,
    WEAK,
    Forms,
    Noun,
)
from spacy_coref_de.german.phrases import QUOTATION_MARKS, begins_sentence, close_brackets, end_of_word
from spacy_coref_de.german.pronouns import DETERMINERS, FUSED_PREPOSITIONS
from spacy_coref_de.german.syntax import Syntax
from spacy_coref_de.resolution.markable import NAME, Markable
from spacy_coref_de.resolution.readings import FEMININE, MASCULINE, NEUTER, PLURAL, SINGULAR, THIRD_PERSON, narrow

MOST_ADJECTIVES = 2
_EMPTY_ADJECTIVES = frozenset("all derartig eigen einig einzeln geehrt lieb mehrer solch verehrt viel weiter".split())  # noqa: SIM905
_NEUTER_PEOPLE = ("chen", "lein", "kind", "weib", "mädel", "opfer", "mitglied", "oberhaupt")
INTRODUCERS = frozenset(("ART", "PPOSAT", "PDAT", "PIAT", "CARD", "NE"))
# The parser confuses the two objects, so each allows both cases.
_OBJECT_CASES = ACCUSATIVE, DATIVE
_CASES_BY_DEP = dict.fromkeys(("sb", "pd", "ROOT"), (NOMINATIVE,)) | dict.fromkeys(("oa", "da"), _OBJECT_CASES)
_DERIVED_ADJECTIVE = re.compile(r"(isch|sch|lich|al|iv|är|ell|groß|gross|klein|neu|alt|hoh|erst|zweit|frei)er$")


class ShortName(NamedTuple):
    """An empty form is one that German lacks, or that is not known."""

    readings: int  # Of the pronouns that it can stand in for.
    forms: Forms
    before_noun: str = ""  # As an owner: "Peters".

    @property
    def after_noun(self) -> str:
        """As an owner: "des Nachbarn", "von Peter"."""
        if self.forms[GENITIVE] or not self.forms[DATIVE]:
            return self.forms[GENITIVE]
        first, _, rest = self.forms[DATIVE].partition(" ")
        return f"vom {rest}" if first == "dem" else f"von {self.forms[DATIVE]}"


def decline(
    syntax: Syntax, mention: Markable, core: int, end: int, readings: int, owners: Mapping[int, str]
) -> ShortName | None:
    """The noun at `core` is inflected with its adjectives. The words from there to `end` stay as they are."""
    first = core
    while mention.kind == NAME and first > mention.start and syntax.tags[first - 1] == "NE":
        if syntax.deps[first - 1] == "ag":
            break
        first -= 1
    noun = _read_noun(syntax, mention, core, determiner_before(syntax, mention, first), readings)
    if noun is None:
        return None
    if inflection.is_acronym(syntax.texts[core]):
        noun = inflection.guess(syntax.texts[core], noun.reading)
    lead = words_between(syntax, first, core)
    tail = " " * (not syntax.touches_next(core)) + words_between(syntax, core + 1, close_brackets(syntax, core, end))
    adjectives = _adjectives(syntax, mention, first)
    owner = "" if noun.adjectival else owners.get(mention.start) or _named_owner(syntax, mention, first)

    def form(case: int) -> str:
        if not noun.forms[case] or (owner and case == GENITIVE):
            return ""
        opening = _opening(noun.reading, case, adjectives, owner)
        return " ".join(filter(None, [opening, lead, noun.forms[case] + tail.rstrip()]))

    # Das Mädchen … sie; das Männlein … er.
    is_creature = mention.animacy in ("person", "animal") and noun.forms[NOMINATIVE].lower().endswith(_NEUTER_PEOPLE)
    natural = (mention.name_gender or MASCULINE | FEMININE) if noun.reading == NEUTER and is_creature else 0
    return ShortName(noun.reading | natural, tuple(map(form, CASES)))


def with_article(syntax: Syntax, mention: Markable, first: int, name: str, reading: int) -> ShortName:
    """A name that stays as it is, after an inflected article and the adjectives before `first`."""
    adjectives = _adjectives(syntax, mention, first)
    return ShortName(reading, tuple(f"{_opening(reading, case, adjectives)} {name}" for case in CASES))


def determiner_readings(syntax: Syntax, mention: Markable, determiner: str) -> int:
    """What a determiner can mean in the mention's place: the "der" of a subject is masculine."""
    cases = _cases(syntax, mention)
    in_place = sum(reading for reading in ARTICLES if any(_agrees(determiner, reading, case) for case in cases))
    return narrow(DETERMINERS.get(determiner, ("", THIRD_PERSON))[1], in_place)


def determiner_before(syntax: Syntax, mention: Markable, first: int) -> str:
    """The determiner of the words that begin at `first`, also one that is fused with a preposition."""
    before = previous(syntax, first)
    if before >= 0 and syntax.texts[before] in QUOTATION_MARKS:
        before = previous(syntax, before)
    if before >= 0 and syntax.tags[before] in ("ADJA", "CARD"):
        before = mention.start if syntax.words[mention.start] in DETERMINERS else previous(syntax, mention.start)
    word = syntax.words[before] if before >= 0 else ""
    if word in FUSED_PREPOSITIONS:
        return FUSED_PREPOSITIONS[word][1]
    is_determiner = before >= mention.start or syntax.tags[before] == "ART"
    return word if word in DETERMINERS and is_determiner else ""


def declines(syntax: Syntax, adjective: int) -> bool:
    """Whether an adjective changes its ending, unlike "lila", "Berliner" and "80er"."""
    text = syntax.texts[adjective].rpartition("-")[2]
    if text.endswith("er") and not text[0].islower():
        return bool(_DERIVED_ADJECTIVE.search(text.lower()))
    return inflection.adjective_stem(text) is not None


def words_between(syntax: Syntax, start: int, end: int) -> str:
    """The text of a range of tokens, on one line."""
    spaced = (syntax.texts[token] + " " * (not syntax.touches_next(token)) for token in range(start, end))
    return " ".join("".join(spaced).split())


def previous(syntax: Syntax, token: int) -> int:
    """The previous token, past any white space but a blank line."""
    gap = syntax.texts[token - 1] if token > 0 else ""
    return token - 2 if gap.isspace() and gap.count("\n") < 2 else token - 1


def _opening(reading: int, case: int, adjectives: list[tuple[str, bool]], owner: str = "") -> str:
    ending = (STRONG if owner else WEAK)[reading][case]
    return " ".join(
        [owner or ARTICLES[reading][case], *(stem + ending * has_ending for stem, has_ending in adjectives)]
    )


def _cases(syntax: Syntax, mention: Markable) -> Sequence[int]:
    """The cases that the mention's place in its clause allows."""
    conjunct = syntax.first_conjunct(mention.root)
    if syntax.deps[conjunct] == "nk" and syntax.words[syntax.heads[conjunct]] in inflection.DATIVE_PREPOSITIONS:
        return _OBJECT_CASES
    return _CASES_BY_DEP.get(syntax.deps[conjunct], CASES)


def _read_noun(syntax: Syntax, mention: Markable, core: int, determiner: str, readings: int) -> Noun | None:
    """The one paradigm that the word, its determiner, its place and the tagger agree on."""
    text = syntax.texts[core]
    possible = DETERMINERS.get(determiner, ("", THIRD_PERSON))[1]
    is_common = syntax.tags[core] not in ("NE", "FM") or mention.kind != NAME
    listed = inflection.analyses(text) if text[0].isupper() or "-" in text else []
    if not is_common:
        listed = [noun for noun in listed if not noun.adjectival or mention.readings == PLURAL]
    fitting = [noun for noun in listed if noun.reading & possible and _fits(noun, text, determiner, CASES)]
    # The tagger takes the second half of "der Lehrer und der Schüler" for a genitive plural.
    fitting = [noun for noun in fitting if _fits(noun, text, determiner, _cases(syntax, mention))] or fitting
    if mention.readings == PLURAL and end_of_word(syntax, core) > core + 1:
        return Noun(PLURAL, (text,) * 4)  # Mitarbeiter:innen
    if fitting:
        likely = sum({noun.reading for noun in fitting})
        likely = narrow(narrow(narrow(likely, mention.readings), readings), tagged_readings(syntax.morphs[core]))
        return next(noun for noun in fitting if noun.reading & likely)
    possible = determiner_readings(syntax, mention, determiner)
    likely = possible & mention.readings & readings
    if not likely and not is_common and determiner and mention.readings != PLURAL:
        likely = possible & readings & SINGULAR  # The tagger only guesses at the gender of a name.
    if (listed and is_common) or likely not in ARTICLES or not text[0].isupper():
        return None
    is_adjective = syntax.tags[core] == "ADJA" or (is_common and text.endswith(("e", "en")) and likely != FEMININE)
    is_adjective |= is_common and determiner.endswith("ein") and text.endswith(("er", "es"))
    may_be_genitive = determiner.endswith("es") and text.endswith("s")
    may_be_dative = likely == PLURAL and text.endswith("n") and determiner != "die"
    if is_adjective or may_be_genitive or may_be_dative:
        return None
    # After its article a name can do without an ending: "des Iran".
    return inflection.guess(text, likely) if is_common or likely == PLURAL else Noun(likely, (text,) * 4)


def _fits(noun: Noun, text: str, determiner: str, cases: Sequence[int]) -> bool:
    """Whether the noun has this form after this determiner: "den Lehrer" is no plural."""
    if determiner not in DETERMINERS:
        return True
    for case in cases:
        form = noun.forms[case]
        is_variant = noun.reading != PLURAL and (case == GENITIVE or (case == DATIVE and text == f"{form}e"))
        if _agrees(determiner, noun.reading, case) and (form == text or is_variant or noun.adjectival):
            return True
    return False


def _agrees(determiner: str, reading: int, case: int) -> bool:
    if determiner.startswith("d") and DETERMINERS[determiner][0] == "definite":
        return determiner == ARTICLES[reading][case]
    return determiner.endswith(inflection.EIN_ENDINGS[reading][case] or ("ein", "ihr", "unser", "euer", "es", "er"))


def _adjectives(syntax: Syntax, mention: Markable, first: int) -> list[tuple[str, bool]]:
    """The adjectives to keep, each as a stem and whether that takes an ending."""
    tokens: list[int] = []
    while (first := previous(syntax, first)) >= mention.start and syntax.tags[first] == "ADJA":
        tokens.insert(0, first)
    # Without its own dependents an adjective may mislead: "der von allen gehasste Mann", "der nicht sehr kluge Plan".
    is_plain = first < mention.start or (first <= mention.start + 1 and syntax.tags[first] in INTRODUCERS)
    if tokens and first >= mention.start and syntax.tags[first] in ("NE", "FM") and syntax.deps[first] != "ag":
        del tokens[0]  # Half of "New Yorker".
    adjectives = []
    for token in tokens:
        text = syntax.texts[token]
        if begins_sentence(syntax, token) and declines(syntax, token) and mention.kind != NAME:
            text = text.lower()
        stem = inflection.adjective_stem(text) if declines(syntax, token) else None
        if (stem or "").lower() not in _EMPTY_ADJECTIVES and (
            not text.islower() or (is_plain and len(tokens) <= MOST_ADJECTIVES)
        ):
            adjectives.append((stem or text, stem is not None))
    return adjectives


def _named_owner(syntax: Syntax, mention: Markable, first: int) -> str:
    """The genitive in "Annas alter Hund"."""
    last = next((token for token in range(mention.start, first) if syntax.deps[token] == "ag"), -1)
    if last < 0 or any(syntax.tags[token] != "NE" for token in range(mention.start, last + 1)):
        return ""
    owner = words_between(syntax, mention.start, last + 1)
    return owner if owner.endswith("s") and not syntax.touches_next(last) else ""
