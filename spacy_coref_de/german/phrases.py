"""Which words belong to a noun phrase."""

from spacy_coref_de.german.pronouns import DEFINITE_ARTICLES
from spacy_coref_de.german.syntax import COORDINATING, NOUN_TAGS, PUNCTUATION_TAGS, VERB_TAGS, Syntax

_APPOSITIVE = frozenset(("pnc", "nk", "app"))
_ATTRIBUTES = _APPOSITIVE | {"ag", "mnr", "pg", "op", "nmc", "uc", "adc"}
_INNER_ATTRIBUTES = _ATTRIBUTES | COORDINATING | {"mo", "ac"}
_NEVER_NOUNS = PUNCTUATION_TAGS | {"PPER", "PPOSAT", "PPOSS", "PRF", "ART", "PDAT", "PDS", "PIS", "PIAT", "TRUNC"}
_NOMINAL_DEPS = frozenset(("sb", "oa", "da", "ag"))
_OPENERS = frozenset(".!?:;–—-([„“”\"»«‚‘'›‹…•*")
_GENDER_MARKS = frozenset(":*_/")
NAME_PARTICLES = frozenset(
    ("von", "vom", "van", "de", "der", "den", "zu", "zur", "da", "di", "del", "la", "le", "du", "bin", "ibn", "al")
)
QUOTATION_MARKS = frozenset(('"', "„", "“", "”", "»", "«", "‟", "``", "''"))
LONGEST_PHRASE = 40
_LONGEST_BRACKET = 10


def begins_sentence(syntax: Syntax, token: int) -> bool:
    """Whether the word would be capitalised whatever it is."""
    before = token - 1
    if before < 0 or syntax.breaks[before] or syntax.sentences[before] != syntax.sentences[token]:
        return True
    if syntax.texts[before].isspace():
        return begins_sentence(syntax, before)
    return syntax.texts[before][-1] in _OPENERS


def is_mistagged_noun(syntax: Syntax, token: int) -> bool:
    """Whether a word that was tagged as something else is capitalised and used like a noun."""
    tag = syntax.tags[token]
    if tag in _NEVER_NOUNS or not syntax.texts[token][0].isupper():
        return False
    if syntax.deps[token] in _NOMINAL_DEPS:
        return tag not in VERB_TAGS and not tag.startswith("P")
    if begins_sentence(syntax, token):
        return False
    if tag == "ADJA":
        follower = syntax.texts[token + 1][0] if token + 1 < len(syntax) else ""
        return syntax.words[token - 1] in DEFINITE_ARTICLES and not follower.isupper() and syntax.deps[token] != "nk"
    return syntax.deps[token] not in ("pnc", "ROOT") and not syntax.continues_entity[token]


def find_units(syntax: Syntax) -> dict[int, list[int]]:
    """The nouns that make up one mention, such as a title and a name, by the token that the others depend on."""
    tags, deps, heads = syntax.tags, syntax.deps, syntax.heads
    roots: dict[int, int] = {}
    for token, tag in enumerate(tags):
        if tag in NOUN_TAGS:
            if syntax.texts[token].isspace():
                continue
            root = token
            while deps[root] in _APPOSITIVE and tags[heads[root]] in NOUN_TAGS and abs(root - token) < LONGEST_PHRASE:
                if heads[root] < root - 3 and _is_beyond_conjunction(syntax, heads[root], root):
                    break
                root = heads[root]
            roots[token] = root
        elif syntax.texts[token][0].isupper() and is_mistagged_noun(syntax, token):
            roots[token] = token
    joined: dict[int, int] = {}
    for token, root in roots.items():
        if syntax.entity_classes[token] == "PER" and (other := roots.get(next_in_name(syntax, token), root)) != root:
            # The parser cut a person's name in two. The part that depends on the other joins it.
            root = joined.get(root, root)
            if root in (heads[other], heads[heads[other]]) or root != token:
                joined[other] = root
            else:
                joined[root] = other
    units: dict[int, list[int]] = {}
    for token, root in roots.items():
        root = joined.get(root, root)
        units.setdefault(joined.get(root, root), []).append(token)
    return units


