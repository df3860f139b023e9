"""ARCS, the application-related coreference scores (Tuggener 2016, sections 3.2, 3.4.3 and 5.4.3).

Every mention that has an antecedent in the key or the response is judged on its own.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from spacy_coref_de.evaluation.alignment import Alignment, ScoredMention
from spacy_coref_de.evaluation.heads import NOMINAL, THIRD
from spacy_coref_de.evaluation.metrics import Score

CRITERIA = "immediate", "inferred", "any", "anchor"
TP, WL, FN, FP, TN = "tp", "wl", "fn", "fp", "tn"

_Chain = list[ScoredMention]
_Links = dict[ScoredMention, ScoredMention]


class Judgement(NamedTuple):
    number: int  # The document's place among the alignments.
    document: str
    mention: ScoredMention
    outcome: str


class Counts(NamedTuple):
    """Right links, wrong links, missing links, and links from mentions that have no antecedent."""

    tp: int = 0
    wl: int = 0
    fn: int = 0
    fp: int = 0

    @property
    def score(self) -> Score:
        return Score.from_counts(self.tp, self.tp + self.wl + self.fn, self.tp, self.tp + self.wl + self.fp)

    @property
    def accuracy(self) -> float:
        """The share of right links among those from mentions that have an antecedent (equation 3.2)."""
        return self.tp / (self.tp + self.wl) if self.tp else 0.0


def judge(alignments: Iterable[Alignment], criterion: str = "inferred") -> list[Judgement]:
    """The outcome of each mention, in the order of the text."""
    if criterion not in CRITERIA:
        raise ValueError(f"Unknown ARCS criterion {criterion!r}. Choose from {', '.join(CRITERIA)}.")
    return [
        Judgement(number, alignment.id, mention, outcome)
        for number, alignment in enumerate(alignments)
        for mention, outcome in sorted(_outcomes(alignment, criterion), key=lambda pair: pair[0].head)
    ]


def _outcomes(alignment: Alignment, criterion: str) -> Iterator[tuple[ScoredMention, str]]:
    key, response = alignment.key, alignment.response
    if criterion == "anchor":
        shared = _anchors(key).keys() & _anchors(response).keys()
        expected, given = (_anchor_links(chains, shared) for chains in (key, response))
    else:
        link = _nominal_links if criterion == "inferred" else _immediate_links
        expected, given = link(key), link(response)
    entities = {mention: number for number, chain in enumerate(key) for mention in chain}
    if criterion == "any":
        right = {mention for chain in response for mention in _after_their_like(chain, entities)}
    elif criterion == "inferred":
        right = {mention for mention in given if entities.get(given[mention]) == entities.get(mention)}
    else:
        right = {mention for mention in given if given[mention] == expected.get(mention)}
    yield from ((mention, TP if mention in right else WL if mention in given else FN) for mention in expected)
    yield from ((mention, FP) for mention in given if mention not in expected)


def _immediate_links(chains: list[_Chain]) -> _Links:
    return {mention: antecedent for chain in chains for antecedent, mention in pairwise(chain)}


def _nominal_links(chains: list[_Chain]) -> _Links:
    links = {}
    for chain in chains:
        nearest = None
        for mention in chain:
            if nearest is not None:
                links[mention] = nearest
            if mention.kind == NOMINAL:
                nearest = mention
    return links


def _after_their_like(chain: _Chain, entities: dict[ScoredMention, int]) -> Iterator[ScoredMention]:
    """The mentions of a response chain that follow one of the same key chain."""
    seen = set()
    for mention in filter(entities.__contains__, chain):
        if entities[mention] in seen:
            yield mention
        seen.add(entities[mention])


def _anchors(chains: list[_Chain]) -> dict[ScoredMention, _Chain]:
    """Chains by their first nominal mention."""
    firsts = (next((mention for mention in chain if mention.kind == NOMINAL), None) for chain in chains)
    return {anchor: chain for anchor, chain in zip(firsts, chains, strict=True) if anchor is not None}


def _anchor_links(chains: list[_Chain], shared: set[ScoredMention]) -> _Links:
    anchored = ((anchor, chain) for anchor, chain in _anchors(chains).items() if anchor in shared)
    return {mention: anchor for anchor, chain in anchored for mention in chain if mention != anchor}


def entity_detection(alignments: Iterable[Alignment]) -> Counts:
    """How many chains have the same anchor on both sides. The anchor criterion judges the mentions of these."""
    tp = fn = fp = 0
    for alignment in alignments:
        key, response = _anchors(alignment.key).keys(), _anchors(alignment.response).keys()
        tp, fn, fp = tp + len(key & response), fn + len(key - response), fp + len(response - key)
    return Counts(tp=tp, fn=fn, fp=fp)


def only_entities(alignments: Iterable[Alignment], entity: str) -> list[Alignment]:
    """Only the chains whose anchor is a name of one class, such as "PER"."""

    def kept(chains: list[_Chain]) -> list[_Chain]:
        return [chain for anchor, chain in _anchors(chains).items() if anchor.entity == entity]

    return [each._replace(key=kept(each.key), response=kept(each.response)) for each in alignments]


def third_person(judgements: Iterable[Judgement]) -> list[Judgement]:
    """Those of third-person personal and possessive pronouns other than *es*."""
    return [judgement for judgement in judgements if judgement.mention.kind == THIRD]


def count(judgements: Iterable[Judgement]) -> Counts:
    return Counts(**Counter(judgement.outcome for judgement in judgements))


def count_by(judgements: Iterable[Judgement], by: str | Callable[[ScoredMention], Hashable] = "pos") -> dict:
    """Counts for each value of a mention's attribute, such as "pos" or "lemma", or of a function. Commonest first."""
    groups = defaultdict(list)
    for judgement in judgements:
        groups[getattr(judgement.mention, by) if isinstance(by, str) else by(judgement.mention)].append(judgement)
    return {value: count(group) for value, group in sorted(groups.items(), key=lambda item: -len(item[1]))}


def success_rate(judgements: Iterable[Judgement], resolvable: Container[tuple[str, int]]) -> float:
    """Accuracy over the mentions that had a right antecedent among their candidates (equation 3.3).

    `resolvable` names each by its document's id and the offset of its head.
    """
    return count(each for each in judgements if (each.document, each.mention.head[0]) in resolvable).accuracy
