import subprocess
import sys

import numpy as np
import pytest

from spacy_coref_de.german.arguments import PERSON
from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.resolution.loop import Candidate, best_above
from spacy_coref_de.scorers.session import Session
from spacy_coref_de.semantics.features import FEATURES, noun_of
from spacy_coref_de.semantics.gate import Case, train_gate
from spacy_coref_de.semantics.reranker import BEST, FACTOR, load_reranker


class Undecided:
    """Gives each agreeing entity the same score, so that semantics alone decides. Keeps a fifth for "new"."""

    def prepare(self, passage):
        return passage.markables

    def rank(self, markable, discourse):
        if markable.kind not in ("personal", "possessive"):
            return []
        entities = [entity for entity in dict.fromkeys(discourse.entities) if entity.readings & markable.readings]
        return [Candidate(entity, entity.last, 0.8 / len(entities), {"even": 1.0}) for entity in entities]


def resolve(parser, reranker, *texts):
    """The session, and the candidates of the last markable that had any."""
    offered = []

    def choose(markable, candidates):
        offered.extend([candidates] if candidates else [])
        return best_above(0)(markable, candidates)

    session = Session(reranker.wrap(Undecided()), choose)
    for text in texts:
        session.feed(read_passage(parser(text)))
    return session, offered[-1]


@pytest.mark.parametrize(
    ("first", "second", "noun"),
    [
        ("Der Minister lobt den Vertrag.", "Er sagt nichts.", "minister"),
        ("Der Minister lobt den Vertrag.", "Anna unterzeichnet ihn.", "vertrag"),
        ("Die Frau verließ die Stadt.", "Ihr Ehemann blieb.", "frau"),
        ("Die Frau verließ die Stadt.", "Ihre Einwohner blieben.", "stadt"),
    ],
)
def test_the_slot_decides_between_equals_also_across_passages(parser, first, second, noun):
    reranker = load_reranker("salience")
    _, together = resolve(parser, reranker, f"{first}\n\n{second}")
    _, apart = resolve(parser, reranker, f"{first}\n\n", second)
    assert noun_of(together[0].entity) == noun
    assert [c.score for c in apart] == pytest.approx([c.score for c in together])


@pytest.mark.parametrize("base", ["salience", "ranker"])
def test_scores_stay_ordered_probabilities_and_say_what_moved_them(parser, base):
    nouns = ("Tisch", "Stuhl", "Hund", "Schrank", "Ofen", "Teppich", "Spiegel")
    text = " ".join(f"Der {noun} ist alt." for noun in nouns)
    _, candidates = resolve(parser, load_reranker(base), text, "Er hat laut gebellt.")
    scores = [candidate.score for candidate in candidates]
    assert scores == sorted(scores, reverse=True)
    assert len(scores) > BEST
    assert sum(scores) == pytest.approx(0.8)
    assert noun_of(candidates[0].entity) == "hund"
    for candidate in candidates:
        assert candidate.factors["even"] * candidate.factors.get(FACTOR, 1) * 0.8 / len(scores) == pytest.approx(
            candidate.score
        )


def test_it_looks_through_a_pronoun_to_the_noun_or_class(parser):
    _, candidates = resolve(parser, load_reranker("salience"), "Peter Müller kam. Er sah den Tisch. Er lachte.")
    assert (candidates[0].antecedent.word, noun_of(candidates[0].entity)) == ("er", PERSON)


def test_a_saved_reranker_gives_the_same_scores(parser, tmp_path):
    shipped, text = load_reranker("salience"), "Der Minister lobt den Vertrag. Er sagt nichts."
    shipped.to_disk(tmp_path)
    first, second = (resolve(parser, r, text)[1] for r in (shipped, load_reranker("salience", tmp_path)))
    assert [c.score for c in first] == [c.score for c in second]
    assert load_reranker("salience") is shipped
    with pytest.raises(ValueError, match=r"lacks gate-ranker\.npz"):
        load_reranker("ranker", tmp_path)
    np.savez(tmp_path / "gate-ranker.npz", version=99)
    with pytest.raises(ValueError, match="format 99"):
        load_reranker("ranker", tmp_path)


def test_an_unknown_base_is_refused():
    with pytest.raises(ValueError, match="salience, ranker"):
        load_reranker("fast")


def test_the_gate_learns_when_to_overrule_and_only_from_the_features_it_is_given():
    """The second candidate is right if it fits better, but only where the verb is narrow."""
    rng = np.random.default_rng(0)
    cases = []
    for narrow, better in rng.integers(2, size=(1500, 2)):
        rows = np.zeros((2, len(FEATURES)), np.float32)
        rows[:, FEATURES.index("log_share")] = np.log([0.7, 0.3])
        rows[:, FEATURES.index("narrowness")] = narrow
        rows[better, FEATURES.index("compatibility")] = 1
        cases.append(Case(rows, np.arange(2) == narrow * better))

    def accuracy(used):
        gate = train_gate(cases, used, members=2)
        return np.mean([case.right[gate.shares(case.features).argmax()] for case in cases])

    assert accuracy(FEATURES) == 1
    assert accuracy(["log_share"]) < 0.8


def test_resolving_needs_no_building_library():
    code = (
        "import sys; from spacy_coref_de.semantics.reranker import load_reranker; load_reranker('salience');"
        "print([name for name in ('gensim', 'networkx') if f'{name}.utils' in sys.modules])"
    )
    blocked = "import sys; sys.modules['torch'] = None;"  # Thinc imports torch if it is there, and torch networkx.
    assert subprocess.run([sys.executable, "-c", blocked + code], capture_output=True, text=True).stdout == "[]\n"
