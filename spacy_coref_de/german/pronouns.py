"""What each pronoun and determiner says about its referent."""

from spacy_coref_de.resolution.readings import (
    FEMININE,
    HEARER,
    HEARERS,
    MASCULINE,
    NEUTER,
    PLURAL,
    SINGULAR,
    SPEAKER,
    SPEAKERS,
    THIRD_PERSON,
)

_ENDINGS = {
    "er": MASCULINE | FEMININE | PLURAL,
    "e": FEMININE | PLURAL,
    "es": MASCULINE | NEUTER,
    "em": MASCULINE | NEUTER,
    "en": MASCULINE | PLURAL,
}


def _declined(*stems: str, within: int = THIRD_PERSON) -> dict[str, int]:
    return {stem + ending: readings & within for stem in stems for ending, readings in _ENDINGS.items()}


PERSONAL_PRONOUNS = {
    "er": MASCULINE,
    "ihn": MASCULINE,
    "ihm": MASCULINE | NEUTER,
    "es": NEUTER,
    "sie": FEMININE | PLURAL,
    "ihr": FEMININE | HEARERS,
    "ihnen": PLURAL,
    **dict.fromkeys(("ich", "mir", "mich"), SPEAKER),
    **dict.fromkeys(("wir", "uns"), SPEAKERS),
    **dict.fromkeys(("du", "dir", "dich"), HEARER),
    "euch": HEARERS,
}

# The stem describes the owner. The ending, like the tagger's morphology, describes the thing possessed.
_OWNERS = {
    "sein": MASCULINE | NEUTER,
    "ihr": FEMININE | PLURAL,
    "mein": SPEAKER,
    "unser": SPEAKERS,
    "unsr": SPEAKERS,
    "dein": HEARER,
    "euer": HEARERS,
    "eur": HEARERS,
}
POSSESSIVE_PRONOUNS = {stem + ending: owner for stem, owner in _OWNERS.items() for ending in ("", *_ENDINGS)}

GENITIVE_PRONOUNS = {"dessen": MASCULINE | NEUTER, "deren": FEMININE | PLURAL, "derer": FEMININE | PLURAL}
DEFINITE_ARTICLES = {
    "der": MASCULINE | FEMININE | PLURAL,
    "die": FEMININE | PLURAL,
    "das": NEUTER,
    "des": MASCULINE | NEUTER,
    "dem": MASCULINE | NEUTER,
    "den": MASCULINE | PLURAL,
}
DEMONSTRATIVES = _declined("dies", "jen", "ebendies")
# Forms that open a relative clause or point back on their own.
D_PRONOUNS = {
    **DEFINITE_ARTICLES,
    **DEMONSTRATIVES,
    **GENITIVE_PRONOUNS,
    **_declined("welch", "letzter", "erster"),
    **dict.fromkeys(("dies", "dieses", "jenes", "welches", "dasselbe", "dasjenige"), NEUTER),
    **dict.fromkeys(("der", "dieser", "jener", "welcher"), MASCULINE | FEMININE),
    **dict.fromkeys(("den", "derselbe", "denselben", "derjenige"), MASCULINE),
    **dict.fromkeys(("dieselbe", "diejenige"), FEMININE),
    **dict.fromkeys(("denen", "dieselben", "diejenigen", "denjenigen"), PLURAL),
    **dict.fromkeys(("demselben", "desselben"), MASCULINE | NEUTER),
    "derselben": FEMININE | PLURAL,
}
INDEFINITE_PRONOUNS = {
    **dict.fromkeys(("wer", "wen", "wem", "jemand", "jemanden", "jemandem", "niemand", "jedermann"), MASCULINE),
    **dict.fromkeys(("beide", "beiden", "beider", "alle", "allen", "viele", "einige"), PLURAL),
    **_declined("jed", "ein", "kein", within=SINGULAR),
    **dict.fromkeys(("andere", "anderen", "manche", "mancher"), THIRD_PERSON),
}
REFLEXIVE_PRONOUNS = frozenset(("sich", "einander"))

# Each determiner's definiteness, and the readings that it leaves to its noun.
DETERMINERS: dict[str, tuple[str, int]] = {
    **{form: ("definite", readings) for form, readings in DEFINITE_ARTICLES.items()},
    **{form: ("demonstrative", readings) for form, readings in DEMONSTRATIVES.items()},
    **{form: ("indefinite", readings) for form, readings in _declined("ein", within=SINGULAR).items()},
    **{form: ("negated", readings) for form, readings in _declined("kein").items()},
    **{form: ("quantified", readings) for form, readings in _declined("jed", within=SINGULAR).items()},
    **{form: ("possessed", readings) for form, readings in _declined(*_OWNERS).items()},
    **dict.fromkeys(_OWNERS, ("possessed", MASCULINE | NEUTER)),
    **dict.fromkeys(("beide", "beiden", "beider"), ("definite", PLURAL)),
    "ein": ("indefinite", MASCULINE | NEUTER),
    "kein": ("negated", MASCULINE | NEUTER),
}

FUSED_PREPOSITIONS = {
    "am": ("an", "dem"),
    "ans": ("an", "das"),
    "aufs": ("auf", "das"),
    "beim": ("bei", "dem"),
    "fürs": ("für", "das"),
    "im": ("in", "dem"),
    "ins": ("in", "das"),
    "ums": ("um", "das"),
    "vom": ("von", "dem"),
    "zum": ("zu", "dem"),
    "zur": ("zu", "der"),
}
