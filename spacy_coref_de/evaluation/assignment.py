"""The best one-to-one pairing, where few pairs are possible."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

# SciPy's solver can loop forever on rounding errors, so it gets whole numbers.
_SCALE = 1 << 30
_BATCH = 1000


def best_pairs(weights: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The pairs of greatest total weight in which no row and no column occurs twice. Weights are positive."""
    row_counts, column_counts = Counter(row for row, _ in weights), Counter(column for _, column in weights)
    chosen: list[tuple[int, int]] = []
    contested: list[tuple[int, int]] = []
    for row, column in weights:
        (chosen if row_counts[row] == column_counts[column] == 1 else contested).append((row, column))
    if not contested:
        return chosen

    from scipy.sparse import csr_array, eye, hstack
    from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

    (row_names, rows), (column_names, columns) = (
        np.unique(side, return_inverse=True) for side in np.array(contested).T
    )
    matrix = csr_array((np.rint([weights[pair] * _SCALE + 1 for pair in contested]), (rows, columns)))
    size = len(row_names) + len(column_names)
    graph = csr_array((np.ones(len(rows)), (rows, columns + len(row_names))), shape=(size, size))
    components = connected_components(graph, directed=False)[1]
    # The solver is quadratic in what it gets at once, and components are independent.
    batches = np.cumsum(np.bincount(components))[components] // _BATCH
    for batch in np.unique(batches):
        own_rows, own_columns = (np.flatnonzero(side == batch) for side in np.split(batches, [len(row_names)]))
        # A spare column for each row lets it stay unpaired.
        part = hstack([matrix[own_rows][:, own_columns], eye(len(own_rows))], format="csr")
        for row, column in zip(*min_weight_full_bipartite_matching(part, maximize=True), strict=True):
            if column < len(own_columns):
                chosen.append((int(row_names[own_rows[row]]), int(column_names[own_columns[column]])))
    return chosen
