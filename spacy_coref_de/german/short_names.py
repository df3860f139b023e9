"""An entity's short, definite name in each case, made from one of its mentions."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from spacy_coref_de.german import inflection
from spacy_coref_de.german.agreement import tagged_readings
from spacy_coref_de.german.declension import (
    INTRODUCERS,
    ShortName,
    decline,
    determiner_before,
    determiner_readings,
    previous,
    with_article,
    words_between,
)
from spacy_coref_de.german.inflection import CASES, DATIVE
from spacy_coref_de.german.lexicon import lexicon, look_up_noun, normalize
from spacy_coref_de.german.phrases import NAME_PARTICLES, QUOTATION_MARKS, end_of_word
from spacy_coref_de.german.pronouns import DEFINITE_ARTICLES, DETERMINERS
from spacy_coref_de.german.syntax import NOUN_TAGS, Syntax
from spacy_coref_de.resolution.markable import NAME, Markable
from spacy_coref_de.resolution.readings import FEMININE, MASCULINE, NEUTER, PLURAL, SINGULAR, narrow

LONGEST_NAME = 6

# A pronoun after "jeder Gast" or "kein Kind" stands for no one in particular.
_QUANTIFIERS = ("kein", "jed", "jegl", "welch", "irgend", "manch")
# Without their attributes these say nothing.
_AMOUNTS = frozenset(
    ("teil", "teile", "teilen", "reihe", "hälfte", "drittel", "menge", "anzahl", "prozent", "millionen")
)
# All feminine, whatever the words before them are.
_LEGAL_FORMS = frozenset(("AG", "eG", "GbR", "gGmbH", "GmbH", "KG", "KGaA", "mbH", "OHG", "SE", "UG"))
_ADDRESSES = frozenset("dr. frau fräulein herr herrn lady lord madame miss mr. mrs. onkel tante".split())  # noqa: SIM905
_OPEN_SINGLE_QUOTE = re.compile(r" [‚‘'›‹][^‚‘’'›‹]*$")


def short_name(syntax: Syntax, mention: Markable, readings: int, owners: Mapping[int, str]) -> ShortName | None:
    """A name for pronouns with these readings, or None if the mention gives none that agrees and can be inflected.

    `owners` holds a name's genitive for possessives, by token, so that "seine Mutter" can give "Peters Mutter".
    """
    head = syntax.texts[mention.head]
    is_word = any(map(str.isupper, head))
    if not (is_word or _is_particle(syntax, mention.head)) or syntax.words[mention.start].startswith(_QUANTIFIERS):
        return None
    if mention.word in _AMOUNTS or _may_be_cut_off(syntax, mention):
        return None
    name = _any_name(syntax, mention, readings, owners)
    return name if name and name.readings & readings and all(map(_has_paired_marks, name.forms)) else None


def _any_name(syntax: Syntax, mention: Markable, readings: int, owners: Mapping[int, str]) -> ShortName | None:
    if name := _company(syntax, mention) or _led_by_acronym(syntax, mention, readings):
        return name
    if _is_lone_first_name(syntax, mention):
        return _bare(_uninflected(syntax, mention, mention.head))
    if mention.kind == NAME and not _is_common_noun(syntax, mention):
        return _from_name(syntax, _with_whole_name(syntax, mention), readings)
    return decline(syntax, mention, mention.head, end_of_word(syntax, mention.head), readings, owners)


def _has_paired_marks(name: str) -> bool:
    """Recognised names often end or begin inside brackets or quotation marks."""
    is_open = sum(map(name.count, QUOTATION_MARKS)) % 2 or _OPEN_SINGLE_QUOTE.search(name)
    return not is_open and name.count("(") == name.count(")")


def ranks_as_sources(syntax: Syntax, mentions: Sequence[Markable]) -> list[int]:
    """For each mention of one entity: the lower, the better it is to take a name from."""
    words = {mention.word for mention in mentions}
    after_article = {each.word for each in mentions if determiner_before(syntax, each, each.head) in DEFINITE_ARTICLES}

    def rank(mention: Markable) -> int:
        is_alone = mention.end - mention.start == 1 and mention.readings != PLURAL
        is_lone_noun = is_alone and syntax.tags[mention.head] == "NN"
        is_acronym = syntax.texts[mention.head].isupper()
        lacks_article = is_alone and mention.word in after_article and (is_acronym or mention.entity_class != "PER")
        if lacks_article or (is_lone_noun and mention.entity_class != "PER"):
            return 3  # Without an article, "Sonne" or "DWD" would pass for a name like "Tom".
        if mention.kind != NAME:
            return 2
        hides_genitive = mention.word.endswith("s") and mention.word[:-1] in words and mention.host_role == ""
        return int(is_lone_noun or hides_genitive)

    return [rank(mention) for mention in mentions]


def joined(members: Sequence[ShortName]) -> ShortName:
    """The name of a group."""

    def listing(forms: list[str]) -> str:
        return f"{', '.join(forms[:-1])} und {forms[-1]}" if all(forms) else ""

    forms = tuple(listing([member.forms[case] for member in members]) for case in CASES)
    return ShortName(PLURAL, forms, listing([member.before_noun for member in members]))


def _company(syntax: Syntax, mention: Markable) -> ShortName | None:
    """A name that ends in a legal form, however the parser divided it: "die Nord Bau GmbH & Co. KG"."""
    first, end = _run_around(syntax, mention.head, _may_name_company)
    last = max((at for at in range(mention.head, end) if syntax.texts[at].rstrip(".") in _LEGAL_FORMS), default=first)
    determiner = determiner_before(syntax, mention, first)
    if last == first or not determiner or not determiner_readings(syntax, mention, determiner) & FEMININE:
        return None
    return with_article(syntax, mention, first, words_between(syntax, first, last + 1).rstrip("."), FEMININE)


def _may_name_company(syntax: Syntax, token: int) -> bool:
    text = syntax.texts[token]
    is_word = text[0].isupper() and syntax.tags[token] in (*NOUN_TAGS, "FM") and syntax.words[token] not in DETERMINERS
    return is_word or text in ("&", "+") or text.rstrip(".") in _LEGAL_FORMS


def _led_by_acronym(syntax: Syntax, mention: Markable, readings: int) -> ShortName | None:
    """Such as "der FC Köln", where the acronym has the gender and the rest is no name on its own."""
    if mention.kind != NAME or mention.entity_class == "PER" or mention.readings == PLURAL:
        return None
    first, end = _run_around(syntax, mention.head, _is_proper)
    determiner = determiner_before(syntax, mention, first)
    if end - first < 2 or not determiner or not inflection.is_acronym(syntax.texts[first]):
        return None
    if mention.animacy == "person" and normalize(syntax.words[first + 1]) in lexicon().first_names:
        return None  # A title: "der CEO Tim Cook".
    possible = determiner_readings(syntax, replace(mention, root=first), determiner) & SINGULAR
    reading = narrow(narrow(possible, mention.readings), readings)
    if reading not in inflection.ARTICLES or syntax.continues_entity[end]:
        return None
    return with_article(syntax, mention, first, words_between(syntax, first, end), reading)


def _is_proper(syntax: Syntax, token: int) -> bool:
    """Whether the word is an acronym, or belongs to the name that the word before it began."""
    is_name = syntax.tags[token] in ("NE", "FM", "CARD") and syntax.continues_entity[token]
    return is_name or inflection.is_acronym(syntax.texts[token])


def _run_around(syntax: Syntax, token: int, belongs: Callable[[Syntax, int], bool]) -> tuple[int, int]:
    """The range of a token and of its neighbours that belong, within its sentence."""

    def joins(at: int) -> bool:
        return 0 <= at < len(syntax) and syntax.sentences[at] == syntax.sentences[token] and belongs(syntax, at)

    first, end = token, token + 1
    while token - first < LONGEST_NAME and joins(first - 1):
        first -= 1
    while end - token < LONGEST_NAME and joins(end):
        end += 1
    return first, end


def _is_particle(syntax: Syntax, token: int) -> bool:
    """An article is a particle only after another: "von der Leyen"."""
    token = previous(syntax, token) if syntax.words[token] in DEFINITE_ARTICLES else token
    return token >= 0 and syntax.words[token] in NAME_PARTICLES and syntax.words[token] not in DEFINITE_ARTICLES


def _may_be_cut_off(syntax: Syntax, mention: Markable) -> bool:
    """The parser takes a lone "von der Leyen" for a phrase like "von der Elbe"."""
    start, head, word = mention.start, mention.head, normalize(mention.word)
    is_known = word in lexicon().nouns or word in lexicon().places or inflection.is_acronym(syntax.texts[head])
    is_surname = head == start + 1 and syntax.tags[head] == "NE" and not is_known
    return is_surname and syntax.words[start] in DEFINITE_ARTICLES and _is_particle(syntax, start)


def _is_lone_first_name(syntax: Syntax, mention: Markable) -> bool:
    """Such as "Tom", which is a noun and a river too."""
    is_alone = mention.end - mention.start == 1 and not determiner_before(syntax, mention, mention.head)
    return is_alone and mention.readings != PLURAL and normalize(mention.word) in lexicon().first_names


def _is_common_noun(syntax: Syntax, mention: Markable) -> bool:
    """Whether what was taken for a name is built like any noun phrase: "ein Sohn", "das Weiße Haus"."""
    head, before = mention.head, previous(syntax, mention.head)
    if head != mention.root or syntax.continues_entity[head + 1]:
        return False
    is_lone_noun = mention.start == head and syntax.tags[head] == "NN"
    if is_lone_noun and tagged_readings(syntax.morphs[head]) == PLURAL and inflection.analyses(syntax.texts[head]):
        return True
    if is_lone_noun and mention.animacy != "person":
        return normalize(mention.word) in lexicon().nouns and normalize(mention.word) not in lexicon().places
    if before < 0 or (before > mention.start and _is_particle(syntax, before)):
        return False
    if syntax.tags[head] != "NN":
        is_first_name = normalize(mention.word) in lexicon().first_names
        return mention.animacy == "person" and syntax.tags[before] in ("ART", "PPOSAT") and not is_first_name
    return syntax.tags[before] in (INTRODUCERS - {"NE"}) | {"APPRART", "ADJA"} or syntax.deps[before] == "ag"


def _with_whole_name(syntax: Syntax, mention: Markable) -> Markable:
    """The mention, headed by the last word of "Otto von Bismarck" or "Open Data Day"."""
    last = max(mention.head, mention.root) if syntax.deps[mention.head] == "pnc" else mention.head
    while syntax.continues_entity[last + 1] and last + 1 < min(mention.end, mention.head + LONGEST_NAME):
        last += 1
    is_whole = not syntax.continues_entity[last + 1] and syntax.texts[last][0].isupper()
    return replace(mention, heads=(last,)) if is_whole else mention


def _from_name(syntax: Syntax, mention: Markable, readings: int) -> ShortName | None:
    head = mention.head
    if syntax.texts[head] in NAME_PARTICLES:
        return None  # The parser cut the name off after its "von".
    first = _name_start(syntax, mention)
    if mention.animacy == "person" and not _is_described_as_thing(syntax, mention):
        return _from_person(syntax, mention, first)
    opening = previous(syntax, first)
    is_quoted = opening > mention.start and syntax.texts[opening] in QUOTATION_MARKS
    end = head + 1
    if is_quoted:
        closing = (at for at in range(end, min(end + LONGEST_NAME, len(syntax))) if syntax.texts[at] in QUOTATION_MARKS)
        end = next(closing, -1) + 1
        if not end:
            return None
        first = opening
    descriptor = previous(syntax, first)
    if descriptor >= mention.start and syntax.tags[descriptor] == "NN" and syntax.deps[descriptor] != "ag":
        return decline(syntax, mention, descriptor, end, readings, {})
    first += is_quoted
    core = next((token for token in range(first, head + 1) if syntax.tags[token] in NOUN_TAGS), head)
    if syntax.tags[core] != "NN" and syntax.tags[head] == "NN" and _are_capitalised(syntax, core, head):
        core = head
    if _takes_article(syntax, mention, first, core):
        return decline(syntax, mention, core, head + 1, readings, {})
    return _bare(_uninflected(syntax, mention, first))


def _is_described_as_thing(syntax: Syntax, mention: Markable) -> bool:
    root = mention.root
    is_described = root != mention.head and syntax.tags[root] == "NN" and bool(determiner_before(syntax, mention, root))
    return is_described and look_up_noun(syntax.words[root]).animacy in ("thing", "collective")


def _name_start(syntax: Syntax, mention: Markable) -> int:
    first = mention.head
    while (before := previous(syntax, first)) >= mention.start and mention.head - before < LONGEST_NAME:
        is_particle = _is_particle(syntax, before)
        is_name = syntax.tags[before] in ("NE", "FM") and syntax.deps[before] != "ag"
        if syntax.breaks[before] or not (
            syntax.continues_entity[first] or is_name or (is_particle and mention.animacy == "person")
        ):
            break
        first = before
    while first < mention.head and syntax.tags[first] in ("ART", "$(", "_SP", "PPOSAT"):
        first += 1
    return first


def _from_person(syntax: Syntax, mention: Markable, first: int) -> ShortName | None:
    """The name alone. A form of address is kept before a lone surname, and other titles go."""
    head = mention.head
    while first < head and (syntax.tags[first] == "ADJA" or _is_title(syntax, first)):
        first += 1
    for token in range(first + 1, head):
        if syntax.tags[token] == "ART" and not _is_particle(syntax, token):  # Karl der Große
            name = words_between(syntax, first, token)
            return None if name.endswith("s") else _bare(name)
    if syntax.tags[head] == "ADJA" and not syntax.texts[head].endswith("."):
        return None
    name = _uninflected(syntax, mention, first)
    title = previous(syntax, first)
    is_surname = first == head or _is_particle(syntax, first)
    if title < mention.start or not is_surname or syntax.words[title] not in _ADDRESSES:
        return _bare(name)
    if syntax.words[title].startswith("herr"):
        if syntax.tags[head] == "NN" and syntax.words[mention.start] in DETERMINERS:
            return None  # In "dem Herrn Obersten", the second word declines too.
        forms = (f"Herr {name}", f"Herrn {name}", f"Herrn {name}", "")
        return ShortName(MASCULINE, forms, inflection.name_genitive(forms[DATIVE]))
    return _bare(f"{syntax.texts[title]} {name}")


def _is_title(syntax: Syntax, token: int) -> bool:
    word = syntax.words[token]
    return word in _ADDRESSES or (syntax.tags[token] == "NN" and look_up_noun(word).animacy == "person")


def _bare(name: str) -> ShortName | None:
    return ShortName(SINGULAR, (name, name, name, ""), inflection.name_genitive(name)) if name else None


def _uninflected(syntax: Syntax, mention: Markable, first: int) -> str:
    """A name without the ending of its genitive. Empty where that cannot be told from the name itself."""
    name, head = words_between(syntax, first, mention.head + 1), mention.head
    if any(syntax.tags[token] == "ADJA" and syntax.texts[token].islower() for token in range(first, head)):
        return ""
    if first < head and set(syntax.texts[head]) <= set("IVX") and syntax.texts[head + 1 : head + 2] == ["."]:
        return f"{name}."  # The tokenizer cuts the dot off "Ludwig XIV."
    if name.endswith(("'s", "’s", "'", "’")):
        return name.removesuffix("s").rstrip("'’")
    has_apostrophe = syntax.touches_next(head) and syntax.texts[head + 1][0] in "'’"
    if has_apostrophe or not name.endswith("s"):
        return name
    is_genitive = "ag" in (syntax.deps[mention.root], syntax.deps[head])
    word = normalize(syntax.words[head])
    is_name, is_stem = (each in lexicon().first_names or each in lexicon().places for each in (word, word[:-1]))
    if is_name and not (is_genitive and is_stem and syntax.heads[mention.root] > head):
        return name
    if is_genitive:
        # After an article a name may go without its ending: "des großen Brahms".
        return "" if syntax.words[mention.start] in DETERMINERS and not is_stem else name[:-1]
    return "" if "Case=Gen" in syntax.morphs[head] else name


def _takes_article(syntax: Syntax, mention: Markable, first: int, core: int) -> bool:
    """Tell "die Schweiz" and "die Deutsche Bank" from "Berlin" and "das schöne Berlin"."""
    if any(syntax.tags[token] == "ADJA" for token in range(first, core)):
        return True
    place = lexicon().places.get(normalize(syntax.words[core]), 0) if first == mention.head else 0
    has_adjective = first > 0 and syntax.tags[previous(syntax, first)] == "ADJA"
    if place == NEUTER and has_adjective:
        return False
    if determiner_before(syntax, mention, first):
        return not (has_adjective and mention.readings == NEUTER and syntax.tags[core] != "NN")
    is_listed_acronym = syntax.texts[core].isupper() and bool(inflection.analyses(syntax.texts[core]))
    return bool(place & ~NEUTER) or is_listed_acronym or (syntax.tags[core] == "NN" and mention.readings == PLURAL)


def _are_capitalised(syntax: Syntax, first: int, last: int) -> bool:
    return all(text[0].isupper() for text in syntax.texts[first : last + 1])
