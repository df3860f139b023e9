"""Putting a name in the place of a personal or possessive pronoun."""

from typing import NamedTuple

from spacy_coref_de.german import inflection
from spacy_coref_de.german.agreement import tagged_readings
from spacy_coref_de.german.declension import ShortName, declines
from spacy_coref_de.german.expletives import may_be_empty
from spacy_coref_de.german.inflection import ACCUSATIVE, DATIVE, DATIVE_PREPOSITIONS, NOMINATIVE, capitalised
from spacy_coref_de.german.phrases import QUOTATION_MARKS, begins_sentence, end_of_word
from spacy_coref_de.german.pronouns import DETERMINERS, PERSONAL_PRONOUNS, POSSESSIVE_PRONOUNS
from spacy_coref_de.german.syntax import Syntax
from spacy_coref_de.resolution.markable import PERSONAL, POSSESSIVE, PREPOSITIONAL, SUBJECT, Markable
from spacy_coref_de.resolution.readings import MASCULINE, NEUTER, PLURAL, THIRD_PERSON, narrow

LONGEST_ATTRIBUTE = 8

# No noun phrase that "sie" or "es" can stand for tells nominative from accusative, so the form alone decides.
_CASES = {"er": NOMINATIVE, "sie": NOMINATIVE, "es": NOMINATIVE, "ihn": ACCUSATIVE}
_CASES |= dict.fromkeys(("ihm", "ihr", "ihnen"), DATIVE)
_PLAINLY_NOMINATIVE = frozenset(("der", "dieser", "jeder", "keiner", "ich", "du", "wir", "man", "wer"))
_FLOATING = frozenset(("alle", "allen", "beide", "beiden"))
_ARTICLE_FOR_ENDING = {"e": "die", "en": "den", "em": "dem", "er": "der", "es": "des"}
_BEFORE_NOUN = frozenset(("ADJA", "ADJD", "ADV", "CARD", "PIAT", "TRUNC", "KON", "PTKNEG", "$,", "_SP"))
# A title or a set phrase, whose possessive is not about an owner.
_FIXED = frozenset(
    ("majestät", "hoheit", "exzellenz", "excellenz", "heiligkeit", "durchlaucht", "gnaden", "zeichens", "bestes")
)


class Substitution(NamedTuple):
    """New text for a range of tokens."""

    start: int
    end: int
    text: str


def replaceable_readings(syntax: Syntax, pronoun: Markable) -> int:
    """What a third-person personal or possessive pronoun can stand for. 0 for any other word, and for polite "Sie"."""
    table = {PERSONAL: PERSONAL_PRONOUNS, POSSESSIVE: POSSESSIVE_PRONOUNS}.get(pronoun.kind, {})
    token = pronoun.head
    text = syntax.texts[token]
    if not (text.islower() or (text.istitle() and begins_sentence(syntax, token))):
        return 0
    if pronoun.word == "es" and may_be_empty(syntax, token):
        return 0
    readings = table.get(pronoun.word, 0) & pronoun.readings & THIRD_PERSON
    verb = syntax.heads[token]
    # The tagger takes a plural verb at the end of its clause for an infinitive.
    if syntax.deps[token] == "sb" and syntax.tags[verb].endswith("INF") and syntax.deps[verb] != "oc":
        return readings & PLURAL
    return readings


def required_score(pronoun: Markable, min_score: float) -> float:
    """A wrong link of "es" often spoils the sentence, so it must be surer: 0.79 where others need 0.5."""
    return min_score ** (1 / 3) if pronoun.word == "es" else min_score


def substitute(syntax: Syntax, pronoun: Markable, name: ShortName) -> Substitution | None:
    """None where the result would be ungrammatical, or would say something else."""
    found = (_for_possessive if pronoun.kind == POSSESSIVE else _for_personal)(syntax, pronoun, name)
    if found is None:
        return None
    start, end, text = found
    end += text.endswith(".") and _word(syntax, end) == "."
    return Substitution(start, end, capitalised(text) if syntax.texts[start][0].isupper() else text)


