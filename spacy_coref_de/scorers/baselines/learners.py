"""Classifiers in place of the counted weights (Tuggener 2016, section 5.4.3.1; Klenner & Tuggener 2011, 3.2)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mutual_info_score

from spacy_coref_de.scorers.baselines.heuristics import Factors, most_recent
from spacy_coref_de.scorers.salience.features import Features
from spacy_coref_de.scorers.salience.judge import Weigh
from spacy_coref_de.scorers.salience.weights import Instance

Classifier = Callable[[Sequence[Features]], Factors]
Learner = Callable[[Sequence[Instance]], Classifier]

PENALTY = 1.0  # Half of this times each squared weight. It is scikit-learn's default.
NEIGHBOURS = 3
_CRF_PENALTY = 5.0  # It has three times the features.
_CRF_ITERATIONS = 50
_ANTECEDENT, _OTHER = "antecedent", "other"


def per_pronoun_type(learn: Learner, instances: Iterable[Instance]) -> Weigh:
    """A classifier for each type of pronoun. A type that never had a wrong candidate takes the most recent."""
    by_kind = defaultdict(list)
    for instance in instances:
        by_kind[instance.kind].append(instance)
    classifiers = {kind: learn(own) for kind, own in by_kind.items() if not all(all(each.labels) for each in own)}
    return lambda kind, rows: classifiers[kind](rows) if kind in classifiers else most_recent(kind, rows)


def _pairs(instances: Sequence[Instance]) -> tuple[list[Features], np.ndarray]:
    return [row for each in instances for row in each.rows], np.concatenate([each.labels for each in instances])


def _one_hot(rows: list[Features]) -> tuple[csr_matrix, np.ndarray]:
    vectorizer = CountVectorizer(analyzer=list, dtype=np.float64)
    return vectorizer.fit_transform(rows), vectorizer.get_feature_names_out()


def _log_linear(names: np.ndarray, weights: np.ndarray) -> Classifier:
    factors = dict(zip(names, np.exp(weights).tolist(), strict=True))
    return lambda rows: [{feature: factors.get(feature, 1.0) for feature in row} for row in rows]


def learn_maxent(instances: Sequence[Instance]) -> Classifier:
    """Each pair is classified alone. Candidates rank by their odds."""
    rows, labels = _pairs(instances)
    matrix, names = _one_hot(rows)
    return _log_linear(names, LogisticRegression(C=1 / PENALTY, max_iter=1000).fit(matrix, labels).coef_[0])


def learn_ranker(instances: Sequence[Instance]) -> Classifier:
    """The Markov logic network. With one hidden predicate and one antecedent a pronoun, it is a softmax."""
    rows, labels = _pairs(instances)
    matrix, names = _one_hot(rows)
    sizes = np.array([len(each.rows) for each in instances])
    starts = np.cumsum(sizes) - sizes

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        log_shares = scores - np.repeat(np.logaddexp.reduceat(scores, starts), sizes)
        gradient = matrix.T @ (np.exp(log_shares) - labels) + PENALTY * weights
        return PENALTY * weights @ weights / 2 - log_shares[labels].sum(), gradient

    return _log_linear(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-6).x)


def _crf_items(rows: Sequence[Features]) -> list[list[str]]:
    """In the text's order. Each candidate also sees its neighbours' features, and their roles joined with its own."""
    rows = rows[::-1]
    roles = [next(feature for feature in row if feature.startswith("role=")) for row in rows]
    items = [list(row) for row in rows]
    for place, item in enumerate(items):
        for side, other in (("previous", place - 1), ("next", place + 1)):
            if 0 <= other < len(rows):
                item += [f"{side} {feature}" for feature in (*rows[other], f"{roles[other]} and {roles[place]}")]
            else:
                item.append(f"no {side}")
    return items


class Crf:
    """A linear chain over a pronoun's candidates. They rank by their marginal probability."""

    def __init__(self, instances: Sequence[Instance]) -> None:
        trainer = pycrfsuite.Trainer(params={"c2": _CRF_PENALTY, "max_iterations": _CRF_ITERATIONS}, verbose=False)
        for _, rows, labels in instances:
            trainer.append(_crf_items(rows), [_ANTECEDENT if label else _OTHER for label in reversed(labels)])
        with TemporaryDirectory() as folder:
            path = Path(folder) / "model"
            trainer.train(str(path))
            self._model = path.read_bytes()  # The tagger reads these bytes without owning them.
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def __call__(self, rows: Sequence[Features]) -> Factors:
        self._tagger.set(_crf_items(rows))
        return [{"probability": self._tagger.marginal(_ANTECEDENT, place)} for place in reversed(range(len(rows)))]


def learn_neighbours(instances: Sequence[Instance]) -> Classifier:
    """Memory-based learning: the nearest stored pairs vote. A differing feature counts by its information gain.

    All rows must have the same features in the same order, as those of the standard set do.
    """
    rows, labels = _pairs(instances)
    codes: dict[str, int] = {}
    table = np.array([[codes.setdefault(feature, len(codes)) for feature in row] for row in rows])
    gains = np.array([mutual_info_score(labels, column) for column in table.T]) + 1e-9
    exemplars, places = np.unique(table, axis=0, return_inverse=True)
    seen, right = np.bincount(places.ravel()), np.bincount(places.ravel(), labels)
    last = min(NEIGHBOURS, len(exemplars)) - 1

    @lru_cache(100_000)
    def probability(row: tuple[str, ...]) -> float:
        [distances] = cdist([[codes.get(feature, -1) for feature in row]], exemplars, "hamming", w=gains)
        near = distances <= np.partition(distances, last)[last]
        return float(right[near].sum() / seen[near].sum())

    return lambda rows: [{"probability": probability(tuple(row))} for row in rows]
