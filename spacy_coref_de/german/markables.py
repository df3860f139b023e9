"""Finding the markables of a parsed text (Tuggener 2016, section 5.1.2)."""

from collections.abc import Iterator

from spacy_coref_de.german import pronouns
from spacy_coref_de.german.expletives import is_empty
from spacy_coref_de.german.nominals import make_nominal, share_names
from spacy_coref_de.german.phrases import find_units
from spacy_coref_de.german.syntax import COORDINATING, NOUN_TAGS, PREPOSITION_TAGS, VERB_TAGS, Syntax
from spacy_coref_de.resolution.markable import (
    ATTRIBUTIVE_RELATIVE,
    DATIVE,
    DEMONSTRATIVE,
    DETERMINER,
    GENITIVE,
    GROUP,
    INDEFINITE,
    NAME,
    NOUN,
    OBJECT,
    PERSONAL,
    POSSESSIVE,
    PREDICATE,
    PREPOSITIONAL,
    REFLEXIVE,
    RELATIVE,
    SUBJECT,
    Markable,
)

LARGEST_GROUP = MOST_DESCRIPTORS = 12
_PRONOUN_FORMS = frozenset().union(
    pronouns.PERSONAL_PRONOUNS,
    pronouns.POSSESSIVE_PRONOUNS,
    pronouns.D_PRONOUNS,
    pronouns.INDEFINITE_PRONOUNS,
    pronouns.REFLEXIVE_PRONOUNS,
)
_EXPECTED_TAGS = frozenset(("PPER", "PPOSAT", "PPOSS", "PRF", "PRELS", "PRELAT", "PDS", "PIS", "PWS"))


def find_markables(syntax: Syntax) -> list[Markable]:
    """All phrases that may refer, described by their syntax, in the order of their last head."""
    by_root = {}
    for token, word in enumerate(syntax.words):
        if word in _PRONOUN_FORMS and (pronoun := make_pronoun(syntax, token)):
            by_root[token] = pronoun
    for root, unit in find_units(syntax).items():
        if root not in by_root:
            by_root[root] = make_nominal(syntax, root, unit)
    markables = list(by_root.values())
    for markable in markables:
        describe(markable, syntax)
    share_names(markables)
    add_predicates(by_root, syntax)
    markables += _coordinations(by_root, syntax)
    markables += _companions(by_root, syntax)
    return in_reading_order(markables)


def in_reading_order(markables: list[Markable]) -> list[Markable]:
    return sorted(markables, key=lambda markable: (markable.heads[-1], len(markable.heads)))


def make_pronoun(syntax: Syntax, token: int) -> Markable | None:
    kind = _pronoun_kind(syntax, token)
    if kind is None:
        return None
    return Markable(kind, token, token + 1, (token,), token, doubtful=syntax.tags[token] not in _EXPECTED_TAGS)


def _pronoun_kind(syntax: Syntax, token: int) -> str | None:
    word, tag, dep = syntax.words[token], syntax.tags[token], syntax.deps[token]
    if word in pronouns.REFLEXIVE_PRONOUNS:
        return REFLEXIVE
    if word in pronouns.POSSESSIVE_PRONOUNS:
        before_noun = token + 1 < len(syntax) and syntax.tags[token + 1] in ("NN", "ADJA")
        if word == "ihr":
            return POSSESSIVE if tag == "PPOSAT" or (dep == "nk" and syntax.heads[token] > token) else PERSONAL
        if tag.startswith("P") or (before_noun and (dep == "nk" or word not in ("meine", "meinen"))):
            return POSSESSIVE
        return None
    if word in pronouns.PERSONAL_PRONOUNS:
        return None if tag == "NE" and syntax.texts[token].isupper() else PERSONAL
    if word in pronouns.INDEFINITE_PRONOUNS:
        return INDEFINITE if tag in ("PIS", "PWS") else None
    if word not in pronouns.D_PRONOUNS:
        return None
    after_comma = _follows_comma(syntax, token)
    if word in pronouns.GENITIVE_PRONOUNS:
        return ATTRIBUTIVE_RELATIVE if tag == "PRELAT" else RELATIVE if tag == "PRELS" else DEMONSTRATIVE
    if tag == "PRELS" or (after_comma and tag in ("PWS", "PWAT") and dep != "nk"):
        return RELATIVE
    if tag == "PDS":
        return DEMONSTRATIVE
    determines_noun = dep == "nk" and syntax.tags[syntax.heads[token]] not in PREPOSITION_TAGS
    if after_comma and (not determines_noun or syntax.clauses[token].type == "relative") and word != "des":
        return RELATIVE
    return DEMONSTRATIVE if not determines_noun and tag not in NOUN_TAGS and dep != "pnc" else None


