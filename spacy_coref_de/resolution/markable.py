"""The markable: a phrase that may refer to something."""

from dataclasses import dataclass, field

from spacy_coref_de.resolution.readings import THIRD_PERSON

NAME, NOUN, GROUP = "name", "noun", "group"
PERSONAL, POSSESSIVE, DEMONSTRATIVE, INDEFINITE = "personal", "possessive", "demonstrative", "indefinite"
RELATIVE, ATTRIBUTIVE_RELATIVE, REFLEXIVE = "relative", "attributive_relative", "reflexive"
KINDS = (NAME, NOUN, GROUP, PERSONAL, POSSESSIVE, DEMONSTRATIVE, INDEFINITE, RELATIVE, ATTRIBUTIVE_RELATIVE, REFLEXIVE)
NOMINAL_KINDS = frozenset((NAME, NOUN, GROUP))

SUBJECT, OBJECT, DATIVE, PREPOSITIONAL = "subject", "object", "dative", "prepositional"
GENITIVE, DETERMINER, PREDICATE, FRAGMENT, OTHER = "genitive", "determiner", "predicate", "fragment", "other"
ROLES = (SUBJECT, OBJECT, DATIVE, PREPOSITIONAL, GENITIVE, DETERMINER, PREDICATE, FRAGMENT, OTHER)

ANIMACIES = ("", "person", "animal", "collective", "thing")


@dataclass(slots=True, eq=False)
class Markable:
    """A phrase with all that its own sentence reveals about it. An empty string means unknown or absent.

    Tokens, sentences, paragraphs and quotes are counted from the start of the text, also when it arrives in pieces.
    """

    kind: str
    start: int
    end: int
    heads: tuple[int, ...]  # The name's last word if there is a name, else the head noun. One per member of a group.
    root: int  # The token through which the phrase hangs in the parse.
    word: str = ""  # The first head, in lower case.
    lemma: str = ""
    sentence: int = 0
    paragraph: int = 0

    role: str = OTHER
    host_role: str = ""  # For a determiner or genitive: the role of the noun that it belongs to.
    verb: str = ""  # The lemma of the clause's main verb.
    passive: bool = False
    clause: int = -1  # Equal for all markables of one clause.
    clause_type: str = "none"  # Or main, adverbial, complement, relative, infinitive.
    is_argument: bool = False  # A subject or object, so that no other argument of its clause can be the same thing.
    preposition: str = ""
    connector: str = ""
    definiteness: str = ""  # Bare, definite, indefinite, demonstrative, possessed, quantified, negated or numbered.
    doubtful: bool = False  # Found by its form, against the tagger.
    is_empty: bool = False  # A pronoun that only fills a place.

    readings: int = THIRD_PERSON  # The likely ones.
    allowed: int = THIRD_PERSON  # All that are not certainly wrong.
    entity_class: str = ""
    animacy: str = ""
    name_gender: int = 0
    names: tuple[str, ...] = ()  # The words of its name, in lower case.
    first_name: str = ""
    descriptors: tuple[str, ...] = ()  # Lemmas of the nouns that describe it: head, title, apposition, predicate.
    modifiers: tuple[str, ...] = ()  # Lemmas of its adjectives and numbers, and of the nouns attached to it.

    quote: int = 0  # The number of the direct speech that it stands in; 0 outside.
    speaker: "Markable | None" = field(default=None, repr=False)
    addressee: "Markable | None" = field(default=None, repr=False)
    members: "tuple[Markable, ...]" = field(default=(), repr=False)
    bound_to: "Markable | None" = field(default=None, repr=False)  # An antecedent that needs no scorer.
    index: int = -1  # Its turn in the resolver.

    @property
    def head(self) -> int:
        return self.heads[0]