def _for_personal(syntax: Syntax, pronoun: Markable, name: ShortName) -> Substitution | None:
    token = pronoun.head
    form = name.forms[_CASES[pronoun.word]]
    if not form or _word(syntax, token + 1) in _FLOATING or _is_glued(syntax, token):
        return None
    if form == name.forms[NOMINATIVE] and _would_read_as_subject(syntax, pronoun):
        return None
    return Substitution(token, token + 1, form)


def _would_read_as_subject(syntax: Syntax, pronoun: Markable) -> bool:
    """In "Ihn rief Anna", only the pronoun's form says who called."""
    subject = syntax.clauses[pronoun.head].subject
    if pronoun.role in (SUBJECT, PREPOSITIONAL) or subject < pronoun.head:
        return False
    first = min([subject, *syntax.children[subject][:1]])
    is_person = syntax.tags[subject] in ("NE", "PPER", "PIS")
    return syntax.words[first] not in _PLAINLY_NOMINATIVE and (is_person or _CASES[pronoun.word] != DATIVE)


def _for_possessive(syntax: Syntax, pronoun: Markable, name: ShortName) -> Substitution | None:
    token = pronoun.head
    noun = _possessed_noun(syntax, token)
    if noun is None or syntax.words[noun] in _FIXED or _is_glued(syntax, token):
        return None
    ending = pronoun.word.removeprefix("sein").removeprefix("ihr")
    previous = _word(syntax, token - 1)
    if previous in ("alle", "allen", "aller") or (previous in DETERMINERS and syntax.heads[token - 1] == noun):
        return None
    if name.before_noun and previous != "all" and not _may_be_genitive(syntax, token, noun, ending):
        return _owner_before(syntax, token, noun, ending, name.before_noun)
    return _owner_after(syntax, token, noun, ending, name.after_noun) if name.after_noun else None


def _possessed_noun(syntax: Syntax, possessive: int) -> int | None:
    """The next noun, if only adjectives and their like stand before it."""
    for token in range(possessive + 1, min(possessive + LONGEST_ATTRIBUTE, len(syntax))):
        tag, text = syntax.tags[token], syntax.texts[token]
        if token == possessive + 1 and tag in ("KON", "$,"):
            return None
        if text[0].isupper() and tag != "TRUNC" and (tag != "ADJA" or not _word_follows(syntax, token)):
            return token
        is_adjective = tag[0] == "V" and text.endswith(("e", "en")) and _word_follows(syntax, token)
        if not (tag in _BEFORE_NOUN or is_adjective):
            return None
    return None


def _word_follows(syntax: Syntax, token: int) -> bool:
    return token + 1 < len(syntax) and syntax.tags[token + 1] in ("NN", "NE", "ADJA")


def _may_be_genitive(syntax: Syntax, possessive: int, noun: int, ending: str) -> bool:
    """A genitive needs its article: "das Haus des Vaters von Peter", not "das Haus Peters Vaters"."""
    if ending != "er":
        return ending == "es"
    if _word(syntax, possessive - 1) in DATIVE_PREPOSITIONS or _word(syntax, noun + 1) in ("nach", "zufolge"):
        return False
    conjunct = syntax.first_conjunct(noun)
    is_dative = syntax.deps[conjunct] == "da" or syntax.words[syntax.heads[conjunct]] in DATIVE_PREPOSITIONS
    return not is_dative or "Number=Plur" in syntax.morphs[noun]


def _owner_before(syntax: Syntax, possessive: int, noun: int, ending: str, owner: str) -> Substitution:
    """Adjectives take over the ending that the possessive had: "seinem alten Haus", "Peters altem Haus"."""
    changed = _with_ending(syntax, possessive, noun, ("en",), ending) if ending else {}
    return _rewritten(syntax, {possessive: owner} | changed)


