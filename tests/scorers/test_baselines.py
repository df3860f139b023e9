import importlib.util
import runpy
from itertools import combinations, islice, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_de.corpora import Document, Mention, read_corpus, write_corpus
from spacy_coref_de.evaluation.thesis import Sample, count_pairs, run_system
from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.resolution.loop import best_above
from spacy_coref_de.scorers.baselines import clustering
from spacy_coref_de.scorers.baselines.access import MentionAccess
from spacy_coref_de.scorers.baselines.systems import Baselines
from spacy_coref_de.scorers.salience.access import EntityAccess
from spacy_coref_de.scorers.session import Session

ROOT = Path(__file__).parents[2]
SCRIPT = runpy.run_path(str(ROOT / "scripts" / "thesis.py"))


@pytest.fixture(scope="module")
def documents():
    return list(islice(read_corpus(ROOT / "corpus" / "train.jsonl"), 0, None, 25))


@pytest.fixture(scope="module")
def labelled(documents, parser):
    return list(SCRIPT["parse"](documents, parser))


@pytest.fixture(scope="module")
def baselines(labelled):
    return Baselines(labelled[5:])


@pytest.fixture(scope="module")
def samples(documents, labelled):
    return [Sample(key, *each) for key, each in zip(documents[:5], labelled, strict=False)]


def chains(scorer, doc):
    session = Session(scorer.start(), best_above(scorer.threshold))
    session.feed(read_passage(doc))
    return [[doc.text[slice(*mention.heads[0])] for mention in chain.mentions] for chain in session.chains()]


def test_only_entities_keep_a_chain_consistent(parser, baselines):
    doc = parser("Berlin feiert seine Freiheit. Er lacht.")
    assert chains(baselines.build("recent", "mention-pair"), doc) == [["Berlin", "seine", "Er"]]
    assert chains(baselines.build("recent"), doc) == [["Berlin", "seine"]]
    assert not any({"Berlin", "Er"} <= set(chain) for chain in chains(baselines.build("knn", "ilp", "standard"), doc))


@pytest.mark.parametrize(("method", "antecedent"), [("recent", "Hund"), ("subject", "Mann"), ("role", "Mann")])
def test_heuristics(parser, baselines, method, antecedent):
    assert chains(baselines.build(method), parser("Der Mann sah einen Hund. Er lachte.")) == [[antecedent, "Er"]]


def test_restricted_access_hides_the_buffer_behind_a_chain(parser, baselines):
    doc = parser("Der Mann sah einen Hund. Anna rief den Hund. Er lachte.")
    assert chains(baselines.build("subject"), doc) == [["Mann", "Er"], ["Hund", "Hund"]]
    assert chains(baselines.build("subject", "restricted"), doc) == [["Hund", "Hund", "Er"]]


@pytest.mark.parametrize("method", ["weights", "knn", "maxent", "crf", "mln"])
def test_learners_beat_chance(baselines, samples, method):
    learned, chance = (run_system(baselines.build(name, features="standard"), samples) for name in (method, "random"))
    assert learned.resolved["ALL"] > 1.3 * chance.resolved["ALL"]


def test_upper_bound_resolves_all_that_it_can(baselines, samples):
    run = run_system(baselines.build("random"), samples, upper_bound=True)
    assert 0 < run.resolved["ALL"] == run.resolvable["ALL"] <= run.anaphoric["ALL"]


def test_pairs_are_counted_by_mention_or_by_entity(parser):
    text = "Der Mann kam. Er sah den Hund. Er lachte."
    key = Document("d", text, [[Mention(0, 8), Mention(14, 16), Mention(31, 33)]])
    corpus = list(SCRIPT["parse"]([key], parser))
    assert count_pairs(corpus, MentionAccess) == {("personal", True): 3, ("personal", False): 1}
    assert count_pairs(corpus, EntityAccess) == {("personal", True): 2, ("personal", False): 1}


PAIRS = st.sampled_from(list(combinations(range(5), 2)))


@given(st.dictionaries(PAIRS, st.integers(-5, 5)), st.sets(PAIRS, max_size=3))
def test_ilp_finds_the_best_partition(gains, exclusive):
    def worth(clusters):
        if any(clusters[a] == clusters[b] for a, b in exclusive):
            return -100
        return sum(gain for (a, b), gain in gains.items() if clusters[a] == clusters[b])

    partitions = product(*(range(size) for size in range(1, 6)))
    assert worth(clustering.cluster(5, gains, exclusive)) == max(map(worth, partitions))


def test_ilp_refuses_too_many_pairs(parser, baselines, monkeypatch):
    monkeypatch.setattr(clustering, "MOST_PAIRS", 1)
    with pytest.raises(ValueError, match="Split the text"):
        chains(baselines.build("knn", "ilp", "standard"), parser("Der Mann sah einen Hund. Er lachte."))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["svm"], "Choose from random"), (["knn"], "features='standard'"), (["weights", "ilp"], "probability")],
)
def test_impossible_systems_are_refused(baselines, arguments, message):
    with pytest.raises(ValueError, match=message):
        baselines.build(*arguments)


def test_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"scikit-learn.*\[baselines\]"):
        runpy.run_path(str(ROOT / "spacy_coref_de" / "scorers" / "baselines" / "__init__.py"))


def test_script_writes_every_table(tmp_path, documents, parser, monkeypatch, capsys):
    train, test, output = tmp_path / "train.jsonl", tmp_path / "test.jsonl", tmp_path / "new" / "tables.md"
    write_corpus(documents[1:4], train)
    write_corpus(documents[:1], test)
    monkeypatch.setitem(SCRIPT["main"].__globals__, "load_parser", lambda name: parser)
    SCRIPT["main"](train, [test], output=output)
    tables = output.read_text(encoding="utf-8")
    assert tables == capsys.readouterr().out
    assert all(name in tables for name in ("figure 2", "figure 3", "5.4)", "5.14", "5.16", "5.17", "M-P k-NN, ILP"))
    with pytest.raises(SystemExit, match="missing"):
        SCRIPT["main"](tmp_path / "missing.jsonl", [test])
