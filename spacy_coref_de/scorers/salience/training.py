"""Training instances, from walking the resolver's loop with the right answers (Tuggener 2016, section 2.3)."""

import sys
from collections.abc import Iterable, Sequence

from spacy_coref_de.german.passage import Passage
from spacy_coref_de.resolution.loop import Candidate, Discourse, resolve
from spacy_coref_de.resolution.markable import Markable
from spacy_coref_de.scorers.answers import Answers, choose_by
from spacy_coref_de.scorers.salience.access import EntityAccess, is_weighed
from spacy_coref_de.scorers.salience.features import Describe
from spacy_coref_de.scorers.salience.judge import SalienceJudge
from spacy_coref_de.scorers.salience.weights import Instance, Weights

Corpus = Iterable[tuple[Passage, Answers]]


def are_right(markable: Markable, candidates: Iterable[Candidate], answers: Answers) -> list[bool]:
    chain = answers.get(markable, -1)
    return [answers.get(candidate.antecedent) == chain for candidate in candidates]


def collect_instances(
    corpus: Corpus, access: type[EntityAccess], describe: Describe, *, every_pair: bool = False
) -> list[Instance]:
    """One for each pronoun that has a right antecedent among its candidates.

    Of several right ones, only the nearest is kept, unless `every_pair` is set.
    """
    instances = []
    for passage, answers in corpus:
        # Without weights, candidates stay in their order, and their factors name their features.
        instances += _instances(SalienceJudge(access(), describe, Weights({})), passage, answers, every_pair)
    if not instances:
        raise ValueError("The training corpus has no third-person pronoun with a labelled antecedent.")
    return instances


def _instances(judge: SalienceJudge, passage: Passage, answers: Answers, every_pair: bool) -> list[Instance]:
    instances, choose = [], choose_by(answers)

    def record(markable: Markable, candidates: Sequence[Candidate]) -> Candidate | None:
        chosen = choose(markable, candidates)
        if chosen is not None and is_weighed(markable):
            labelled = zip(candidates, are_right(markable, candidates, answers), strict=True)
            kept = [(each, is_right) for each, is_right in labelled if every_pair or each is chosen or not is_right]
            rows = [list(map(sys.intern, each.factors or ())) for each, _ in kept]
            instances.append(Instance(markable.kind, rows, [is_right for _, is_right in kept]))
        return chosen

    resolve(judge.prepare(passage), Discourse(), judge.rank, record)
    return instances
