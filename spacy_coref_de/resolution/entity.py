"""The entity: a prototype that holds all that its mentions have revealed."""

from spacy_coref_de.resolution.markable import NAME, NOMINAL_KINDS, POSSESSIVE, Markable
from spacy_coref_de.resolution.readings import PLURAL, SINGULAR, THIRD_PERSON, narrow


class Entity:
    """One candidate, however often it was mentioned (Klenner & Tuggener 2011, section 2)."""

    __slots__ = (
        "allowed",
        "animacy",
        "clauses",
        "descriptors",
        "entity_class",
        "first_name",
        "id",
        "last",
        "mentions",
        "name",
        "nominal",
        "pronoun_readings",
        "readings",
        "role",
    )

    def __init__(self, first: Markable) -> None:
        self.id = first.index
        self.mentions = [first]
        self.last = first
        self.role = first.role
        self.nominal = first if first.kind in NOMINAL_KINDS else None  # The latest mention that is no pronoun.
        self.name = first if first.kind == NAME else None  # The fullest name.
        self.first_name = first.first_name
        self.descriptors = first.descriptors
        self.animacy = first.animacy
        self.entity_class = first.entity_class
        self.readings = first.readings & THIRD_PERSON or THIRD_PERSON
        self.allowed = first.allowed & THIRD_PERSON or THIRD_PERSON
        self.pronoun_readings = 0 if self.nominal else first.readings
        # The latest clauses in which it is an argument.
        self.clauses: tuple[int, ...] = (first.clause,) if first.is_argument else ()

    def add(self, mention: Markable) -> None:
        # A possessive does not cost an entity the salience of its role in the same sentence (thesis 5.2.1).
        if mention.kind != POSSESSIVE or mention.sentence != self.last.sentence:
            self.role = mention.role
        self.mentions.append(mention)
        self.last = mention
        self.animacy = self.animacy or mention.animacy
        self.entity_class = self.entity_class or mention.entity_class
        if mention.is_argument:
            self.clauses = (*self.clauses[-7:], mention.clause)
        if mention.kind in NOMINAL_KINDS:
            self._add_nominal(mention)
        else:
            self._add_pronoun(mention)

    def _add_nominal(self, mention: Markable) -> None:
        # Another noun may bring another gender: die Firma, der Konzern.
        self.readings = narrow(mention.readings, self.readings)
        self.allowed |= mention.allowed
        self.nominal = mention
        self.first_name = self.first_name or mention.first_name
        if mention.kind == NAME and (self.name is None or len(mention.names) > len(self.name.names)):
            self.name = mention
        self.descriptors += tuple(word for word in mention.descriptors if word not in self.descriptors)

    def _add_pronoun(self, mention: Markable) -> None:
        self.pronoun_readings |= mention.readings
        if readings := mention.readings & THIRD_PERSON:
            self.readings = self.readings & readings or readings
            # A noun's grammatical and natural gender can alternate: das Mädchen, das …, sie.
            nominal = self.nominal
            alternates = nominal is not None and nominal.animacy == "person" and not nominal.readings & PLURAL
            kept = nominal.name_gender & SINGULAR if nominal and alternates else 0
            self.allowed = narrow(self.allowed, mention.allowed | kept)
