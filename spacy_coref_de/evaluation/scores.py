"""The figures that are reported, and the scorer that spaCy calls."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.training import Example

from spacy_coref_de.evaluation.alignment import Alignment
from spacy_coref_de.evaluation.arcs import count, judge, third_person
from spacy_coref_de.evaluation.metrics import METRICS, Score, score_chains
from spacy_coref_de.evaluation.sources import align_examples

TITLES = METRICS | {"pronoun": "Pronouns"}


def score_alignments(alignments: Sequence[Alignment]) -> dict[str, Score]:
    """The standard metrics and, if the mentions have parts of speech, "pronoun"."""
    scores = score_chains((alignment.key, alignment.response) for alignment in alignments)
    mentions = (mention for alignment in alignments for chain in alignment.key for mention in chain)
    if any(mention.pos for mention in mentions):
        scores["pronoun"] = count(third_person(judge(alignments, "inferred"))).score
    return scores


def score_examples(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """`coref_conll_f`, `coref_pronoun_f`, `coref_muc_p` and so on, as fractions; None if no reference is labelled.

    `match` and `singletons` are as for `align_examples`. Other arguments are meant for other components.
    """
    examples = list(examples)
    alignments = align_examples(examples, **{name: kwargs[name] for name in ("match", "singletons") if name in kwargs})
    scores = score_alignments(alignments) if alignments else {}
    result: dict[str, Any] = {
        f"coref_{metric}_{part}": getattr(scores.get(metric), part, None) for metric in TITLES for part in Score._fields
    }
    if scores:
        # `spacy benchmark accuracy` prints a fixed set of keys. One is a table for its --spans-key, by default "sc".
        table = {f"Coref {TITLES[metric]}": score._asdict() for metric, score in scores.items()}
        result["spans_coref_per_type"] = table
        if not any("sc" in doc.spans for example in examples for doc in (example.predicted, example.reference)):
            result["spans_sc_per_type"] = table
    return result
