import json
import shutil
import subprocess
import sys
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


@pytest.mark.parametrize(("in_turn", "times"), [(False, 2), (True, 1)])
def test_each_parser_reads_every_text_or_they_take_turns(tmp_path, parser, in_turn, times):
    texts = ["Anna kam.", "Paul ging.", "Es regnet."]
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(json.dumps({"id": text, "text": text, "chains": []}) + "\n" for text in texts))
    examples = list(make_corpus(path, "de_core_news_md, blank:de", in_turn)(parser))
    assert sorted(example.text for example in examples) == sorted(texts * times)
    assert [e.text for e in examples if e.predicted.has_annotation("DEP")] == (texts[::2] if in_turn else texts)


def test_evaluate_reports_scores(nlp):
    documents = read_corpus(ROOT / "corpus" / "dev.jsonl")
    scores = nlp.evaluate([Example(nlp.make_doc(d.text), doc_from_document(nlp.vocab, d)) for d in documents])
    assert scores["coref_conll_f"] > 0.65
    assert scores["coref_pronoun_f"] > 0.65
