"""Fast matrix products whose rounding does not depend on the batch.

NumPy's BLAS is several times faster than the BLIS in Thinc's wheels. But it rounds a row differently according to its
place in the matrix, and that can tip a parser's decision, so a document's result would depend on its neighbours.
"""

from typing import Any

import numpy as np
from thinc.api import NumpyOps

# OpenBLAS's AVX2 kernel takes rows by twelves, and sums the first six in another order than the last six.
HALF_TILE = 6
# Small matrices, and rows left over from the tiles, have kernels of their own.
ROWS = 96


class SteadyOps(NumpyOps):
    """Puts each row into the half of a tile that its own content selects, in a matrix of whole tiles."""

    def __init__(self) -> None:
        super().__init__(use_blis=False)

    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        if trans1 or out is not None or x.dtype != np.float32 or not x.size:
            return super().gemm(x, y, out=out, trans1=trans1, trans2=trans2)
        middle = x.shape[1] // 2
        halves = np.bitwise_xor.reduce(x[:, middle : middle + 8].view(np.int32), axis=1) >> 4 & 1
        seconds = np.cumsum(halves)
        turns = np.where(halves, seconds - 1, np.arange(len(x)) - seconds)
        places = turns + (turns // HALF_TILE + halves) * HALF_TILE
        sources = np.zeros((places.max() // ROWS + 1) * ROWS, np.intp)
        sources[places] = np.arange(len(x))
        return super().gemm(x[sources], y, trans2=trans2)[places]


def fastest_steady_ops() -> NumpyOps:
    """`SteadyOps` if a trial shows that it suits this machine's BLAS. Else BLIS, which treats all rows alike."""
    ops, random = SteadyOps(), np.random.default_rng(0)
    for inputs, outputs in ((288, 288), (96, 52), (64, 1024)):
        x, weights = (random.standard_normal((rows, inputs), np.float32) for rows in (400, outputs))
        whole = ops.gemm(x, weights, trans2=True)
        for part in (slice(7, 8), slice(3, 40), slice(101, 400)):
            if not np.array_equal(ops.gemm(x[part], weights, trans2=True), whole[part]):
                return NumpyOps()
    return ops
