"""The es that refers to nothing."""

from spacy_coref_de.german.syntax import NOUN_TAGS, VERB_TAGS, Syntax

LONGEST_CLAUSE = 20
# Stems, since the lemmatizer is optional and often wrong on such verbs.
_WEATHER = ("regne", "geregn", "schneit", "schneien", "geschneit", "hagel", "gehagel", "niesel", "gewitter", "dämmer")
_EXISTS = frozenset(("gibt", "gab", "gebe", "gäbe", "geben", "gegeben"))
_CONCERNS = frozenset(("geht", "ging", "gehe", "ginge", "gehen", "handelt", "handelte", "handele", "handle"))
_IMPERSONAL = frozenset(
    "gibt gab gäbe gebe geben gegeben geht ging gehe gehen gegangen handelt handelte handle heißt hieß heisst hiess "  # noqa: SIM905
    "wird wurde ward gilt galt kommt kam scheint schien fehlt fehlte bedarf".split()
)


def is_empty(syntax: Syntax, es: int) -> bool:
    """Whether es is empty but for rare cases: es regnet, es gibt, es geht um."""
    clause, deps = syntax.clauses[es], syntax.deps
    if clause.main < 0 or deps[es] not in ("sb", "ep", "ph"):
        return False
    verb, others = syntax.words[clause.main], clause.dependents[:LONGEST_CLAUSE]
    if verb in _EXISTS:
        is_handed = any(syntax.words[other] == "an" for other in others) and _has_definite_object(syntax, others)
        return not is_handed and not any(deps[other] in ("da", "svp") for other in others)
    if verb in _CONCERNS:
        return any(syntax.words[other] in ("um", "ums", "darum") for other in others)
    return any(syntax.texts[token].startswith(_WEATHER) for token in (clause.main, *others))


def _has_definite_object(syntax: Syntax, dependents: list[int]) -> bool:
    objects = (token for token in dependents if syntax.deps[token] == "oa")
    return any("Definite=Def" in syntax.morphs[child] for token in objects for child in syntax.children[token])


def may_be_empty(syntax: Syntax, es: int) -> bool:
    """Whether "es" may only hold a place: "es wird Zeit", "es ist schwer, zu …". A name there would make no sense."""
    clause = syntax.clauses[es]
    if syntax.deps[es] not in ("sb", "oa", "nk") or is_empty(syntax, es):
        return True
    if any(syntax.deps[child] == "re" for child in syntax.children[es]):
        return True
    is_subject = syntax.deps[es] == "sb"
    if is_subject and (syntax.words[clause.main] in _IMPERSONAL or clause.subject != es):
        return True
    for other in clause.dependents[:LONGEST_CLAUSE]:
        dep, tag = syntax.deps[other], syntax.tags[other]
        is_clause = dep in ("oc", "re", "sb") and tag in VERB_TAGS and other > clause.main
        if is_clause or (is_subject and other != es and dep in ("sb", "pd") and tag in NOUN_TAGS):
            return True
    return False
