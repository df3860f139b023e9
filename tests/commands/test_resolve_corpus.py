import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from spacy_coref_de.commands import jobs
from spacy_coref_de.commands.outputs import Output
from spacy_coref_de.texts import pieces as cutting

COUNT = 30
forks = pytest.mark.skipif(jobs.START_METHOD != "fork", reason="only forked jobs see what the test has patched")


@pytest.fixture(autouse=True)
def corpus(run, monkeypatch):
    monkeypatch.setattr(cutting, "BATCH", 200)
    texts = [f"Anna Berg kaufte {number} Äpfel, weil sie backen wollte." for number in range(COUNT - 1)]
    Path("in.jsonl").write_text("".join(json.dumps({"id": 0, "text": text}) + "\n" for text in [texts[0], *texts]))


def stop_at_twenty(monkeypatch, stop):
    """Returns the texts that are made into parts from now on."""
    part, made = Output.part, []

    def stopping(self, entry, result):
        if stop and " 20 " in result.text:
            stop()
        made.append(result.text)
        return part(self, entry, result)

    monkeypatch.setattr(Output, "part", stopping)
    return made


def press_ctrl_c():
    raise KeyboardInterrupt


@pytest.mark.parametrize("format", ["jsonl", "conllu"])
def test_jobs_and_batch_size_change_nothing(run, monkeypatch, format):
    expected = run("resolve", "in.jsonl", "-f", format).stdout
    assert run("resolve", "in.jsonl", "-f", format, "--jobs", "2").stdout == expected
    run("resolve", "in.jsonl", "-f", format, "--jobs", "2", "-o", "out")
    assert Path("out").read_text("utf-8") == expected
    monkeypatch.setattr(cutting, "BATCH", 100_000)
    assert run("resolve", "in.jsonl", "-f", format).stdout == expected


@pytest.mark.parametrize("format", ["jsonl", "conllu", "html"])
def test_an_interrupted_run_resumes(run, monkeypatch, format):
    command = "resolve", "in.jsonl", "-f", format, "-o", "out"
    Path("out").write_text("earlier")
    with monkeypatch.context() as patch:
        before = stop_at_twenty(patch, press_ctrl_c)
        assert run(*command).exit_code == 130
    assert Path("out").read_text() == "earlier"
    after = stop_at_twenty(monkeypatch, None)
    result = run(*command)
    assert len(before) + len(after) <= COUNT + 2  # The batch that was under way is done again.
    assert f"30 documents, of which an earlier run had finished {COUNT - len(after)}" in result.stderr
    assert Path("out").read_bytes() == run(*command[:4]).stdout_bytes
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out"]


@pytest.mark.parametrize("change", ["input", "options"])
def test_stale_results_are_never_used(run, monkeypatch, change):
    with monkeypatch.context() as patch:
        stop_at_twenty(patch, press_ctrl_c)
        run("resolve", "in.jsonl", "-o", "out.jsonl")
    if change == "input":
        lines = Path("in.jsonl").read_text().replace("kaufte 3 ", "stahl 3 ").splitlines(keepends=True)
        Path("in.jsonl").write_text("".join(lines[:2:-1]))
    command = ["resolve", "in.jsonl", "-f", "jsonl", *["--resolved"] * (change == "options")]
    run(*command, "-o", "out.jsonl")
    assert Path("out.jsonl").read_bytes() == run(*command).stdout_bytes


def test_jobs_also_work_where_they_cannot_fork(run, monkeypatch):
    expected = run("resolve", "in.jsonl").stdout
    monkeypatch.setattr(jobs, "START_METHOD", "spawn")
    monkeypatch.setattr(cutting, "BATCH", 100_000)  # One batch, so that only one job must start.
    assert run("resolve", "in.jsonl", "--jobs", "2").stdout == expected


@forks
def test_a_killed_job_is_reported_and_its_run_resumes(run, monkeypatch):
    with monkeypatch.context() as patch:
        stop_at_twenty(patch, lambda: os._exit(9))
        result = run("resolve", "in.jsonl", "-o", "out.jsonl", "--jobs", "2")
    assert (result.exit_code, Path("out.jsonl").exists()) == (1, False)
    assert "A job was killed" in result.stderr
    assert "an earlier run had finished" in run("resolve", "in.jsonl", "-o", "out.jsonl").stderr


def test_a_second_run_on_one_output_is_refused(run):
    with closing(sqlite3.connect("out.jsonl.unfinished")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "Another run is writing out.jsonl" in run("resolve", "in.jsonl", "-o", "out.jsonl").stderr


def test_a_foreign_file_in_the_journals_place_is_left_alone(run):
    Path("out.jsonl.unfinished").write_text("My own notes, which are no database.")
    assert run("resolve", "in.jsonl", "-o", "out.jsonl").exit_code == 1
    assert Path("out.jsonl.unfinished").read_text() == "My own notes, which are no database."


@pytest.mark.parametrize("count", [1, 2])
def test_input_is_read_only_a_little_ahead(count):
    entries = (jobs.Entry({"id": n, "text": "Sie kam."}, cutting.BATCH, True) for n in range(1000))
    with closing(jobs.run_jobs(entries, jobs.Settings(), Output("jsonl"), count, lambda size: None)) as batches:
        next(batches)
    assert next(entries).record["id"] <= jobs.AHEAD * count + 2