def _is_beyond_conjunction(syntax: Syntax, noun: int, other: int) -> bool:
    """Whether an und parts the two. After a bracket the parser often takes the next conjunct for an apposition."""
    depth = 0
    for word in syntax.words[noun + 1 : other]:
        depth += (word == "(") - (word == ")")
        if depth <= 0 and word in ("und", "oder", "sowie"):
            return ")" in syntax.words[noun + 1 : other]
    return False


def next_in_name(syntax: Syntax, token: int) -> int:
    """The next word of a recognised name, past any von or der. -1 at the name's end."""
    token += 1
    while (
        syntax.continues_entity[token] and syntax.words[token] in NAME_PARTICLES and syntax.continues_entity[token + 1]
    ):
        token += 1
    return token if syntax.continues_entity[token] and not syntax.breaks[token] else -1


def phrase_extent(syntax: Syntax, root: int, unit: list[int]) -> tuple[int, int]:
    """The phrase with its determiner and attributes, but without preposition, relative clause or further conjuncts."""
    tags, deps, children = syntax.tags, syntax.deps, syntax.children
    first, last = min(root, unit[0]), max(root, unit[-1])
    token, allowed = root, _ATTRIBUTES
    while lefts := [c for c in children[token] if root - LONGEST_PHRASE < c < token and deps[c] in allowed]:
        token, allowed = lefts[0], _INNER_ATTRIBUTES
    while first > token and not syntax.breaks[first - 1] and tags[first - 1] not in VERB_TAGS:
        first -= 1
    token, allowed = root, _ATTRIBUTES
    while rights := [c for c in children[token] if token < c < root + LONGEST_PHRASE and deps[c] in allowed]:
        # An attribute that stands beyond the verb, or beyond a comma, is left out.
        reachable = [c for c in rights if c <= last or not _interrupted(syntax, last, c)]
        reachable = [c for c in reachable if c < token + 4 or not _is_beyond_conjunction(syntax, token, c)]
        if not reachable:
            break
        token = reachable[-1]
        allowed = _ATTRIBUTES if token in unit else _INNER_ATTRIBUTES
        last = max(last, token)
    while first < unit[0] and tags[first] in PUNCTUATION_TAGS:
        first += 1
    while last > unit[-1] and (tags[last] in PUNCTUATION_TAGS or tags[last] == "KON"):
        last -= 1
    return first, close_brackets(syntax, first, max(last + 1, end_of_word(syntax, unit[-1])))


def close_brackets(syntax: Syntax, start: int, end: int) -> int:
    """Take in the marks that close what the phrase has opened: die Zentralbank (EZB)."""
    inside = syntax.texts[start:end]
    if len(inside) < 3:
        return end
    brackets = inside.count("(") - inside.count(")")
    in_quote = sum(text in QUOTATION_MARKS for text in inside) % 2
    for token in range(end, min(end + _LONGEST_BRACKET, len(syntax))) if brackets > 0 or in_quote else ():
        text = syntax.texts[token]
        brackets += (text == "(") - (text == ")")
        in_quote = in_quote and text not in QUOTATION_MARKS
        if syntax.breaks[token]:
            break
        if brackets <= 0 and not in_quote:
            return token + 1
    return end


def _interrupted(syntax: Syntax, start: int, end: int) -> bool:
    return any(tag in VERB_TAGS or tag in ("$,", "$.", "_SP") for tag in syntax.tags[start + 1 : end + 1])


def end_of_word(syntax: Syntax, token: int) -> int:
    """Where a noun ends, given that the tokenizer cuts Mitarbeiter:innen in three."""
    words = syntax.words
    if token + 2 < len(words) and words[token + 1] in _GENDER_MARKS and words[token + 2] in ("innen", "in"):
        return token + 3 if syntax.touches_next(token) and syntax.touches_next(token + 1) else token + 1
    return token + 1
