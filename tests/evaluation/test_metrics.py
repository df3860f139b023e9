from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_de.evaluation import score_chains
from spacy_coref_de.evaluation.assignment import best_pairs

partitions = st.dictionaries(st.integers(0, 11), st.integers(0, 4), min_size=1).map(
    lambda labels: [{mention for mention in labels if labels[mention] == label} for label in set(labels.values())]
)


def test_figures_worked_out_by_hand():
    scores = score_chains([(["abc", "defg"], ["ab", "cd", "fghi"])])
    expected = {
        "mentions": (6 / 8, 6 / 7),
        "muc": (2 / 5, 2 / 5),
        "bcub": (4 / 8, (5 / 3 + 5 / 4) / 7),
        "ceafm": (4 / 8, 4 / 7),
        "ceafe": (1.3 / 3, 1.3 / 2),
        "blanc": ((2 / 8 + 8 / 20) / 2, (2 / 9 + 8 / 12) / 2),
        "lea": ((2 + 4 / 6) / 8, (1 + 4 / 6) / 7),
    }
    for metric, figures in expected.items():
        assert scores[metric][:2] == pytest.approx(figures), metric
    assert scores["conll"].f == pytest.approx((0.4 + 5 / 11 + 0.52) / 3)


@given(partitions, partitions)
def test_ceaf_finds_the_best_pairing(key, response):
    padded = response + [set()] * (len(key) - len(response))
    pairings = [list(zip(key, order, strict=True)) for order in permutations(padded, len(key))]
    scores = score_chains([(key, response)])
    assert scores["ceafm"].r * sum(map(len, key)) == pytest.approx(max(sum(len(k & r) for k, r in p) for p in pairings))
    best = max(sum(2 * len(k & r) / (len(k) + len(r)) for k, r in pairing) for pairing in pairings)
    assert scores["ceafe"].r * len(key) == pytest.approx(best)


@given(partitions, partitions)
def test_blanc_by_counting_equals_blanc_by_listing(key, response):
    def links(chains):
        together = {pair for chain in chains for pair in combinations(sorted(chain), 2)}
        return together, set(combinations(sorted(set().union(*chains)), 2)) - together

    recalls = [len(k & r) / len(k) for k, r in zip(links(key), links(response), strict=True) if k]
    assert score_chains([(key, response)])["blanc"].r == pytest.approx(sum(recalls) / max(len(recalls), 1))


def test_pairing_spans_many_batches():
    # In each block, taking the heaviest pair first would be wrong.
    block = {(0, 0): 3, (0, 1): 2, (1, 0): 2}
    weights = {(row + i, column + i): weight for i in range(0, 4000, 2) for (row, column), weight in block.items()}
    assert sorted(best_pairs(weights)) == [(row, row ^ 1) for row in range(4000)]


def test_nothing_scores_zero():
    assert {score.f for score in score_chains([(["ab"], []), ([], [])]).values()} == {0}


def test_a_repeated_mention_is_refused():
    with pytest.raises(ValueError, match="only once"):
        score_chains([(["ab", "bc"], [])])
