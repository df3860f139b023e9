import numpy as np

from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.scorers.ranker.network import Shape
from spacy_coref_de.scorers.ranker.scorer import Ranker, Settings


def test_gradients_agree_with_finite_differences(parser):
    passage = read_passage(parser("Anna Berg leitet die Firma. Sie hat sie mit ihrem Bruder gegründet, der sie berät."))
    np.random.seed(0)
    ranker = Ranker.untrained(iter([passage]), Shape(), Settings(0.5, None, 0), least_count=1)
    network, rng = ranker.network, np.random.default_rng(0)
    (block,) = ranker.study(passage, {}).blocks
    values = rng.integers(100, size=(5, 18))

    def outputs():
        scores, new, backprop_pairs = network.score_pairs(block)
        entities, backprop_entities = network.score_entities(values)
        return (scores, new, entities), backprop_pairs, backprop_entities

    def total():
        return sum(float(output @ slope) for output, slope in zip(outputs()[0], slopes, strict=True))

    first, backprop_pairs, backprop_entities = outputs()
    slopes = [rng.normal(size=len(output)).astype(np.float32) for output in first]
    backprop_pairs(*slopes[:2])
    backprop_entities(slopes[2])
    for name, weights in network.weights().items():
        gradient = network.model.get_grad(name)
        step = 1e-3 * gradient / np.linalg.norm(gradient)
        weights += step
        above = total()
        weights -= 2 * step
        below = total()
        weights += step
        assert np.isclose((above - below) / 2e-3, np.linalg.norm(gradient), rtol=0.05), name
