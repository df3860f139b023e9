"""The compared systems as scorers: a way to reach candidates, a feature set, and a way to choose."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from spacy_coref_de.scorers.baselines import heuristics, learners
from spacy_coref_de.scorers.baselines.access import MentionAccess, RestrictedAccess
from spacy_coref_de.scorers.baselines.clustering import ClusteringJudge
from spacy_coref_de.scorers.protocol import Judge
from spacy_coref_de.scorers.salience.access import EntityAccess
from spacy_coref_de.scorers.salience.features import FEATURE_SETS, Describe, extended_features
from spacy_coref_de.scorers.salience.judge import SalienceJudge, Weigh
from spacy_coref_de.scorers.salience.training import Corpus, collect_instances
from spacy_coref_de.scorers.salience.weights import Instance, Weights

ENTITY_MENTION, RESTRICTED, MENTION_PAIR, ILP = "entity-mention", "restricted", "mention-pair", "ilp"
ARCHITECTURES: dict[str, type[EntityAccess]] = {
    ENTITY_MENTION: EntityAccess,
    RESTRICTED: RestrictedAccess,
    MENTION_PAIR: MentionAccess,
    ILP: MentionAccess,
}
_HEURISTICS: dict[str, Weigh] = {
    "random": heuristics.at_random,
    "recent": heuristics.most_recent,
    "subject": heuristics.most_recent_subject,
}
_LEARNERS: dict[str, learners.Learner] = {
    "knn": learners.learn_neighbours,
    "maxent": learners.learn_maxent,
    "crf": learners.Crf,
    "mln": learners.learn_ranker,
}
METHODS = (*_HEURISTICS, "role", "weights", *_LEARNERS)


@dataclass
class Baseline:
    """A scorer that lives in memory only."""

    start: Callable[[], Judge]
    type: str = "salience"  # It offers candidates as that model does.
    threshold: float = 0.0

    def to_files(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        raise ValueError("A baseline cannot be saved. Build it again from its corpus.")


class Baselines:
    """Builds systems from one labelled corpus. Those that learn from the same instances share them."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = list(corpus)
        self._instances: Callable[..., list[Instance]] = cache(partial(collect_instances, self._corpus))

    def build(self, method: str, architecture: str = ENTITY_MENTION, features: str = "extended") -> Baseline:
        for value, known in ((method, METHODS), (architecture, ARCHITECTURES), (features, FEATURE_SETS)):
            if value not in known:
                raise ValueError(f"There is no {value!r}. Choose from {', '.join(known)}.")
        if method == "knn" and features != "standard":
            raise ValueError("knn compares rows of equal length. Give it features='standard'.")
        if architecture == ILP and method not in ("knn", "crf"):
            raise ValueError("ILP clustering needs a probability for each pair. Choose knn or crf.")
        access = ARCHITECTURES[architecture]
        describe = extended_features if (access, features) == (MentionAccess, "extended") else FEATURE_SETS[features]
        weigh = self._train(method, architecture, describe)

        def start() -> Judge:
            return SalienceJudge(access(), describe, weigh)

        return Baseline(partial(ClusteringJudge, start) if architecture == ILP else start)

    def _train(self, method: str, architecture: str, describe: Describe) -> Weigh:
        if method in _HEURISTICS:
            return _HEURISTICS[method]
        if method == "role":
            return heuristics.role_salience(self._corpus)
        # Clustering asks of each pair whether it corefers, and the other systems which candidate is the antecedent.
        instances = self._instances(ARCHITECTURES[architecture], describe, every_pair=architecture == ILP)
        if method == "weights":
            return Weights.count(instances)
        return learners.per_pronoun_type(_LEARNERS[method], instances)