def _follows_comma(syntax: Syntax, token: int) -> bool:
    before = token - 2 if token > 1 and syntax.tags[token - 1] == "APPR" else token - 1
    return before >= 0 and syntax.texts[before] == ","


def describe(markable: Markable, syntax: Syntax) -> None:
    """Set what the markable's place in the parse says about it."""
    root, head = markable.root, markable.heads[0]
    clause = syntax.clauses[root]
    markable.word = syntax.words[head]
    markable.lemma = syntax.lemmas[head].lower() if markable.kind in (NAME, NOUN) else markable.word
    markable.is_empty = markable.word == "es" and is_empty(syntax, root)
    markable.sentence = syntax.sentences[head]
    markable.paragraph = syntax.paragraphs[head]
    markable.verb = clause.verb
    markable.passive = clause.passive
    markable.clause = clause.top
    markable.clause_type = clause.type
    markable.connector = clause.connector
    markable.role = role = DETERMINER if markable.kind == POSSESSIVE else syntax.role(root)
    governor = syntax.heads[syntax.first_conjunct(root)]
    if role == PREPOSITIONAL:
        word = syntax.words[governor]
        markable.preposition = pronouns.FUSED_PREPOSITIONS.get(word, (word,))[0]
    elif role in (DETERMINER, GENITIVE):
        markable.host_role = syntax.role(governor)
    elif role in (SUBJECT, OBJECT, DATIVE):
        markable.is_argument = syntax.tags[syntax.heads[root]] in VERB_TAGS and syntax.tags[root] != "PRF"


def add_predicates(by_root: dict[int, Markable], syntax: Syntax) -> None:
    """Let a subject be described by its predicate: Vita ist die Siegerin."""
    for predicate in by_root.values():
        subject = by_root.get(syntax.clauses[predicate.root].subject) if predicate.role == PREDICATE else None
        if subject and subject.kind in (NAME, NOUN, PERSONAL):
            subject.descriptors = (subject.descriptors + predicate.descriptors)[:MOST_DESCRIPTORS]


def make_group(members: list[Markable], syntax: Syntax) -> Markable:
    members = in_reading_order(members)
    first = members[0]
    start, end = min(member.start for member in members), max(member.end for member in members)
    group = Markable(GROUP, start, end, tuple(member.head for member in members), first.root, members=tuple(members))
    describe(group, syntax)
    group.lemma = "+".join(sorted(member.names[-1] if member.names else member.lemma for member in members))
    group.definiteness = first.definiteness
    if all(member.animacy == first.animacy for member in members):
        group.animacy = first.animacy
    return group


def _coordinations(by_root: dict[int, Markable], syntax: Syntax) -> Iterator[Markable]:
    conjuncts: dict[int, list[Markable]] = {}
    for root, markable in by_root.items():
        if syntax.deps[root] in COORDINATING and markable.kind != POSSESSIVE:
            first = syntax.first_conjunct(root)
            if first not in by_root and syntax.tags[first] in NOUN_TAGS:
                first = syntax.heads[first]  # The conjunct hangs from a name in apposition.
            if first != root and first in by_root:
                conjuncts.setdefault(first, [by_root[first]]).append(markable)
    for members in conjuncts.values():
        if len(members) <= LARGEST_GROUP:
            yield make_group(members, syntax)


def _companions(by_root: dict[int, Markable], syntax: Syntax) -> Iterator[Markable]:
    """Two people of one clause, whom a later plural may take together: Paul traf Maria. Sie gingen essen."""
    paired = set()
    for markable in by_root.values():
        if markable.animacy != "person" or not (markable.role == OBJECT or markable.preposition == "mit"):
            continue
        subject = by_root.get(syntax.clauses[markable.root].subject)
        if subject is None or subject is markable or subject in paired:
            continue
        is_person = subject.animacy == "person" or subject.word in ("er", "sie", "ich")
        are_single = all("Number=Plur" not in syntax.morphs[member.root] for member in (subject, markable))
        if is_person and are_single and syntax.deps[markable.root] not in COORDINATING:
            paired.add(subject)
            group = make_group([subject, markable], syntax)
            group.doubtful, group.is_argument = True, False
            yield group