def _owner_after(syntax: Syntax, possessive: int, noun: int, ending: str, owner: str) -> Substitution | None:
    """The article takes over the ending that adjectives had: "sein altes Haus", "das alte Haus des Nachbarn"."""
    article = _ARTICLE_FOR_ENDING.get(ending) or _article_of(syntax, possessive, noun)
    last = _last_possessed(syntax, noun)
    if not article or last is None:
        return None
    words = {possessive: article} | ({} if ending else _with_ending(syntax, possessive, noun, ("er", "es"), "e"))
    fused = inflection.fuse(_word(syntax, possessive - 1), article)
    if fused and syntax.tags[possessive - 1] == "APPR":
        words |= {possessive - 1: fused, possessive: ""}
    words[last] = f"{words.get(last, syntax.texts[last])} {owner}"
    return _rewritten(syntax, words)


def _article_of(syntax: Syntax, possessive: int, noun: int) -> str:
    """The article in place of "sein" or "ihr", which leave the gender open. Empty if nothing else shows it."""
    endings = {syntax.texts[token][-2:] for token in _adjectives(syntax, possessive, noun)}
    listed = inflection.analyses(syntax.texts[noun])
    if any(each.adjectival for each in listed) and _is_adjectival(syntax, noun):
        endings.add(syntax.texts[noun][-2:])
    genders = MASCULINE * ("er" in endings) | NEUTER * ("es" in endings)
    genders = genders or sum({each.reading for each in listed if each.forms[NOMINATIVE] == syntax.texts[noun]})
    genders = narrow(genders & (MASCULINE | NEUTER), tagged_readings(syntax.morphs[noun]))
    return {MASCULINE: "der", NEUTER: "das"}.get(genders, "")


def _last_possessed(syntax: Syntax, noun: int) -> int | None:
    """The token that the owner follows. None if a name or a genitive has that place."""
    last = end_of_word(syntax, noun) - 1
    if _word(syntax, last + 1) in ("und", "oder") and last + 2 < len(syntax) and syntax.tags[last + 2] == "NN":
        last += 2
    if last + 1 == len(syntax):
        return last
    follower = last + 1
    attached = [child for child in syntax.children[last] if child > last]
    if any(syntax.deps[child] in ("ag", "nk", "pnc") for child in attached) or syntax.tags[follower] == "NE":
        return None
    if syntax.texts[follower] in ("-", "/") or (
        syntax.texts[follower] in QUOTATION_MARKS and not syntax.touches_next(last)
    ):
        return None
    return last


def _adjectives(syntax: Syntax, possessive: int, noun: int) -> list[int]:
    return [
        token
        for token in range(possessive + 1, noun)
        if (syntax.tags[token] in ("ADJA", "PIAT") or (token == noun - 1 and syntax.tags[token] != "CARD"))
        and declines(syntax, token)
    ]


def _is_adjectival(syntax: Syntax, noun: int) -> bool:
    """Tell "sein Angestellter" from "sein Alter" and "seinem Jungen"."""
    text = syntax.texts[noun]
    listed = inflection.analyses(text)
    is_plain = any(not each.adjectival and text in each.forms for each in listed)
    return syntax.tags[noun] == "ADJA" or (any(each.adjectival for each in listed) and not is_plain)


def _with_ending(syntax: Syntax, possessive: int, noun: int, old: tuple[str, ...], new: str) -> dict[int, str]:
    tokens = _adjectives(syntax, possessive, noun) + [noun] * _is_adjectival(syntax, noun)
    changed = {token: syntax.texts[token][:-2] + new for token in tokens if syntax.texts[token].endswith(old)}
    return {token: text for token, text in changed.items() if text != syntax.texts[token]}


def _rewritten(syntax: Syntax, words: dict[int, str]) -> Substitution:
    """One substitution that changes these tokens and keeps what lies between them."""
    start, end = min(words), max(words) + 1
    spaced = (
        text + syntax.doc[at].whitespace_ for at in range(start, end) if (text := words.get(at, syntax.texts[at]))
    )
    return Substitution(start, end, "".join(spaced).rstrip())


def _is_glued(syntax: Syntax, token: int) -> bool:
    """As in "er/sie" and "er's"."""
    after = syntax.texts[token + 1] if syntax.touches_next(token) else ""
    return after.startswith(("/", "'s", "’s")) or (token > 0 and syntax.texts[token - 1] == "/")


def _word(syntax: Syntax, token: int) -> str:
    return syntax.words[token] if 0 <= token < len(syntax) else ""
