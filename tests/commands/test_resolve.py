import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_coref_de.commands import inputs
from spacy_coref_de.corpora import read_corpus
from spacy_coref_de.texts import loading
from spacy_coref_de.texts import pieces as cutting

TEXT = "Jürgen Berg kam spät, weil er arbeiten musste."
RESOLVED = "Jürgen Berg kam spät, weil Jürgen Berg arbeiten musste."


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def line(**record):
    return json.dumps(record) + "\n"


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def mentions(record):
    return [[record["text"][mention["start"] : mention["end"]] for mention in chain] for chain in record["chains"]]


def test_standard_input_as_chains_and_as_text(run):
    assert run("resolve", input=TEXT).stdout.startswith("[Jürgen Berg]₀ kam spät, weil [er]₀ arbeiten musste.")
    assert run("resolve", "-", "--format", "text", input=TEXT).stdout == RESOLVED + "\n"
    assert "No chains" in run("resolve", input="").stdout


def test_other_fields_pass_through(run):
    fields = {"id": 7, "text": TEXT, "tokens": ["any", "shape"], "meta": {"half": "\ud83d", "n": 10**30}}
    given = "\ufeff" + line(**fields, chains="old") + "\r\n" + line(text="")
    first, second = records(run("resolve", "--resolved", input=given).stdout)
    assert mentions(first) == [["Jürgen Berg", "er"]]
    assert [(m["heads"], m["kind"], m["main"], m["antecedent"]) for m in first.pop("chains")[0]] == [
        ([[7, 11]], "name", True, None),
        ([[27, 29]], "personal", False, 0),
    ]
    assert first == fields | {"resolved": RESOLVED}
    assert second == {"id": "stdin:3", "text": "", "chains": [], "resolved": ""}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
def test_encodings(run, encoding):
    text = TEXT.replace(" weil", "\r\nweil") + "\r\n"
    write("a.txt", text.encode(encoding))
    if encoding != "utf-8-sig":
        refused = run("resolve", "a.txt")
        assert (refused.exit_code, refused.stdout) == (1, "")
        assert "not UTF-8" in refused.stderr
        assert "--encoding" in refused.stderr
    (record,) = records(run("resolve", "a.txt", "-f", "jsonl", "--encoding", encoding.removesuffix("-sig")).stdout)
    assert (record["text"], mentions(record)) == (text, [["Jürgen Berg", "er"]])


def test_bad_records_are_reported_and_the_rest_is_resolved(run):
    bad = [b"{oops", b"[1]", b'{"id": 1}', b'{"text": null}', b'{"text": "M\xfcll"}', b"[" * 100_000]
    write("a.jsonl", b"\n".join([line(id="a", text=TEXT).strip().encode(), *bad, line(id="b", text=TEXT).encode()]))
    result = run("resolve", "a.jsonl", "-o", "out.jsonl")
    assert result.exit_code == 1
    assert [each.partition(":")[0] for each in result.stderr.splitlines()[:6]] == [
        f"a.jsonl, line {n}" for n in range(2, 8)
    ]
    assert [record["id"] for record in records(Path("out.jsonl").read_text("utf-8"))] == ["a", "b"]


def test_a_text_past_the_limit_is_refused(run):
    write("long.txt", "Wort " * 2_000_001)
    write("out.jsonl", "earlier")
    result = run("resolve", "long.txt", "-o", "out.jsonl")
    assert result.exit_code == 1
    assert "long.txt: The text has more than 10,000,000 characters" in result.stderr
    assert Path("out.jsonl").read_text() == "earlier"
    assert not Path("out.jsonl.unfinished").exists()


def test_folders(run):
    for name in ("in/b.TXT", "in/a/x.md", "in/.hidden.txt", "in/picture.png")[::-1]:
        write(name, TEXT)
    write("in/c.jsonl.xz", lzma.compress(line(id="c", text=TEXT).encode()))
    assert [record["id"] for record in records(run("resolve", "in", "-f", "jsonl").stdout)] == [
        "in/a/x.md",
        "in/b.TXT",
        "c",
    ]


@pytest.mark.parametrize("extension", ["conllu", "conll", "jsonl.xz"])
def test_corpus_formats_read_back_also_for_texts_in_pieces(run, monkeypatch, extension):
    monkeypatch.setattr(cutting, "PIECE", 60)
    write("a.jsonl", line(id="a", text=f"{TEXT}\r\n\r\n{TEXT}") + line(id="empty", text="") + line(id="b", text=TEXT))
    assert run("resolve", "a.jsonl", "-o", f"out.{extension}").exit_code == 0
    found = {d.id: [[d.text[slice(*m.extent)] for m in c] for c in d.chains] for d in read_corpus(f"out.{extension}")}
    assert found == {"a": [["Jürgen Berg", "er"] * 2], "empty": [], "b": [["Jürgen Berg", "er"]]}


