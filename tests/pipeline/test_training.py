import gc
import json
import random
import shutil
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
import spacy
from spacy.training import Example

from spacy_coref_de.corpora import doc_from_document, read_corpus
from spacy_coref_de.pipeline.factories import make_corpus

ROOT = Path(__file__).parents[2]


def test_the_project_trains_evaluates_and_packages(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    for folder in ("configs", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "corpus").mkdir()
    for name, size in (("train.jsonl", 40), ("dev.jsonl", 4)):
        lines = (ROOT / "corpus" / name).read_text(encoding="utf-8").splitlines(keepends=True)
        (tmp_path / "corpus" / name).write_text("".join(lines[:size]), encoding="utf-8")
    subprocess.run(
        [sys.executable, "-m", "spacy", "project", "run", "all", tmp_path, "--vars.steps", "120"], check=True
    )
    assert json.loads((tmp_path / "work" / "fast" / "scores.json").read_text())["coref_conll_f"] > 0.4
    package = tmp_path / "work" / "de_coref_fast-1.0.0"
    assert any(
        need.startswith("spacy-coref-de>=") for need in json.loads((package / "meta.json").read_text())["requirements"]
    )
    trained = spacy.load(package / "de_coref_fast" / "de_coref_fast-1.0.0")
    assert (
        trained("Der Minister sagte, dass er zurücktritt.")._.coref_chains.pretty_representation
        == "0: Minister(1), er(5)"
    )


def test_the_shipped_model_can_be_trained_further(parser):
    nlp = spacy.blank("de", vocab=parser.vocab)
    nlp.add_pipe("coref_de")
    document = next(read_corpus(ROOT / "corpus" / "train.jsonl"))
    examples = [Example(parser(document.text), doc_from_document(parser.vocab, document))]
    optimizer = nlp.resume_training()
    losses = [nlp.update(examples, sgd=optimizer)["coref_de"] for _ in range(8)]
    assert losses[-1] < losses[0] / 2


def corpus_of(texts, folder):
    path = folder / "corpus.jsonl"
    path.write_text("".join(json.dumps({"id": text, "text": text, "chains": []}) + "\n" for text in texts))
    return path


def trainee(max_epochs):
    return spacy.blank("de", config={"training": {"max_epochs": max_epochs}})


@pytest.mark.parametrize("max_epochs", [0, -1])
@pytest.mark.parametrize(("in_turn", "times"), [(False, 2), (True, 1)])
def test_each_parser_reads_every_text_or_they_take_turns(tmp_path, in_turn, times, max_epochs):
    texts = ["Anna kam.", "Es regnet.", "Paul ging."]
    examples = list(make_corpus(corpus_of(texts, tmp_path), "de_core_news_md, blank:de", in_turn)(trainee(max_epochs)))
    assert sorted(example.text for example in examples) == sorted(texts * times)
    assert sorted(e.text for e in examples if e.predicted.has_annotation("DEP")) == (texts[::2] if in_turn else texts)


def test_a_streamed_corpus_is_shuffled_for_each_pass(tmp_path):
    texts = [f"Text {number}" for number in range(20)]
    corpus = make_corpus(corpus_of(texts, tmp_path), "blank:de")
    random.seed(0)
    first, second = ([example.text for example in corpus(trainee(-1))] for _ in range(2))
    assert texts != first != second
    assert sorted(first) == sorted(second) == sorted(texts)


def test_an_empty_corpus_is_not_streamed_for_ever(tmp_path):
    with pytest.raises(ValueError, match="has no text"):
        make_corpus(corpus_of([" "], tmp_path), "blank:de")(trainee(-1))


@pytest.mark.parametrize("parsed_side", ["predicted", "reference"])
def test_training_keeps_nothing_of_a_streamed_example(tmp_path, parsed_side):
    nlp = trainee(-1)
    nlp.add_pipe("coref_de")
    examples = make_corpus(corpus_of(["Anna kam. Sie lachte."], tmp_path), "de_core_news_md")(nlp)
    example = next(examples)
    if parsed_side == "reference":
        example = Example(nlp.make_doc(example.text), example.predicted)
    assert nlp.update([example], sgd=False)["coref_de"] > 0
    reference = weakref.ref(example.reference)
    del example
    gc.collect()
    assert reference() is None


def test_evaluate_reports_scores(nlp):
    documents = read_corpus(ROOT / "corpus" / "dev.jsonl")
    scores = nlp.evaluate([Example(nlp.make_doc(d.text), doc_from_document(nlp.vocab, d)) for d in documents])
    assert scores["coref_conll_f"] > 0.65
    assert scores["coref_pronoun_f"] > 0.65
