"""Other ways for a pronoun to reach its candidates."""

from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.loop import Discourse
from spacy_coref_de.resolution.markable import Markable
from spacy_coref_de.scorers.salience.access import EntityAccess, Option


class MentionAccess(EntityAccess):
    """The mention-pair model (Tuggener 2016, table 5.3): each mention is a candidate, and no link changes it.

    The loop still puts linked mentions in one chain, which is the transitive closure.
    """

    def __init__(self) -> None:
        super().__init__()
        self._alone: dict[Markable, Entity] = {}

    def prototype(self, markable: Markable, discourse: Discourse) -> Entity:
        if markable not in self._alone:
            self._alone[markable] = Entity(markable)
        return self._alone[markable]


class RestrictedAccess(EntityAccess):
    """A markable that is in no chain counts only if it is nearer than all candidates that are in one.

    Klenner & Tuggener 2011, section 2.1.
    """

    def options(self, pronoun: Markable, discourse: Discourse) -> list[Option]:
        kept, is_past_chain = [], False
        for option in super().options(pronoun, discourse):
            is_chain = len(option.prototype.mentions) > 1
            if is_chain or not is_past_chain:
                kept.append(option)
            is_past_chain = is_past_chain or is_chain
        return kept
