from dataclasses import asdict

import numpy as np
import pytest
from thinc.api import Model

from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.pipeline.factories import make_optimizer, make_ranker
from spacy_coref_de.scorers.ranker.network import Scores
from spacy_coref_de.scorers.ranker.scorer import Ranker, Settings
from spacy_coref_de.scorers.ranker.tape import Tape
from spacy_coref_de.scorers.ranker.weights import Shape
from spacy_coref_de.scorers.store import load_scorer

TEXT = "Anna Berg leitet die Firma. Sie hat sie mit ihrem Bruder gegründet, der sie berät."


@pytest.mark.parametrize("shape", [Shape(), Shape(surroundings=0, review=0)])
def test_gradients_agree_with_finite_differences(parser, monkeypatch, shape):
    passage = read_passage(parser(TEXT))
    np.random.seed(0)
    ranker = Ranker.untrained(iter([passage]), shape, Settings(0.5, None, 0), least_count=1)
    network, rng = ranker.network, np.random.default_rng(0)
    (block,) = ranker.study(passage, {}).blocks
    values = rng.integers(100, size=(5, 18))
    # The review takes the first probabilities as given, and no gradient flows through them.
    given = network.score_pairs(block)[0].probabilities(block)
    monkeypatch.setattr(Scores, "probabilities", lambda *_: given)

    def run():
        tape = Tape(network.model, 0.2, np.random.default_rng(1))
        scores = [column for each in network.score_pairs(block, tape) for column in each]
        return tape, [*scores, network.score_entities(values, tape)]

    def total():
        return sum(float(np.vdot(output, slope)) for output, slope in zip(run()[1], slopes, strict=True))

    tape, first = run()
    slopes = [rng.normal(size=output.shape) for output in first]
    tape.backprop(zip(first, slopes, strict=True))
    for name, weights in network.weights().items():
        gradient = network.model.get_grad(name)
        step = 1e-3 * gradient / np.linalg.norm(gradient)
        weights += step
        above = total()
        weights -= 2 * step
        below = total()
        weights += step
        assert np.isclose((above - below) / 2e-3, np.linalg.norm(gradient), rtol=0.05), name


def first_scores(ranker, passage):
    return ranker.network.score_pairs(ranker.study(passage, {}).blocks[0])[-1]


@pytest.mark.parametrize("seed", range(4))
def test_a_network_grown_by_any_widths_gives_the_scores_of_its_start(parser, seed):
    passage, fast, rng = read_passage(parser(TEXT)), load_scorer("fast"), np.random.default_rng(seed)
    widths = {name: width + int(rng.integers(9)) for name, width in asdict(fast.network.shape).items() if width}
    grown = make_ranker(widths, None, 1, 0, 0.5, start="fast")([(passage, {})])
    assert grown.network.shape == Shape(**widths)
    for column, expected in zip(first_scores(grown, passage), first_scores(fast, passage), strict=True):
        assert np.allclose(column, expected, atol=1e-4)
    values = rng.integers(100, size=(5, 18))
    assert np.allclose(grown.network.score_entities(values), fast.network.score_entities(values), atol=1e-5)


def test_the_units_added_to_a_start_learn(parser):
    passage = read_passage(parser(TEXT))
    grown = make_ranker({"top": Shape.top + 8}, None, 1, 0, 0.5, start="fast")([(passage, {})])
    grown.learn(grown.study(passage, {}), 0.0)
    assert grown.network.model.get_grad("score")[Shape.top :].any()


@pytest.mark.parametrize(
    ("widths", "start", "message"),
    [({"mention": 8}, "fast", "wider"), ({"review": 0}, "fast", "wider"), ({}, "salience", "like fast")],
)
def test_an_unfit_start_is_refused(parser, widths, start, message):
    with pytest.raises(ValueError, match=message):
        make_ranker(widths, None, 1, 0, 0.5, start=start)([(read_passage(parser(TEXT)), {})])


def test_a_watched_input_gets_the_sum_of_its_uses():
    tape, array = Tape(Model("none", None), rng=np.random.default_rng(0)), np.array([[2.0], [3.0]], np.float32)
    squares = tape.multiply(tape.watch(array), array)
    result = tape.take(tape.add(squares, array), np.array([1, 1]))
    assert tape.backprop([(result, np.ones((2, 1)))])[id(array)].tolist() == [[0.0], [14.0]]


@pytest.mark.parametrize("size", [(40, 8), (8, 40)])
def test_muon_steps_downhill_and_equally_far_in_all_directions(size):
    gradient = np.random.default_rng(0).normal(size=size).astype(np.float32)
    gradient[0] *= 10
    weights, _ = make_optimizer(0.01, 0.0)((0, "layer"), np.zeros(size, np.float32), gradient.copy())
    assert np.vdot(weights, gradient) < 0
    assert np.allclose(np.linalg.svd(weights)[1], 0.01 * 0.2 * 40**0.5, rtol=0.01)


def test_muon_only_decays_a_matrix_without_a_gradient():
    weights, _ = make_optimizer(0.1, 0.5)((0, "layer"), np.ones((3, 2), np.float32), np.zeros((3, 2), np.float32))
    assert np.allclose(weights, 0.95)
