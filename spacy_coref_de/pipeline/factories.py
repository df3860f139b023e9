"""What spaCy finds by name. Every `Language` imports this module, so the rest is imported on first use."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.optimizers import FloatOrSeq, Optimizer

from spacy_coref_de.pipeline.requirements import require_german

_PARSE = ["token.dep", "token.tag", "token.morph"]
_RESOLVER: dict[str, Any] = {
    "default_config": {"model": "fast", "threshold": None, "reflexives": False, "semantics": None},
    "default_score_weights": {"coref_conll_f": 1.0, "coref_pronoun_f": 0.0},
    "requires": _PARSE,
    "assigns": ["doc.spans", "doc._.coref_chains"],
}


@Language.factory("coref_de", **_RESOLVER)
def make_coref(
    nlp: Language, name: str, model: str, threshold: float | None, reflexives: bool, semantics: bool | str | None
) -> Callable[[Doc], Doc]:
    from spacy_coref_de.pipeline.component import CorefComponent

    require_german(nlp)
    return CorefComponent(name, model=model, threshold=threshold, reflexives=reflexives, semantics=semantics)


@Language.factory("coref_de_resolver", **_RESOLVER)
def make_resolver(
    nlp: Language, name: str, model: str, threshold: float | None, reflexives: bool, semantics: bool | str | None
) -> Callable[[Doc], Doc]:
    from spacy_coref_de.pipeline.stages import ResolverStage

    require_german(nlp)
    return ResolverStage(name, model=model, threshold=threshold, reflexives=reflexives, semantics=semantics)


@Language.factory("coref_de_markables", requires=_PARSE, assigns=["doc.spans", "doc._.coref_markables"])
def make_markables(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from spacy_coref_de.pipeline.stages import markables_stage

    require_german(nlp)
    return markables_stage


@Language.factory("coref_de_agreement", requires=_PARSE, assigns=["doc.spans"])
def make_agreement(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from spacy_coref_de.pipeline.stages import agreement_stage

    require_german(nlp)
    return agreement_stage


@Language.factory("coref_de_semantics", requires=_PARSE, assigns=["doc.spans"])
def make_semantics(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from spacy_coref_de.pipeline.stages import semantics_stage

    require_german(nlp)
    return semantics_stage


@registry.readers("spacy_coref_de.Corpus.v1")
def make_corpus(path: Path | None, pipelines: str, in_turn: bool = False) -> Callable[[Language], Iterable[Example]]:
    from spacy_coref_de.pipeline.training import ParsedCorpus

    return ParsedCorpus(path, [name.strip() for name in pipelines.split(",")], in_turn)


@registry.misc("spacy_coref_de.Ranker.v1")
def make_ranker(
    widths: dict[str, int],
    encoder: dict[str, Any] | None,
    least_count: int,
    excerpts: int,
    threshold: float,
    companion: str | None = None,
    start: str | None = None,
) -> Callable[..., Any]:
    from spacy_coref_de.scorers.ranker.scorer import Ranker, Settings
    from spacy_coref_de.scorers.ranker.weights import Shape
    from spacy_coref_de.scorers.store import load_scorer

    def plain_ranker(setting: str, model: str | None) -> Ranker | None:
        other = None if model is None else load_scorer(model)
        if other is None or (isinstance(other, Ranker) and not other.settings.encoder and not other.companion):
            return other
        raise ValueError(f"A {setting} is a ranker like fast, without an encoder. {model!r} is not.")

    def build(labelled: Iterable[Any]) -> Ranker:
        first, other = plain_ranker("start", start), plain_ranker("companion", companion)
        passages, settings = (passage for passage, _ in labelled), Settings(threshold, encoder, excerpts)
        ranker = Ranker.untrained(passages, Shape(**widths), settings, least_count, first)
        ranker.companion = other
        return ranker

    return build


@registry.optimizers("spacy_coref_de.Muon.v1")
def make_optimizer(learn_rate: FloatOrSeq, weight_decay: float) -> Optimizer:
    from spacy_coref_de.scorers.ranker.optimizer import Muon

    return Muon(learn_rate, L2=weight_decay, use_averages=False)


@registry.misc("spacy_coref_de.Salience.v1")
def make_salience(features: str, smoothing: float) -> Callable[..., Any]:
    from spacy_coref_de.scorers.salience.scorer import Salience

    return lambda labelled: Salience.train(labelled, features=features, smoothing=smoothing)
