import json

import pytest
import typer
from typer.testing import CliRunner

from spacy_coref_de.commands.compare import compare
from spacy_coref_de.commands.convert import convert
from spacy_coref_de.commands.evaluate import evaluate
from spacy_coref_de.corpora import write_corpus
from spacy_coref_de.evaluation import sources

app = typer.Typer()
for command in (evaluate, compare, convert):
    app.command()(command)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def rows(output):
    return [" ".join(line.split()) for line in output.splitlines()]


@pytest.fixture
def files(tmp_path, monkeypatch, parser, labelled):
    monkeypatch.setattr(sources, "load_parser", lambda name: parser)
    monkeypatch.chdir(tmp_path)
    write_corpus([labelled("[1 Die Frau] sah [2 Paul]. [1 Sie] rief [2 ihn].")], "key.jsonl")
    write_corpus([labelled("Die {1 Frau} sah Paul. {1 Sie} rief {1 ihn}.")], "a.jsonl")
    write_corpus([labelled("Die {1 Frau} sah Paul. {1 Sie} rief ihn.")], "b.jsonl")
    return tmp_path


@pytest.mark.parametrize(("scorer", "options"), [("conll", ["--match", "exact", "--singletons"]), ("corefud", [])])
def test_the_official_scorers_cases(shared, scorer, options):
    folder = shared / "data/scorer-cases" / scorer
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == len(list(folder.glob("*.response")))
    for name, expected in cases.items():
        key = folder / f"{name.rpartition('-')[0]}.key"
        scores = json.loads(run("evaluate", key, folder / name, "--json", "--pipeline", "never loaded", *options))
        for metric, figures in expected.items():
            # The CoNLL scorer cuts its figures off instead of rounding them.
            assert scores[metric] == pytest.approx(figures, abs=0.0101), (name, metric)


def test_evaluate_prints_tables(files):
    output = rows(run("evaluate", "key.jsonl", "a.jsonl", "--by", "lemma"))
    assert {"MUC 50.00 50.00 50.00", "Pronouns 50.00 50.00 50.00", "PPER er 0.00 0.00 0.00 0.00 0 1 0 0"} <= set(output)


def test_a_response_needs_no_text(files):
    (files / "bare.jsonl").write_text('{"id": "d", "chains": [[{"heads": [[4, 8]]}, {"heads": [[19, 22]]}]]}')
    assert run("evaluate", "key.jsonl", "bare.jsonl") == run("evaluate", "key.jsonl", "b.jsonl")


@pytest.mark.parametrize("extension", ["conllu", "conll", "spacy"])
def test_a_converted_key_scores_the_same(files, extension):
    run("convert", "key.jsonl", f"key.{extension}")
    assert run("evaluate", f"key.{extension}", "a.jsonl") == run("evaluate", "key.jsonl", "a.jsonl")


def test_compare(files):
    report = json.loads(run("compare", "key.jsonl", "a.jsonl", "b.jsonl", "--json"))
    assert report["comparisons"][0]["all"]["transitions"] == {"wl->fn": 1}
    assert [miss["context"] for miss in report["misses"]] == ["Die Frau sah Paul. Sie rief [ihn]."]
    assert {"all 2 50.00 0 0 1", "wl->fn 1 0 1 1"} <= set(rows(run("compare", "key.jsonl", "a.jsonl", "b.jsonl")))


@pytest.mark.parametrize(
    ("source", "target"), [("key.jsonl", "key.jsonl"), ("key.jsonl", "link.jsonl"), (".", "a.jsonl")]
)
def test_convert_never_overwrites_its_source(files, source, target):
    (files / "link.jsonl").symlink_to("key.jsonl")
    before = (files / target).read_bytes()
    with pytest.raises(ValueError, match="source"):
        run("convert", source, target, "--to", "conll")
    assert (files / target).read_bytes() == before
