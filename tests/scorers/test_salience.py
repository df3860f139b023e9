from math import prod
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.train import train
from spacy.tokens import Doc

from spacy_coref_de.german.passage import read_passage
from spacy_coref_de.resolution.loop import best_above
from spacy_coref_de.scorers import store
from spacy_coref_de.scorers.salience.access import REACH
from spacy_coref_de.scorers.salience.scorer import Salience
from spacy_coref_de.scorers.salience.weights import Instance, Weights
from spacy_coref_de.scorers.session import Session

ROOT = Path(__file__).parents[2]
FILLER = "Es regnete. "


@pytest.fixture(scope="module")
def salience():
    return store.load_scorer("salience")


def chains(scorer, *docs):
    """Each chain's head words."""
    session, text = Session(scorer.start(), best_above(scorer.threshold)), ""
    for doc in docs:
        session.feed(read_passage(doc), len(text))
        text += doc.text
    return [[text[slice(*mention.heads[0])] for mention in chain.mentions] for chain in session.chains()]


def decisions(scorer, doc):
    """Each markable with its candidates, and the filter of each word that was rejected."""
    made = []

    def choose(markable, candidates):
        rejections = session.judge.rejections(markable, session.discourse)
        made.append((markable, candidates, {other.word: name for other, name in rejections}))
        return candidates[0] if candidates else None

    session = Session(scorer.start(), choose)
    session.feed(read_passage(doc))
    return made


def decision(scorer, doc, word):
    return [each[1:] for each in decisions(scorer, doc) if each[0].word == word][-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Der Mann kaufte einen Tisch. Er war müde.", [["Mann", "Er"]]),
        ("Die Frau, die dort steht, sucht ihren Hund.", [["Frau", "die", "ihren"]]),
        ("Berlin feiert seinen Geburtstag. Er ist müde.", [["Berlin", "seinen"], ["Geburtstag", "Er"]]),
        ("Das Haus ist alt. Es steht leer. Das ist schade.", []),
        ("Angela Merkel kam nach Bonn. Dort sprach Merkel lange.", [["Merkel", "Merkel"]]),
        ("Patrick Wagner kam früh. Barbara Wagner kam spät.", []),
        ("Peter Taugwalder ging voran. Dann stürzte Peter.", [["Taugwalder", "Peter"]]),
        ("Die Deutsche Bank wächst. Die Dresdner Bank schrumpft.", []),
        ("Umweltministerin Anna Berg kam. Die Ministerin sprach lange.", [["Berg", "Ministerin"]]),
        ("Anna Berg ist die Siegerin. Wir feiern die Siegerin.", [["Berg", "Siegerin"]]),
        ("Eine Firma wurde gegründet. Die junge Firma wächst.", [["Firma", "Firma"]]),
        ("Die Firma wächst. Eine Firma schließt.", []),
        ("Das rote Buch fehlt. Das blaue Buch liegt hier.", []),
        ("Das rote Buch fehlt. Das Buch war teuer.", [["Buch", "Buch"]]),
        ("Der König von Frankreich kam. Der König von England ging.", []),
        ("Die Siemens-Mitarbeiter streiken. Die Mitarbeiter wollen Geld.", [["Siemens-Mitarbeiter", "Mitarbeiter"]]),
        ("Die Bildungsreise war lang. Diese Reise war teuer.", [["Bildungsreise", "Reise"]]),
        ("Die Bildungsreise war lang. Die Reise war teuer.", []),
        ("„Ich suche meinen Hund“, sagte Anna. Sie weinte.", [["Ich", "meinen", "Anna", "Sie"]]),
        ("Peter sagte: Ich komme morgen.", [["Peter", "Ich"]]),
        ("Peter sagte nichts. Ich ging heim. Ich war müde.", [["Ich", "Ich"]]),
        ("„Ich gehe“, sagte Anna. „Ich bleibe“, sagte Peter.", [["Ich", "Anna"], ["Ich", "Peter"]]),
        ("„Ich gehe jetzt“, sagte ich.", [["Ich", "ich"]]),
        ("Wir kamen spät. Du hast uns gesehen.", [["Wir", "uns"]]),
        ("", []),
    ],
)
def test_chains(parser, salience, text, expected):
    assert chains(salience, parser(text)) == expected


@pytest.mark.parametrize(
    ("text", "word", "other", "name"),
    [
        ("Die Frau kam. Er lachte.", "er", "frau", "agreement"),
        ("Der Mann sah ihn.", "ihn", "mann", "binding"),
        ("Der Mann sprach mit ihm.", "ihm", "mann", "binding"),
        ("Der Mann kam. " + FILLER * 3 + "Er lachte.", "er", "mann", "distance"),
        ("Der Mann kam. " + FILLER + "Dieser lachte.", "dieser", "mann", "distance"),
        ("Das rote Buch fehlt. Das blaue Buch liegt hier.", "buch", "buch", "modifiers"),
        ("Patrick Wagner kam früh. Barbara Wagner kam spät.", "wagner", "wagner", "first name"),
    ],
)
def test_rejections_name_the_filter(parser, salience, text, word, other, name):
    assert decision(salience, parser(text), word) == ([], {other: name})


