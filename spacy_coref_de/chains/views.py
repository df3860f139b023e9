"""What `doc._.coref_chains` returns. Names and printed forms agree with coreferee's."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar, overload

from spacy.tokens import Doc, Span, Token

from spacy_coref_de.chains.records import ChainRecord, MentionRecord
from spacy_coref_de.chains.storage import read_chains, span_at

Item = TypeVar("Item")


class Alternative(NamedTuple):
    """An entity that lost a link: one of its mentions, and its score."""

    span: Span
    score: float


class _View(Sequence[Item]):
    """A sequence whose items are made on demand, so that reading one of them costs the same in a text of any length."""

    @abstractmethod
    def _item(self, position: int) -> Item: ...

    @overload
    def __getitem__(self, position: int) -> Item: ...
    @overload
    def __getitem__(self, position: slice) -> list[Item]: ...
    def __getitem__(self, position: int | slice) -> Item | list[Item]:
        return (
            list(map(self._item, range(len(self))[position])) if isinstance(position, slice) else self._item(position)
        )

    def __iter__(self) -> Iterator[Item]:
        return map(self._item, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _View | list) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(list(self))


class Mention:
    """One reference to an entity. It iterates over the token indexes of its heads."""

    __slots__ = ("chain", "record")

    def __init__(self, chain: "Chain", record: MentionRecord) -> None:
        self.chain = chain
        self.record = record

    @property
    def span(self) -> Span:
        return span_at(self.chain.doc, self.record.start, self.record.end, self.record.kind)

    @property
    def kind(self) -> str:
        return self.record.kind

    @property
    def token_indexes(self) -> list[int]:
        """The head, or each member's head for a group."""
        return [span_at(self.chain.doc, start, end).end - 1 for start, end in self.record.heads]

    @property
    def root_index(self) -> int:
        return self.token_indexes[0]

    @property
    def antecedent(self) -> "Mention | None":
        """The mention that this one was linked to. None for the one that opened the chain."""
        position = self.record.antecedent
        return None if position is None else self.chain[position]

    @property
    def score(self) -> float | None:
        """The probability of the link to `antecedent`."""
        return self.record.score

    @property
    def alternatives(self) -> list[Alternative]:
        """The runners-up of the link, best first."""
        return [Alternative(span_at(self.chain.doc, start, end), p) for start, end, p in self.record.alternatives]

    @property
    def pretty_representation(self) -> str:
        heads = [f"{self.chain.doc[index].text}({index})" for index in self]
        return heads[0] if len(heads) == 1 else f"[{'; '.join(heads)}]"

    def __iter__(self) -> Iterator[int]:
        return iter(self.token_indexes)

    def __len__(self) -> int:
        return len(self.record.heads)

    def __getitem__(self, position: int) -> int:
        return self.token_indexes[position]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mention) or self.record.heads != other.record.heads:
            return False
        return self.chain.doc is other.chain.doc or self.chain.doc.text == other.chain.doc.text

    def __hash__(self) -> int:
        return hash(self.record.heads)

    def __repr__(self) -> str:
        return str(self.token_indexes)


class Mentions(_View[Mention]):
    def __init__(self, chain: "Chain") -> None:
        self._chain = chain

    def _item(self, position: int) -> Mention:
        return self._chain[position]

    def __len__(self) -> int:
        return len(self._chain)


class Chain(_View[Mention]):
    """The mentions of one entity, in the order of the text."""

    def __init__(self, doc: Doc, record: ChainRecord, index: int) -> None:
        self.doc = doc
        self.record = record
        self.index = index  # type: ignore[assignment, method-assign]

    @property
    def mentions(self) -> Mentions:
        return Mentions(self)

    @property
    def most_specific_mention_index(self) -> int:
        return self.record.main

    @property
    def main(self) -> Mention:
        """The most specific mention: a name before a noun, a noun before a pronoun."""
        return self[self.record.main]

    @property
    def pretty_representation(self) -> str:
        return f"{self.index}: {', '.join(mention.pretty_representation for mention in self)}"

    def _item(self, position: int) -> Mention:
        return Mention(self, self.record.mentions[position])

    def __len__(self) -> int:
        return len(self.record.mentions)

    def __repr__(self) -> str:
        return f"{self.index}: {', '.join(map(repr, self))}"


class Chains(_View[Chain]):
    """The chains of a Doc or of one token, ordered by first mention."""

    def __init__(self, doc: Doc, records: Sequence[ChainRecord], numbers: Sequence[int]) -> None:
        self.doc = doc
        self._records = records
        self._numbers = numbers

    @property
    def chains(self) -> list[Chain]:
        return list(self)

    @property
    def pretty_representation(self) -> str:
        return "; ".join(chain.pretty_representation for chain in self)

    def print(self) -> None:
        print("\n".join(chain.pretty_representation for chain in self))

    @staticmethod
    def resolve(token: Token) -> list[Token] | None:
        """The heads of the most specific mention of what the token refers to; for a group, of each member.

        None if the token is in no chain, or is itself that mention.
        """
        heads = sorted(_referents(token, frozenset()))
        return None if heads == [token.i] else [token.doc[head] for head in heads]

    def _item(self, position: int) -> Chain:
        number = self._numbers[position]
        return Chain(self.doc, self._records[number], number)

    def __len__(self) -> int:
        return len(self._numbers)


def chains_of_doc(doc: Doc) -> Chains | None:
    """All chains, or None if the Doc was never resolved."""
    stored = read_chains(doc)
    return None if stored is None else Chains(doc, stored.chains, range(len(stored.chains)))


def chains_of_token(token: Token) -> Chains | None:
    """The chains in which the token heads a mention, alone or as a member of a group."""
    stored = read_chains(token.doc)
    if stored is None:
        return None
    return Chains(token.doc, stored.chains, sorted({chain for chain, _ in stored.headed_by(token)}))


def _referents(token: Token, visited: frozenset[int]) -> set[int]:
    stored = read_chains(token.doc)
    if stored is not None and token.i not in visited:
        for number, position in stored.headed_by(token):
            chain = Chain(token.doc, stored.chains[number], number)
            if len(chain[position]) == 1:
                if len(chain.main) == 1:
                    return {chain.main.root_index}
                return {head for member in chain.main for head in _referents(token.doc[member], visited | {token.i})}
    return {token.i}
