import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from spacy_coref_de.texts.steady_ops import SteadyOps, fastest_steady_ops


@given(st.integers(1, 600), st.integers(0, 599), st.sampled_from([(288, 288), (576, 288), (96, 17), (64, 384)]))
def test_a_row_gets_the_same_product_in_any_matrix(rows, start, shape):
    random, start = np.random.default_rng(rows), start % rows
    x, weights = (random.standard_normal((count, shape[0]), np.float32) for count in (rows, shape[1]))
    with threadpool_limits(1):
        ops = fastest_steady_ops()
        whole, part = ops.gemm(x, weights, trans2=True), ops.gemm(x[start:], weights, trans2=True)
    assert np.array_equal(whole[start:], part)
    assert np.allclose(whole, x @ weights.T, atol=1e-3)


def test_a_blas_that_rounds_by_place_is_not_used(monkeypatch):
    monkeypatch.setattr(SteadyOps, "gemm", lambda self, x, y, trans2: x @ y.T + len(x))
    assert fastest_steady_ops().use_blis