def test_html_is_one_page_in_which_markup_stays_text(run):
    page = run("resolve", "-f", "html", input=line(id="<i>", text=TEXT) + line(text="<b>Anna</b>")).stdout
    assert (page.count("<html"), page.count("<section"), page.count("</html>")) == (1, 2, 1)
    assert "&lt;b&gt;Anna" in page
    assert "<h2>&lt;i&gt;</h2>" in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in/a.txt -o in/a.txt", "both input and output"),
        ("in -o link.txt", "both input and output"),
        ("in -o in/out.jsonl", "lies in an input folder"),
        ("in -o in", "takes a file"),
        ("in -o nowhere/out.jsonl", "takes a file"),
        ("missing.txt", "does not exist"),
        ("in --pipeline de_nothing", "neither installed nor a folder"),
        ("in --pipeline blank:de", "needs a parser"),
        ("in --pipeline blank:de --model nothing", "no model 'nothing'"),
    ],
)
def test_refusals_take_one_line_and_touch_nothing(run, arguments, message):
    write("in/a.txt", TEXT)
    os.link("in/a.txt", "link.txt")
    result = run("resolve", *arguments.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
    assert [path.read_text("utf-8") for path in Path().rglob("*.*")] == [TEXT, TEXT]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--encoding klingon", "no encoding"),
        ("--resolved -f html", "--format text"),
        ("--resolved -o out.conllu", "--format text"),
        ("-o out.spacy", "convert"),
        ("-o OUT.SPACY.xz -f jsonl", "convert"),
        ("-o out.mmax", "cannot write .mmax"),
    ],
)
def test_wrong_options_exit_with_2_and_write_nothing(run, arguments, message):
    result = run("resolve", *arguments.split(), input=TEXT)
    assert (result.exit_code, result.stdout, list(Path().iterdir())) == (2, "", [])
    assert message in result.stderr


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "cp850", "ascii", "utf-16-le"])
@pytest.mark.parametrize("content", [TEXT, line(text=TEXT)])
def test_a_utf8_mark_under_another_encoding_is_refused(run, encoding, content):
    marked = content.encode("utf-8-sig")
    result = run("resolve", "--encoding", encoding, input=marked + b" " * (len(marked) % 2))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "UTF-8 byte-order mark" in result.stderr


@pytest.mark.parametrize("encoding", ["UTF8", "utf-8-sig"])
def test_a_utf8_mark_fits_any_name_of_utf8(run, encoding):
    assert (
        run("resolve", "-f", "text", "--encoding", encoding, input=TEXT.encode("utf-8-sig")).stdout == RESOLVED + "\n"
    )


@pytest.mark.parametrize("value", [12, None, "viele", ["Jürgen", "Berg"], [["Jürgen", "Berg"]], [101, 7]])
def test_own_fields_named_tokens_or_sentences_survive_convert(run, value):
    fields = {"tokens": value, "sentences": value, "unlabelled": True}
    assert run("resolve", "-o", "a.jsonl", input=line(text=TEXT, **fields)).exit_code == 0
    assert run("convert", "a.jsonl", "b.jsonl").exit_code == 0
    assert next(read_corpus("b.jsonl")).extra == fields


def test_comparing_one_response_is_a_wrong_option(run):
    assert run("compare", "key.jsonl", "a.jsonl").exit_code == 2


def test_damaged_offsets_are_still_refused(run):
    write("a.jsonl", line(text=TEXT, tokens=[[0, 6], [7]]))
    assert "expected a start and an end" in run("convert", "a.jsonl", "b.jsonl").stderr


@pytest.mark.parametrize("number", ["1e400", "-1e400", "NaN", "Infinity"])
def test_a_number_that_json_cannot_hold_is_reported(run, number):
    write("a.jsonl", f'{{"text": "Hallo", "meta": [{number}]}}\n' + line(text=TEXT, size=1e300))
    result = run("resolve", "a.jsonl", "-f", "jsonl")
    assert (result.exit_code, [record["size"] for record in records(result.stdout)]) == (1, [1e300])
    for stderr in (result.stderr, run("convert", "a.jsonl", "b.jsonl").stderr):
        assert f"a.jsonl, line 1: the number {number} " in stderr


def test_appending_to_the_input_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.jsonl"
    with path.open("a") as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        with pytest.raises(ValueError, match="both input and output"):
            inputs.protect_input([path], [path], None)


def test_a_missing_pipeline_says_to_download_it(run, monkeypatch):
    monkeypatch.setattr(loading.spacy.util, "is_package", lambda name: False)
    assert "Run 'spacy-coref-de download lg'" in run("resolve", "--pipeline", "de_core_news_lg", input=TEXT).stderr


def test_a_saved_pipeline_keeps_its_component_and_takes_options(run, nlp):
    nlp.to_disk("saved")
    result = run(
        "resolve", "--pipeline", "saved", "--model", "salience", "--threshold", "0.25", "-f", "text", input=TEXT
    )
    assert result.stdout == RESOLVED + "\n"
    loaded = loading.load_pipeline(loading.Settings("saved", "salience", 0.25))
    component = loaded.get_pipe("coref_de")
    assert (loaded.pipe_names, component.scorer.type, component.threshold) == (nlp.pipe_names, "salience", 0.25)


def test_a_terminal_without_a_file_is_not_waited_for():
    pty = pytest.importorskip("pty")
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "spacy_coref_de", "resolve"]
    result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=120, check=False)
    os.close(keyboard)
    os.close(terminal)
    assert result.returncode == 1
    assert "Name a file" in result.stderr
