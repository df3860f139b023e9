"""Deciding which mentions of a response are mentions of the key."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_coref_de.chains.records import Offsets
from spacy_coref_de.corpora.document import Document, Mention
from spacy_coref_de.evaluation.assignment import best_pairs
from spacy_coref_de.evaluation.heads import KINDS, Parse
from spacy_coref_de.evaluation.offsets import chains_on

MATCHES = "head", "strict-head", "exact"


@dataclass(frozen=True, slots=True)
class ScoredMention:
    """A mention as scoring sees it. Two are equal if they match. Offsets count characters in the key's text."""

    identity: Hashable = field(repr=False)
    span: Offsets = field(compare=False)
    head: Offsets = field(compare=False)
    word: str = field(compare=False)  # The head's text.
    kind: str = field(compare=False)
    pos: str = field(compare=False)
    lemma: str = field(compare=False)
    entity: str = field(compare=False)


class Alignment(NamedTuple):
    """One document's chains in the order of their heads. A response mention that matches is the key's own."""

    id: str
    text: str
    key: list[list[ScoredMention]]
    response: list[list[ScoredMention]]


class _Candidate(NamedTuple):
    chain: int
    mention: Mention
    heads: list[int]
    is_group: bool
    signature: Hashable  # Equal for mentions that may match.


class Aligner:
    """Aligns responses with one key. `parsed` gives tags and dependencies for the key's text, if the key has none."""

    def __init__(
        self, key: Document, parsed: Document | None = None, *, match: str = "head", singletons: bool = False
    ) -> None:
        if match not in MATCHES:
            raise ValueError(f"Unknown match {match!r}. Choose from {', '.join(MATCHES)}.")
        if unknown := set(key.unlabelled) - set(KINDS):
            raise ValueError(f'Document {key.id}: "unlabelled" may list {", ".join(KINDS)}, but not {min(unknown)!r}.')
        self._key, self._match, self._smallest = key, match, 1 if singletons else 2
        self._parse = Parse(parsed or key)
        self._candidates = self._read(key.chains)
        self._counts: Counter[Hashable] = Counter()
        self._mentions = [self._scored(candidate, self._counts) for candidate in self._candidates]

    def align(self, response: Document) -> Alignment:
        candidates = self._read(chains_on(response, self._key))
        partners: dict[int, int] = {}
        self._pair(candidates, partners, lambda candidate: candidate.signature)
        if self._match == "head":
            # Where the parse misleads, nearly equal spans still match.
            self._pair(candidates, partners, lambda candidate: self._parse.core(candidate.mention.extent))
        counts = self._counts.copy()
        mentions = [
            self._mentions[partners[number]] if number in partners else self._scored(candidate, counts)
            for number, candidate in enumerate(candidates)
        ]
        key_chains = _chains(self._candidates, self._mentions)
        return Alignment(self._key.id, self._key.text, key_chains, _chains(candidates, mentions))

    def _read(self, chains: list[list[Mention]]) -> list[_Candidate]:
        """The mentions that count. Of a mention given twice, the first counts."""
        candidates: list[_Candidate] = []
        seen: set[Hashable] = set()
        for number, chain in enumerate(chains):
            kept = []
            for mention in chain if len(chain) >= self._smallest else ():
                if self._match == "exact" and mention.start is None:
                    raise ValueError(f"Document {self._key.id} has mentions without spans, which only match by head.")
                candidate = self._candidate(number, mention)
                if candidate is None:
                    continue
                marks: list[Hashable] = [(candidate.signature, mention.extent)]
                if self._match == "head":
                    marks.append((candidate.signature, number))  # A name and its apposition are one mention.
                if seen.isdisjoint(marks):
                    seen.update(marks)
                    kept.append(candidate)
            candidates += kept if len(kept) >= self._smallest else []
        return candidates

    def _candidate(self, chain: int, mention: Mention) -> _Candidate | None:
        """None for a kind of mention that the key leaves out."""
        heads = self._parse.heads_of(mention)
        if not heads:
            return None
        members = self._parse.members(heads, mention.extent)
        is_group = len(members) > 1
        if self._key.unlabelled and self._parse.describe(heads, is_group).kind in self._key.unlabelled:
            return None
        signature = {"head": members, "strict-head": heads[0], "exact": mention.extent}[self._match]
        return _Candidate(chain, mention, heads, is_group, signature)

    def _scored(self, candidate: _Candidate, counts: Counter[Hashable]) -> ScoredMention:
        """Mentions that share a signature are numbered, to tell them apart."""
        counts[candidate.signature] += 1
        head = min(candidate.heads)
        return ScoredMention(
            (candidate.signature, counts[candidate.signature]),
            candidate.mention.extent,
            self._parse.tokens[head],
            self._parse.form(head),
            *self._parse.describe(candidate.heads, candidate.is_group),
        )

    def _pair(self, response: list[_Candidate], partners: dict[int, int], by: Callable[[_Candidate], Hashable]) -> None:
        """Add pairs of mentions, both still unpaired, that agree in `by`. Among several, the overlap decides."""
        taken = set(partners.values())
        free = defaultdict(list)
        for number, candidate in enumerate(self._candidates):
            if number not in taken:
                free[by(candidate)].append(number)
        free.pop((), None)
        weights = {
            (number, partner): _likeness(self._candidates[partner].mention.extent, candidate.mention.extent)
            for number, candidate in enumerate(response)
            if number not in partners
            for partner in free.get(by(candidate), ())
        }
        partners.update(best_pairs(weights))


def _likeness(key: Offsets, response: Offsets) -> float:
    """Equal spans first, as in the CorefUD scorer; then the share of the key's span that is covered."""
    overlap = min(key[1], response[1]) - max(key[0], response[0])
    return 4.0 if key == response else max(overlap, 0.5) / (key[1] - key[0])


def _chains(candidates: list[_Candidate], mentions: list[ScoredMention]) -> list[list[ScoredMention]]:
    chains = defaultdict(list)
    for candidate, mention in zip(candidates, mentions, strict=True):
        chains[candidate.chain].append(mention)
    return [sorted(chain, key=lambda mention: (mention.head, mention.span)) for chain in chains.values()]