def test_window_is_three_sentences(parser, salience):
    assert chains(salience, parser("Der Mann kam. " + FILLER * 2 + "Er lachte.")) == [["Mann", "Er"]]


def test_possessive_keeps_the_role_of_its_owner(parser, salience):
    candidates, _ = decision(salience, parser("Der Mann sucht seinen Hund. Er ruft laut."), "er")
    assert [candidate.antecedent.word for candidate in candidates] == ["seinen", "hund"]
    assert {"role=subject", "discourse status=old"} <= candidates[0].factors.keys()
    products = [prod(candidate.factors.values()) for candidate in candidates]
    assert [candidate.score for candidate in candidates] == pytest.approx([p / sum(products) for p in products])


def test_links_reach_into_earlier_passages(parser, salience):
    texts = "Anna Berg kam. ", "Sie sagte: Ich bleibe. ", FILLER * 9, "Dann ging Anna Berg."
    assert chains(salience, *map(parser, texts)) == [["Berg", "Sie", "Ich", "Berg"]]


def test_candidates_are_bounded_in_an_endless_sentence(parser, salience):
    words, tags = ["Hund", "er"] * 1000, ["NN", "PPER"] * 1000
    doc = Doc(parser.vocab, words, tags=tags, heads=[0] * len(words), deps=["ROOT"] + ["mo"] * (len(words) - 1))
    assert 0 < max(len(candidates) for _, candidates, _ in decisions(salience, doc)) <= REACH


PIECES = [
    "Anna Berg",
    "der Hund",
    "er",
    "sie",
    "ihr",
    "seinen",
    "ich",
    "uns",
    "sagte",
    "und",
    ", die",
    "„",
    "“",
    ":",
    ".",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_gives_ordered_shares(parser, salience, pieces):
    doc = parser(" ".join(pieces))
    made = decisions(salience, doc)
    assert len(made) == len(read_passage(doc).markables)
    for markable, candidates, _ in made:
        scores = [candidate.score for candidate in candidates]
        assert scores == sorted(scores, reverse=True)
        assert sum(scores) == pytest.approx(1 if scores else 0)
        assert len({candidate.entity for candidate in candidates}) == len(candidates)
        assert all(candidate.antecedent.index < markable.index for candidate in candidates)


def test_weights_follow_equation_5_5():
    rows = [["role=subject", "any=x"], ["role=subject", "any=x"], *[["role=object", "any=x"]] * 3]
    instances = [Instance("personal", rows, [True, False, False, False, False])]
    asked = [["role=subject", "role=object", "any=x", "role=unseen"]]
    [exact] = Weights.count(instances, smoothing=0)("personal", asked)
    assert list(exact.values()) == [2.5, 0.0, 1.0, 1.0]
    [smoothed] = Weights.count(instances, smoothing=2)("personal", asked)
    assert list(smoothed.values()) == [1.75, 0.4, 1.0, 1.0]
    assert set(Weights.count(instances)("possessive", asked)[0].values()) == {1.0}


def test_table_survives_an_editor(salience):
    files = store.to_files(salience)
    files["weights.tsv"] = b"\xef\xbb\xbf" + files["weights.tsv"].replace(b"\n", b"\r\n") + b"\r\n"
    assert store.from_files(files).weights.table == salience.weights.table


@pytest.mark.parametrize("weight", ["1,5", "-1", "nan", "1\t2"])
def test_bad_weight_names_its_line(weight):
    with pytest.raises(ValueError, match="Line 2"):
        Weights.from_tsv(Weights({}).to_tsv() + f"personal\trole\tsubject\t{weight}\t1\t2\n")


def test_training_refuses_what_it_cannot_learn_from(parser):
    with pytest.raises(ValueError, match="no third-person pronoun"):
        Salience.train([(read_passage(parser("Anna kam. Sie lachte.")), {})])
    with pytest.raises(ValueError, match="no feature set"):
        Salience.train([], features="all")


def test_spacy_train_counts_new_weights(tmp_path, parser, salience, monkeypatch):
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_bytes(b"".join((ROOT / "corpus" / "train.jsonl").read_bytes().splitlines(keepends=True)[:3]))
    monkeypatch.setattr(spacy, "load", lambda *_, **__: parser)
    train(ROOT / "configs" / "salience.cfg", tmp_path, overrides={"paths.train": str(corpus), "paths.dev": str(corpus)})
    trained = store.load_scorer(tmp_path / "model-last")
    assert 0 < len(trained.weights.table) < len(salience.weights.table)
    assert chains(trained, parser("Der Mann kam. Er lachte.")) == [["Mann", "Er"]]
