"""The papers' tables, rebuilt on any corpus, as Markdown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from spacy_coref_de.evaluation.arcs import Judgement, count, third_person
from spacy_coref_de.evaluation.comparison import compare_systems
from spacy_coref_de.evaluation.scores import score_alignments
from spacy_coref_de.evaluation.thesis import ALL, TAGS, Run, Sample, count_pairs, run_system
from spacy_coref_de.resolution.markable import NOUN
from spacy_coref_de.scorers.baselines.systems import (
    ARCHITECTURES,
    ENTITY_MENTION,
    ILP,
    MENTION_PAIR,
    RESTRICTED,
    Baselines,
)
from spacy_coref_de.scorers.salience.training import Corpus

_MODELS = {"M-P": MENTION_PAIR, "E-M": ENTITY_MENTION}
_SELECTIONS = {
    "random": ("random", "standard"),
    "most recent": ("recent", "standard"),
    "most recent subject": ("subject", "standard"),
    "standard features": ("weights", "standard"),
    "extended features": ("weights", "extended"),
}
_SUCCESS = {
    f"{model} {name}": (method, architecture, features)
    for name, (method, features) in _SELECTIONS.items()
    for model, architecture in _MODELS.items()
}
_SYSTEMS = _SUCCESS | {
    "E-M MLN": ("mln", ENTITY_MENTION, "extended"),
    "E-M CRF": ("crf", ENTITY_MENTION, "extended"),
    "E-M MaxEnt": ("maxent", ENTITY_MENTION, "extended"),
    "M-P k-NN, closure": ("knn", MENTION_PAIR, "standard"),
    "M-P k-NN, ILP": ("knn", ILP, "standard"),
    "E-M k-NN, restricted": ("knn", RESTRICTED, "standard"),
    "E-M role salience, restricted": ("role", RESTRICTED, "standard"),
}
_SALIENCE = "E-M extended features"
_FUNCTIONAL = (
    *("E-M upper bound", "E-M MLN", _SALIENCE, "E-M CRF", "E-M MaxEnt", "E-M standard features"),
    *("M-P upper bound", "M-P extended features", "M-P standard features"),
)
_PAPER = (*(name for name in _SYSTEMS if "," in name), "M-P extended features", _SALIENCE)
_COLUMNS = (*TAGS.values(), ALL)


def report(train: Corpus, tests: Mapping[str, Sequence[Sample]]) -> str:
    """Train every system on `train`, and measure it on each of the named test corpora."""
    train = list(train)
    build = cache(Baselines(train).build)
    sections = ["# The thesis's tables", "M-P is the mention-pair model, and E-M the entity-mention model."]
    sections += [f"## Training pairs in {len(train):,} documents (the paper's figure 2)", _training_pairs(train)]
    for title, samples in tests.items():
        runs = {name: run_system(build(*system), samples) for name, system in _SYSTEMS.items()}
        for model in _MODELS:
            scorer = build(*_SYSTEMS[f"{model} extended features"])
            runs[f"{model} upper bound"] = run_system(scorer, samples, upper_bound=True)
        sections += [f"## {title}: {len(samples):,} documents", *_results(runs)]
    return "\n\n".join(sections) + "\n"


def _results(runs: Mapping[str, Run]) -> Iterator[str]:
    pronouns = {name: runs[name].pronouns() for name in _FUNCTIONAL}
    yield "### A right antecedent is among the candidates (table 5.4)"
    yield _accessibility({model: runs[f"{model} extended features"] for model in _MODELS})
    yield "### Success rate (table 5.14)"
    rows = ([name, *_ratios(runs[name].resolved, runs[name].resolvable, 100)] for name in _SUCCESS)
    yield _table(["System", *_COLUMNS], rows)
    yield "### ARCS inferred antecedents (table 5.16)"
    header = ["System", *(f"{tag} {part}" for tag in ("PPER", "PPOSAT", ALL) for part in ("R", "P", "F1"))]
    yield _table(header, ([name, *_functional(judgements)] for name, judgements in pronouns.items()))
    yield f"### p of the paired t-test against {_SALIENCE} (table 5.17)"
    others = [name for name in _FUNCTIONAL if name != _SALIENCE and "bound" not in name]
    rows = ([name, *_p_values(pronouns[_SALIENCE], pronouns[name])] for name in others)
    yield _table(["System", "PPER", "PPOSAT", ALL], rows)
    yield "### All mentions (the paper's figure 3)"
    header = ["System", "CEAF-m R", "CEAF-m P", "CEAF-m F1", "CoNLL F1", "PPER and PPOSAT F1"]
    yield _table(header, ([name, *_overall(runs[name])] for name in _PAPER))


def _training_pairs(train: Corpus) -> str:
    counts = [count_pairs(train, ARCHITECTURES[architecture]) for architecture in _MODELS.values()]
    groups = {name: [kind] for kind, name in {NOUN: "Names and nouns", **TAGS}.items()} | {ALL: [NOUN, *TAGS]}
    rows = (
        [name, *(f"{sum(pairs[kind, right] for kind in kinds):,}" for pairs in counts for right in (True, False))]
        for name, kinds in groups.items()
    )
    return _table(["Anaphor", *(f"{model} {label}" for model in _MODELS for label in ("right", "wrong"))], rows)


def _accessibility(runs: Mapping[str, Run]) -> str:
    rows = [["Anaphoric pronouns", *(f"{runs['E-M'].anaphoric[tag]:,}" for tag in _COLUMNS)]]
    rows += [[f"{model} %", *_ratios(run.resolvable, run.anaphoric, 100)] for model, run in runs.items()]
    rows += [[f"{model} candidates each", *_ratios(run.candidates, run.anaphoric, 1)] for model, run in runs.items()]
    return _table(["", *_COLUMNS], rows)


def _ratios(parts: Counter[str], wholes: Counter[str], scale: int) -> list[str]:
    return [f"{scale * parts[tag] / wholes[tag]:.1f}" if wholes[tag] else "–" for tag in _COLUMNS]


def _by_type(judgements: list[Judgement]) -> list[list[Judgement]]:
    third = third_person(judgements)
    return [*([each for each in third if each.mention.pos == tag] for tag in ("PPER", "PPOSAT")), judgements]


def _functional(judgements: list[Judgement]) -> list[str]:
    scores = (count(group).score for group in _by_type(judgements))
    return [f"{100 * part:.1f}" for score in scores for part in (score.r, score.p, score.f)]


def _p_values(first: list[Judgement], second: list[Judgement]) -> list[str]:
    values = (compare_systems(*groups).p_value for groups in zip(_by_type(first), _by_type(second), strict=True))
    return ["< 0.001" if value < 0.001 else f"{value:.3f}" for value in values]


def _overall(run: Run) -> list[str]:
    scores = score_alignments(run.alignments)
    ceaf, pronouns = scores["ceafm"], count(third_person(run.pronouns())).score
    return [f"{100 * value:.1f}" for value in (ceaf.r, ceaf.p, ceaf.f, scores["conll"].f, pronouns.f)]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
