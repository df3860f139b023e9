"""Scoring coreference: the standard metrics, ARCS, and the comparison of systems. See docs/evaluation.md."""

from spacy_coref_de.evaluation.alignment import Alignment, ScoredMention
from spacy_coref_de.evaluation.arcs import (
    Counts,
    Judgement,
    count,
    count_by,
    entity_detection,
    judge,
    only_entities,
    success_rate,
    third_person,
)
from spacy_coref_de.evaluation.comparison import Comparison, compare_systems, missed_by_all
from spacy_coref_de.evaluation.metrics import Score, score_chains
from spacy_coref_de.evaluation.scores import score_alignments, score_examples
from spacy_coref_de.evaluation.sources import align_corpora, align_examples

__all__ = [
    "Alignment",
    "Comparison",
    "Counts",
    "Judgement",
    "Score",
    "ScoredMention",
    "align_corpora",
    "align_examples",
    "compare_systems",
    "count",
    "count_by",
    "entity_detection",
    "judge",
    "missed_by_all",
    "only_entities",
    "score_alignments",
    "score_chains",
    "score_examples",
    "success_rate",
    "third_person",
]
