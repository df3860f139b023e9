"""The parties to a conversation: whom ich, du and Sie stand for when each turn's speaker is known."""

from collections.abc import Sequence

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_coref_de.german.agreement import set_readings
from spacy_coref_de.german.lexicon import look_up_noun
from spacy_coref_de.german.markables import describe
from spacy_coref_de.german.nominals import make_nominal
from spacy_coref_de.german.passage import Passage, make_passage
from spacy_coref_de.german.syntax import PUNCTUATION_TAGS, Syntax
from spacy_coref_de.resolution.entity import Entity
from spacy_coref_de.resolution.loop import Candidate
from spacy_coref_de.resolution.markable import NAME, NOMINAL_KINDS, PERSONAL, POSSESSIVE, Markable
from spacy_coref_de.resolution.readings import HEARER, HEARERS, POLITE, SINGULAR, SPEAKER, SPEAKERS
from spacy_coref_de.scorers.session import Session
from spacy_coref_de.texts.cleaning import CleanText

LONGEST_NAME = 200
_GREETINGS = frozenset(("hallo", "hi", "hey", "moin", "servus", "danke", "tag", "morgen", "abend", "liebe", "lieber"))


class Parties:
    """Feeds a session. Each name goes in once, as a passage that is no part of the text, for later mentions to find."""

    def __init__(self, session: Session, vocab: Vocab) -> None:
        self._session, self._vocab = session, vocab
        self._choose, session.choose = session.choose, self._choose_within_turn
        self.named: dict[str, Markable] = {}
        self._entities: set[Entity] = set()
        self._by_word: dict[str, list[Markable]] = {}
        self._newcomer: Markable | None = None
        self._speaker: Markable | None = None
        self._addressee: Markable | None = None
        self._is_addressee_given = False
        self._awaited: Markable | None = None  # A du that was said before anyone else had spoken.

    def begin_turn(self, speaker: str | None, addressee: str | None) -> None:
        for name in (speaker, addressee):
            if name is not None and not (len(name) <= LONGEST_NAME and CleanText(name).text):
                raise ValueError(f"A speaker or addressee needs a name of 1 to {LONGEST_NAME} characters.")
        if speaker is not None and speaker == addressee:
            raise ValueError(f"{speaker!r} cannot be both speaker and addressee.")
        self._speaker, self._addressee = (None if name is None else self._party(name) for name in (speaker, addressee))
        self._is_addressee_given = addressee is not None
        if speaker is not None and addressee is None and len(self.named) <= 2:
            self._addressee = next((party for name, party in self.named.items() if name != speaker), self._awaited)

    def feed(self, passage: Passage) -> None:
        for markable in passage.markables:
            markable.bound_to = markable.bound_to or self._party_named_by(markable)
        unquoted = [markable for markable in passage.markables if not markable.quote]
        addressee, called = self._addressee, set()
        if self._speaker and not self._is_addressee_given:
            called = {m for m in unquoted if _is_called(m, passage.syntax) and not _share_name(m, addressee)}
            addressee = None if called else addressee
        for markable in unquoted:
            if markable in called:
                addressee = markable
            elif self._speaker and _is_speaker(markable):
                markable.bound_to = self._speaker
            elif addressee and _is_hearer(markable):
                markable.bound_to = addressee
        self._session.feed(passage)
        if self._speaker and len(self.named) == 1 and self._awaited is None:
            self._awaited = next(filter(_is_hearer, unquoted), None)

    def _entity(self, markable: Markable) -> Entity:
        return self._session.discourse.entities[markable.index]

    def _party(self, name: str) -> Markable:
        if name not in self.named:
            passage = _name_as_passage(self._vocab, name)
            party = self._newcomer = passage.markables[0]
            if self._awaited and len(self.named) == 1:
                awaited = self._entity(self._awaited)
                party.bound_to = self._awaited if not awaited.nominal or _share_name(party, awaited.name) else None
            self._session.feed(passage)
            self.named[name] = party
            self._entities.add(self._entity(party))
            for word in set(party.names):
                self._by_word.setdefault(word, []).append(party)
        return self.named[name]

    def _party_named_by(self, markable: Markable) -> Markable | None:
        """The one party whose name this is, or is part of. Herr Berg is not Frau Berg."""
        if markable.kind != NAME or markable.animacy not in ("person", "") or not markable.names:
            return None
        parties = [
            party
            for party in self._by_word.get(markable.names[-1], ())
            if set(markable.names) <= set(party.names)
            and (markable.name_gender or SINGULAR) & (party.name_gender or SINGULAR)
        ]
        return parties[0] if len(parties) == 1 else None

    def _choose_within_turn(self, markable: Markable, candidates: Sequence[Candidate]) -> Candidate | None:
        """Two parties are two people, and no other pronoun than ich stands for the speaker."""
        if markable is self._newcomer:
            candidates = [
                candidate
                for candidate in candidates
                if candidate.entity not in self._entities and _share_name(markable, candidate.entity.name)
            ]
        elif self._speaker and not markable.quote and markable.kind in (PERSONAL, POSSESSIVE):
            is_plural = markable.readings in (SPEAKERS, HEARERS)
            excluded = self._entities if is_plural else {self._entity(self._speaker)}
            candidates = [candidate for candidate in candidates if candidate.entity not in excluded]
            if _is_hearer(markable):
                candidates = [candidate for candidate in candidates if _can_be_addressed(candidate.entity)]
        return self._choose(markable, candidates)


def _name_as_passage(vocab: Vocab, name: str) -> Passage:
    """A person's name, parsed by hand: alone, a name is often misread, and a user name always is."""
    words = CleanText(name).text.split()
    root = len(words) - 1
    titles = int(root > 0 and look_up_noun(words[0].lower()).animacy == "person")
    doc = Doc(
        vocab,
        words,
        tags=["NN"] * titles + ["NE"] * (len(words) - titles),
        heads=[root] * len(words),
        deps=["pnc"] * root + ["ROOT"],
        ents=["O"] * titles + ["B-PER"] + ["I-PER"] * (root - titles),
    )
    syntax = Syntax(doc)
    party = make_nominal(syntax, root, list(range(len(words))))
    describe(party, syntax)
    set_readings([party], syntax)
    return make_passage(syntax, [party], reflexives=False)


def _share_name(markable: Markable, other: Markable | None) -> bool:
    return other is not None and not set(markable.names).isdisjoint(other.names)


def _is_speaker(markable: Markable) -> bool:
    return markable.kind not in NOMINAL_KINDS and markable.readings == SPEAKER


def _is_hearer(markable: Markable) -> bool:
    return markable.kind not in NOMINAL_KINDS and markable.readings in (HEARER, POLITE)


def _can_be_addressed(entity: Entity) -> bool:
    return entity.animacy == "person" if entity.nominal else bool(entity.pronoun_readings & (HEARER | POLITE))


def _is_called(markable: Markable, syntax: Syntax) -> bool:
    """Whether a name is set off as in „Carla, kommst du?“, so that du may be somebody new."""
    if markable.kind != NAME or markable.animacy != "person":
        return False
    before, after = markable.start - 1, markable.end
    is_set_off = before < 0 or syntax.tags[before] in PUNCTUATION_TAGS or syntax.words[before] in _GREETINGS
    return is_set_off and (after == len(syntax) or syntax.tags[after] in PUNCTUATION_TAGS)
