"""Who does what: the arguments of verbs (Tuggener 2016, section 6.4.1), and the owners of nouns."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spacy_coref_de.german.agreement import tagged_readings
from spacy_coref_de.german.lexicon import lexicon, normalize
from spacy_coref_de.german.pronouns import PERSONAL_PRONOUNS, POSSESSIVE_PRONOUNS
from spacy_coref_de.german.syntax import NO_CLAUSE, NOUN_TAGS, VERB_TAGS, Clause, Syntax
from spacy_coref_de.resolution.markable import DATIVE, DETERMINER, GENITIVE, OBJECT, OTHER, SUBJECT
from spacy_coref_de.resolution.readings import THIRD_PERSON

OWNER = "owner"
RELATIONS = (SUBJECT, OBJECT, DATIVE, OWNER)
# Single names are too rare to learn from, so these stand in for them.
PERSON, PLACE, OTHER_NAME = "<person>", "<place>", "<name>"
VERB, OWNED = "verb", "owned"

_COPULAS = frozenset(("sein", "werden", "bleiben"))
_PERSON_PRONOUNS = frozenset(
    word for word, readings in (PERSONAL_PRONOUNS | POSSESSIVE_PRONOUNS).items() if not readings & THIRD_PERSON
) | {"man", "jemand", "niemand"}


class Slot(NamedTuple):
    """A place for an argument: the subject of bellen, the owner of a Hauptstadt."""

    predicate: str
    relation: str


def tagged(word: str, role: str) -> str:
    return f"{word}/{role}"


def predicate_of(syntax: Syntax, clause: Clause) -> str:
    """The main verb. A copula selects nothing, so its complement is added: sein+müde."""
    verb = clause.verb
    if verb in _COPULAS:
        verb = next((f"{verb}+{syntax.lemmas[t].lower()}" for t in clause.dependents if syntax.deps[t] == "pd"), verb)
    return tagged(verb, VERB)


def slot_of(syntax: Syntax, token: int) -> Slot | None:
    """The slot that the phrase with this root fills. A passive is read as its active."""
    role, clause = syntax.role(token), syntax.clauses[token]
    governor = syntax.heads[syntax.first_conjunct(token)]
    if role in (DETERMINER, GENITIVE):
        return Slot(tagged(syntax.lemmas[governor].lower(), OWNED), OWNER) if syntax.tags[governor] == "NN" else None
    if clause is NO_CLAUSE:
        return None
    if syntax.deps[governor] == "sbp" and clause.passive:
        role = SUBJECT
    elif role not in RELATIONS or syntax.tags[governor] not in VERB_TAGS:
        return None
    elif role == SUBJECT and clause.passive:
        role = OBJECT
    return Slot(predicate_of(syntax, clause), role)


def filler_of(syntax: Syntax, token: int) -> str:
    """The noun's lemma, or the class word for a name or a speaker. Empty for what reveals nothing."""
    tag = syntax.tags[token]
    if tag == "PRELS" and syntax.clauses[token].type == "relative":
        token = syntax.clauses[token].attachment
        tag = syntax.tags[token]
    if tag == "NN":
        return syntax.lemmas[token].lower()
    if tag == "NE":
        parts = [token, *(child for child in syntax.children[token] if syntax.deps[child] == "pnc")]
        name = normalize(syntax.words[min(parts)])
        forms = (name, name.removesuffix("s"))
        if len(parts) == 1 and any(form in lexicon().places for form in forms):
            return PLACE
        return PERSON if any(form in lexicon().first_names for form in forms) else OTHER_NAME
    return PERSON if tag in ("PPER", "PPOSAT", "PIS") and syntax.words[token] in _PERSON_PRONOUNS else ""


def co_argument(syntax: Syntax, token: int) -> tuple[str, Slot] | None:
    """The filler and slot of another argument of the token's verb, a noun if there is one."""
    others = [
        (filler, slot)
        for other in syntax.clauses[token].dependents
        if other != token and (filler := filler_of(syntax, other)) and (slot := slot_of(syntax, other))
    ]
    return min(others, key=lambda other: other[0].startswith("<"), default=None)


def _clauses(syntax: Syntax) -> list[Clause]:
    return [clause for token, clause in enumerate(syntax.clauses) if clause.top == token]


def find_arguments(syntax: Syntax) -> Iterator[tuple[int, str, Slot | None]]:
    """Each token that has a filler, with it and with its slot."""
    for token, tag in enumerate(syntax.tags):
        if tag[:1] in ("N", "P") and (filler := filler_of(syntax, token)):
            is_part = syntax.deps[token] in ("pnc", "nk", "app") and syntax.tags[syntax.heads[token]] in NOUN_TAGS
            if not is_part or tag == "PPOSAT":
                yield token, filler, slot_of(syntax, token)


def read_tuples(syntax: Syntax) -> tuple[list[tuple[str, Slot]], list[list[str]]]:
    """Each filler with its slot, and the role-tagged content words of each clause and each possession (6.3.2)."""
    tuples, possessions = [], []
    clauses = {clause: [predicate_of(syntax, clause)] for clause in _clauses(syntax)}
    for token, filler, slot in find_arguments(syntax):
        word = tagged(filler, slot.relation if slot else OTHER)
        if slot:
            tuples.append((filler, slot))
        if slot and slot.relation == OWNER:
            possessions.append([slot.predicate, word])
        elif (clause := syntax.clauses[token]) in clauses:
            clauses[clause].append(word)
    for clause, words in clauses.items():
        # Der Hund sprang auf und bellte.
        shares_subject = clause.subject >= 0 and syntax.clauses[clause.subject] is not clause
        if shares_subject and clause.type != "infinitive" and (filler := filler_of(syntax, clause.subject)):
            slot = Slot(words[0], OBJECT if clause.passive else SUBJECT)
            tuples.append((filler, slot))
            words.append(tagged(filler, slot.relation))
    return tuples, [words for words in clauses.values() if len(words) > 1] + possessions


def read_continuations(syntax: Syntax) -> Iterator[tuple[Slot, Slot]]:
    """Of two arguments, the one that the next clause's er or sie takes up and the one that it passes over.

    Only cases that gender and number decide count. They show which verbs point to their object, as vorwerfen does.
    """
    with_subject = sorted((clause for clause in _clauses(syntax) if clause.subject >= 0), key=lambda c: c.subject)
    for clause, following in pairwise(with_subject):
        if following.subject == clause.subject or syntax.words[following.subject] not in ("er", "sie"):
            continue
        pronoun = tagged_readings(syntax.morphs[following.subject])
        arguments = [
            (bool(tagged_readings(syntax.morphs[token]) & pronoun), slot)
            for token in clause.dependents
            if syntax.tags[token] in ("NN", "NE", "PPER") and syntax.words[token] not in _PERSON_PRONOUNS
            if token < following.subject and (slot := slot_of(syntax, token))
        ]
        agreeing = [slot for agrees, slot in arguments if agrees]
        if len(agreeing) == 1:
            yield from ((agreeing[0], slot) for agrees, slot in arguments if not agrees)
