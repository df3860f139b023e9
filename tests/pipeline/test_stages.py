import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Span

from spacy_coref_de.chains.storage import read_chains
from spacy_coref_de.semantics.knowledge import SHIPPED

CORPUS = Path(__file__).parents[2] / "corpus" / "dev.jsonl"
TEXT = "Anna Berg leitet die Firma. Sie hat sie 2019 gegründet."


def stage(name, **config):
    return spacy.blank("de").add_pipe(f"coref_de_{name}", config=config)


def texts(doc):
    return [[mention.span.text for mention in chain] for chain in doc._.coref_chains]


def test_the_stages_together_equal_the_single_pipe(nlp, parser):
    markables, agreement, resolver = map(stage, ["markables", "agreement", "resolver"])
    for line in CORPUS.read_text(encoding="utf-8").splitlines()[:8]:
        text = json.loads(line)["text"]
        assert read_chains(resolver(agreement(markables(parser(text))))).chains == read_chains(nlp(text)).chains


def test_markables_can_be_inspected(parser):
    doc = stage("agreement")(stage("markables")(parser(TEXT)))
    assert [(span.text, span.label_) for span in doc.spans["coref_de_agreement"]][2:4] == [
        ("Sie", "fem"),
        ("sie", "fem|plur"),
    ]
    assert [markable.role for markable in doc._.coref_markables][:4] == ["subject", "object", "subject", "object"]


def test_markables_can_be_replaced(parser):
    doc = parser(TEXT)
    doc.spans["coref_de_markables"] = [doc[0:2], doc[6:7]]
    assert texts(stage("resolver")(stage("agreement")(doc))) == [["Anna Berg", "Sie"]]


def test_readings_can_be_replaced(parser):
    doc = stage("markables")(parser("Der Hund bellt, weil er Hunger hat."))
    assert texts(stage("resolver")(stage("agreement")(doc))) == [["Der Hund", "er"]]
    doc.spans["coref_de_agreement"] = [Span(doc, 0, 2, "fem")]
    assert ["Der Hund", "er"] not in texts(stage("resolver")(doc))


@pytest.mark.parametrize(("name", "missing"), [("agreement", "markables"), ("resolver", "agreement")])
def test_a_missing_stage_is_named(parser, name, missing):
    with pytest.raises(ValueError, match=f"Add coref_de_{missing}"):
        stage(name)(parser(TEXT))


def test_the_semantics_stage_equals_the_setting(parser):
    text = json.loads(CORPUS.read_text(encoding="utf-8").splitlines()[0])["text"]
    doc = stage("agreement")(stage("markables")(parser(text)))
    plain = read_chains(stage("resolver")(doc)).chains
    expected = read_chains(stage("resolver", semantics=True)(doc)).chains
    assert read_chains(stage("resolver")(stage("semantics")(doc))).chains == expected != plain


def test_a_saved_pipeline_carries_its_own_semantics(parser, tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "verbs")
    nlp = spacy.blank("de")
    expected = read_chains(nlp.add_pipe("coref_de", config={"semantics": str(tmp_path / "verbs")})(parser(TEXT))).chains
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "verbs")
    assert read_chains(spacy.load(tmp_path / "saved").get_pipe("coref_de")(parser(TEXT))).chains == expected


def test_noun_chunks_and_unlabelled_groups_serve_as_markables(parser):
    doc = parser("Paul und Maria heiraten. Sie feiern im Garten.")
    doc.spans["coref_de_markables"] = [*doc.noun_chunks, doc[0:3]]
    assert texts(stage("resolver")(stage("agreement")(doc))) == [["Paul und Maria", "Sie"]]


def test_retokenizing_between_stages_is_refused(parser):
    doc = spacy.blank("de").add_pipe("merge_entities")(stage("markables")(parser(TEXT)))
    with pytest.raises(ValueError, match="tokens have changed"):
        stage("agreement")(doc)
