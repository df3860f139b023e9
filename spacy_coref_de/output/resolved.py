"""The text with its pronouns resolved."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from spacy.tokens import Doc

from spacy_coref_de.chains.records import ChainRecord
from spacy_coref_de.german.declension import ShortName
from spacy_coref_de.german.inflection import NOMINATIVE
from spacy_coref_de.german.passage import Passage, read_passage
from spacy_coref_de.german.short_names import joined, ranks_as_sources, short_name
from spacy_coref_de.german.substitution import replaceable_readings, required_score, substitute
from spacy_coref_de.german.syntax import Syntax
from spacy_coref_de.output.marking import SURE, entity_name, stored_records
from spacy_coref_de.resolution.markable import GROUP, NAME, NOMINAL_KINDS, NOUN, POSSESSIVE, Markable
from spacy_coref_de.resolution.readings import PLURAL, SINGULAR, THIRD_PERSON

STYLES = ("replace", "brackets")
LARGEST_GROUP = 3


class Edit(NamedTuple):
    """New text for a range of characters."""

    start: int
    end: int
    text: str


class ResolvedText(NamedTuple):
    text: str
    edits: tuple[Edit, ...]  # Sorted, not overlapping, with offsets into the original text.


def resolve_text(
    doc: Doc, *, style: Literal["replace", "brackets"] = "replace", min_score: float = SURE
) -> ResolvedText:
    """Replace third-person personal and possessive pronouns by their entity's name, or add that name in brackets.

    A pronoun stays as it is if a link between it and the nearest name or noun scored below `min_score`.
    """
    if style not in STYLES:
        raise ValueError(f"Unknown style {style!r}. Choose one of {', '.join(STYLES)}.")
    if not 0 <= min_score <= 1:
        raise ValueError(f"min_score must be a probability from 0 to 1, not {min_score!r}.")
    text, chains = doc.text, stored_records(doc)
    if not chains:
        return ResolvedText(text, ())
    namer = _Namer(read_passage(doc), chains, min_score)
    edits: list[Edit] = []
    for edit in sorted(_replacements(namer) if style == "replace" else _annotations(namer, text)):
        if not edits or edits[-1].end <= edit.start:
            edits.append(edit)
    return ResolvedText(apply_edits(text, edits), tuple(edits))


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The text after edits that are sorted and do not overlap."""
    pieces: list[str] = []
    offset = 0
    for start, end, new in edits:
        if not offset <= start <= end <= len(text):
            raise ValueError(f"The edit of characters {start} to {end} overlaps an earlier one or leaves the text.")
        pieces += text[offset:start], new
        offset = end
    return "".join(pieces) + text[offset:]


class _Link(NamedTuple):
    pronoun: Markable
    readings: int
    chain: int


class _Namer:
    """The pronouns that may be resolved, and the names of their entities."""

    def __init__(self, passage: Passage, chains: Iterable[ChainRecord], min_score: float) -> None:
        self.syntax: Syntax = passage.syntax
        self.chains = list(chains)
        single = [markable for markable in passage.markables if markable.kind != GROUP]
        # By the end of their head or, for chains that were headed by other rules, of their root.
        self._markables = {self.syntax.end_of(markable.root): markable for markable in single}
        self._markables |= {self.syntax.end_of(markable.head): markable for markable in single}
        self.links = {
            link.pronoun.head: link for number in range(len(self.chains)) for link in self._links(number, min_score)
        }
        self._names: dict[tuple[int, int], ShortName | None] = {}
        # Owners are named first, and only by proper names, so that no name is ever resolved in a circle.
        self._owners: Mapping[int, str] = {}
        self._owners = {
            token: name.before_noun
            for token, link in self.links.items()
            if link.pronoun.kind == POSSESSIVE and self._is_named(link.chain) and (name := self.name(link))
        }

    def name(self, link: _Link) -> ShortName | None:
        """From the chain's main mention or, if that gives none, from the next best."""
        key = link.chain, link.readings
        if key not in self._names:
            names = (self._name_from(members, link.readings) for members in self._sources(self.chains[link.chain]))
            self._names[key] = next(filter(None, names), None)
        return self._names[key]

    def _sources(self, chain: ChainRecord) -> list[list[Markable]]:
        """The chain's names, nouns and groups, best first, each as the markables of its heads."""
        sources = [
            [self._markables[end] for _, end in mention.heads]
            for mention in (chain.mentions[chain.main], *chain.mentions)
            if mention.kind in NOMINAL_KINDS and all(end in self._markables for _, end in mention.heads)
        ]
        ranks = ranks_as_sources(self.syntax, [members[0] for members in sources])
        return [sources[position] for position in sorted(range(len(sources)), key=ranks.__getitem__)]

    def _name_from(self, members: list[Markable], readings: int) -> ShortName | None:
        if len(members) == 1:
            return self._member_name(members[0], readings)
        if not readings & PLURAL or len(members) > LARGEST_GROUP:
            return None
        names = [name for member in members if (name := self._member_name(member, THIRD_PERSON))]
        return joined(names) if len(set(names)) == len(members) else None

    def _member_name(self, member: Markable, readings: int) -> ShortName | None:
        if member.kind in (NAME, NOUN):
            return short_name(self.syntax, member, readings, self._owners)
        link = self.links.get(member.head)
        # Only a singular is looked up, or groups of groups would have ever longer names.
        return self.name(link._replace(readings=link.readings & SINGULAR)) if link else None

    def _is_named(self, number: int) -> bool:
        chain = self.chains[number]
        return chain.mentions[chain.main].kind == NAME

    def _links(self, number: int, min_score: float) -> Iterator[_Link]:
        mentions = self.chains[number].mentions
        doubted: set[int] = set()
        addressed = False
        for position, mention in enumerate(mentions):
            if mention.kind in NOMINAL_KINDS:
                addressed = False
                continue
            pronoun = self._markables.get(mention.heads[-1][1])
            required = required_score(pronoun, min_score) if pronoun else min_score
            if mention.antecedent in doubted or (mention.score is not None and mention.score < required):
                doubted.add(position)
            if pronoun is None:
                continue
            # After a polite "Sie", one that opens a sentence is polite too.
            is_polite = addressed and bool(pronoun.readings & ~THIRD_PERSON)
            addressed = is_polite or not pronoun.readings & THIRD_PERSON
            readings = replaceable_readings(self.syntax, pronoun)
            if readings and position not in doubted and not is_polite:
                yield _Link(pronoun, readings, number)


def _replacements(namer: _Namer) -> Iterator[Edit]:
    syntax = namer.syntax
    for link in namer.links.values():
        if (name := namer.name(link)) and (found := substitute(syntax, link.pronoun, name)):
            yield Edit(syntax.offsets[found.start], syntax.end_of(found.end - 1), found.text)


def _annotations(namer: _Namer, text: str) -> Iterator[Edit]:
    """Nothing needs inflecting here, so a mention that gives no short name is quoted as it stands."""
    for token, link in namer.links.items():
        chain, name = namer.chains[link.chain], namer.name(link)
        if chain.mentions[chain.main].kind in NOMINAL_KINDS:
            label = (name and name.forms[NOMINATIVE]) or entity_name(text, chain)
            yield Edit(
                namer.syntax.offsets[token], namer.syntax.end_of(token), f"{namer.syntax.texts[token]} [{label}]"
            )
