"""The salience model as a scorer: counted, stored and loaded."""

from collections.abc import Mapping
from typing import Any

from spacy_coref_de.scorers.salience.access import EntityAccess
from spacy_coref_de.scorers.salience.features import FEATURE_SETS, Describe
from spacy_coref_de.scorers.salience.judge import SalienceJudge
from spacy_coref_de.scorers.salience.training import Corpus, collect_instances
from spacy_coref_de.scorers.salience.weights import SMOOTHING, Weights

WEIGHTS = "weights.tsv"


class Salience:
    """The incremental entity-mention model of Tuggener (2016), chapter 5 and appendix A."""

    type = "salience"
    threshold = 0.0  # A pronoun that has a candidate is always resolved.

    def __init__(self, weights: Weights, features: str) -> None:
        self.weights, self.features = weights, features
        self._describe = _feature_set(features)

    @classmethod
    def train(cls, corpus: Corpus, *, features: str = "extended", smoothing: float = SMOOTHING) -> "Salience":
        instances = collect_instances(corpus, EntityAccess, _feature_set(features))
        return cls(Weights.count(instances, smoothing), features)

    @classmethod
    def from_files(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> "Salience":
        return cls(Weights.from_tsv(files[WEIGHTS].decode("utf-8-sig")), settings["features"])

    def to_files(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        return {"features": self.features}, {WEIGHTS: self.weights.to_tsv().encode()}

    def start(self) -> SalienceJudge:
        return SalienceJudge(EntityAccess(), self._describe, self.weights)


def _feature_set(name: str) -> Describe:
    if name not in FEATURE_SETS:
        raise ValueError(f"There is no feature set {name!r}. Choose {' or '.join(map(repr, FEATURE_SETS))}.")
    return FEATURE_SETS[name]
