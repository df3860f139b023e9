"""The co-occurrence graph of predicates and their arguments (Tuggener 2016, section 6.2). Needed for building only."""

from collections import Counter
from collections.abc import Mapping

import networkx
import numpy as np
from scipy import sparse

from spacy_coref_de.german.arguments import RELATIONS, Slot
from spacy_coref_de.semantics.selection import LARGEST_COUNT, Rows, compatibilities, row_number

SIBLINGS = 12
LEAST_SIBLING_EDGES = 5  # A noun with fewer is like another only by chance.
_BLOCK = 1000


def build_graph(
    tuples: Mapping[tuple[str, Slot], int], *, least_noun: int = 3, least_predicate: int = 10
) -> networkx.MultiGraph:
    """Nouns and predicates, joined by one edge for each relation, with its `count`. Rare words are left out."""
    nouns: Counter[str] = Counter()
    predicates: Counter[str] = Counter()
    for (noun, slot), count in tuples.items():
        nouns[noun] += count
        predicates[slot.predicate] += count
    graph = networkx.MultiGraph()
    for (noun, (predicate, relation)), count in tuples.items():
        if nouns[noun] >= least_noun and predicates[predicate] >= least_predicate and noun not in predicates:
            graph.add_node(noun, is_noun=True)
            graph.add_edge(noun, predicate, key=relation, count=count)
    return graph


def export_graph(graph: networkx.MultiGraph) -> tuple[list[str], list[str], dict[str, np.ndarray]]:
    """The nouns, the predicates, and the arrays that `Selection` reads."""
    nouns = sorted(node for node, is_noun in graph.nodes(data="is_noun") if is_noun)
    predicates = sorted(graph.nodes - nouns)
    numbers = {word: number for words in (nouns, predicates) for number, word in enumerate(words)}
    edges = [
        (numbers[noun], numbers[predicate], RELATIONS.index(relation), count)
        for noun, predicate, relation, count in graph.edges(nouns, keys=True, data="count")
    ]
    noun, predicate, relation, count = np.array(edges).T
    count = np.minimum(count, LARGEST_COUNT)
    by_noun, by_slot = row_number(noun, relation), row_number(predicate, relation)
    weights = compatibilities(by_noun, by_slot, count)
    shape = (len(nouns) * len(RELATIONS), len(predicates))
    matrix = sparse.csr_array((weights, (by_noun, predicate)), shape)
    arrays = Rows.pack("edges", by_noun, predicate, count.astype(np.uint16), shape[0])
    rows, siblings, similarities = _siblings(matrix)
    arrays |= Rows.pack("siblings", rows, siblings, similarities, shape[0])
    return nouns, predicates, arrays


def _siblings(matrix: sparse.csr_array) -> list[np.ndarray]:
    """Formula 6.9 for all pairs at once: each row's most similar nouns in the same relation, in 255ths."""
    found = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.uint8))]
    frequent = np.flatnonzero(np.diff(matrix.indptr) >= LEAST_SIBLING_EDGES)
    for relation in range(len(RELATIONS)):
        rows = frequent[frequent % len(RELATIONS) == relation]
        weights = matrix[rows]
        seen, totals = weights.sign(), weights.sum(axis=1)
        left, right = sparse.hstack([weights, seen], format="csr"), sparse.hstack([seen, weights]).T.tocsr()
        kept = min(SIBLINGS, len(rows) - 1)
        for start in range(0, len(rows) if kept > 0 else 0, _BLOCK):
            block = slice(start, start + _BLOCK)
            similarity = (left[block] @ right).toarray() / (totals[block, None] + totals)
            np.fill_diagonal(similarity[:, block], -1)
            best = np.argpartition(-similarity, kept - 1, axis=1)[:, :kept]
            values = np.rint(255 * np.take_along_axis(similarity, best, axis=1)).astype(np.uint8)
            found.append((rows[block].repeat(kept), rows[best.ravel()] // len(RELATIONS), values.ravel()))
    return [np.concatenate(column) for column in zip(*found, strict=True)]
