"""Turning pair probabilities into chains by integer linear programming, in place of the transitive closure."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from math import prod

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import breadth_first_order, connected_components

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.resolution.loop import Candidate, Discourse, resolve
from spacy_coref_de.resolution.markable import Markable
from spacy_coref_de.scorers.protocol import Judge, Rejection
from spacy_coref_de.scorers.salience.access import is_weighed

Pair = tuple[int, int]  # The smaller first.

MOST_PAIRS = 20_000
BREAK_EVEN = 0.3  # The probability above which a pair gains. At a half, most pronouns stay unresolved.
RULE_GAIN = 5.0  # A rule's link gives way only to many pronouns, whose pairs gain less than 1 each.
_EXCLUSIVE = ("agreement", "binding")


def cluster(size: int, gains: Mapping[Pair, float], exclusive: Collection[Pair]) -> list[int]:
    """Each item's cluster, such that the pairs within clusters gain most and none is exclusive.

    There is a variable for each pair with a gain. Constraints are added as solutions break them.
    """
    exclusive = set(exclusive)
    gains = {pair: gain for pair, gain in gains.items() if pair not in exclusive}
    columns = {pair: column for column, pair in enumerate(gains)}
    linked = {pair for pair, gain in gains.items() if gain > 0}
    cells: list[tuple[float, int, int]] = []
    bounds: list[int] = []
    while True:
        ends = np.array(sorted(linked), int).reshape(-1, 2).T
        graph = csr_matrix((np.ones(len(linked)), tuple(ends)), (size, size))
        clusters = connected_components(graph, directed=False)[1].tolist()
        broken = [(a, b) for a, b in (*gains, *exclusive) if clusters[a] == clusters[b] and (a, b) not in linked]
        if not broken:
            return clusters
        for pair, path in _paths(graph, broken):
            # Linking all of a path links its ends.
            cells += [(1.0, len(bounds), columns[step]) for step in path]
            if pair in columns:
                cells.append((-1.0, len(bounds), columns[pair]))
            bounds.append(len(path) - 1)
        values, rows, places = zip(*cells, strict=True)
        constraints = LinearConstraint(csr_matrix((values, (rows, places)), (len(bounds), len(columns))), ub=bounds)
        result = milp(-np.array(list(gains.values())), integrality=1, bounds=Bounds(0, 1), constraints=constraints)
        if not result.success:
            raise RuntimeError(f"The ILP solver failed: {result.message}")
        linked = {pair for pair, value in zip(gains, result.x, strict=True) if value > 0.5}


def _paths(graph: csr_matrix, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, list[Pair]]]:
    """A shortest path between the two ends of each pair."""
    source = -1
    for first, second in sorted(pairs):
        if first != source:
            source, before = first, breadth_first_order(graph, first, directed=False)[1].tolist()
        path = [second]
        while path[-1] != first:
            path.append(before[path[-1]])
        yield (first, second), [(min(step), max(step)) for step in pairwise(path)]


class ClusteringJudge:
    """Clusters each passage on its own, from all pairs that a mention-pair judge gives a probability."""

    def __init__(self, start: Callable[[], Judge]) -> None:
        self._start = start
        self._antecedents: dict[Markable, Markable] = {}
        self._rejections: dict[Markable, Sequence[Rejection]] = {}

    def prepare(self, passage: Passage) -> list[Markable]:
        judge, discourse = self._start(), Discourse()
        gains: dict[Pair, float] = {}
        exclusive: list[Pair] = []
        self._antecedents, self._rejections = {}, {}

        def collect(markable: Markable, candidates: Sequence[Candidate]) -> None:
            rejections = self._rejections[markable] = judge.rejections(markable, discourse)
            for _, antecedent, _, factors in candidates:
                gain = prod((factors or {}).values()) - BREAK_EVEN if is_weighed(markable) else RULE_GAIN
                gains[antecedent.index, markable.index] = gain
            if is_weighed(markable):
                exclusive.extend((other.index, markable.index) for other, why in rejections if why in _EXCLUSIVE)
            if len(gains) > MOST_PAIRS:
                raise ValueError(f"ILP clustering takes {MOST_PAIRS:,} pairs at most. Split the text into passages.")

        resolve(judge.prepare(passage), discourse, judge.rank, collect)
        latest: dict[int, Markable] = {}
        clusters = cluster(len(discourse.markables), gains, exclusive)
        for markable, number in zip(discourse.markables, clusters, strict=True):
            if number in latest:
                self._antecedents[markable] = latest[number]
            latest[number] = markable
        return discourse.markables

    def rank(self, markable: Markable, discourse: Discourse) -> list[Candidate]:
        antecedent = self._antecedents.get(markable)
        return [] if antecedent is None else [Candidate(discourse.entities[antecedent.index], antecedent, 1.0)]

    def rejections(self, markable: Markable, discourse: Discourse) -> Sequence[Rejection]:
        return self._rejections.get(markable, ())
