import json
import lzma
import runpy
from pathlib import Path

import pytest
import typer

from spacy_coref_de.german.arguments import Slot
from spacy_coref_de.semantics.knowledge import load_knowledge

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "build_semantics.py"


@pytest.fixture(scope="module")
def build():
    return runpy.run_path(str(SCRIPT))["main"]


def test_a_folder_of_text_becomes_knowledge_and_a_second_run_resumes(build, tmp_path):
    text, output, work = tmp_path / "text", tmp_path / "output", tmp_path / "work"
    text.mkdir()
    (text / "a.txt").write_bytes("\ufeffDer Hund frisst den Knochen.\r\n\r\nDer Hund sucht den Ball.\r\n".encode())
    records = [
        {"id": "kept", "text": "Der Schäferhund sucht den Knochen."},
        {"id": "test", "text": "Der Mann sucht den Ball."},
    ]
    (text / "b.jsonl.xz").write_bytes(lzma.compress("\n".join(map(json.dumps, records)).encode()))
    (ids := tmp_path / "ids.txt").write_text("test\n")

    def run():
        build(text, output, work, [ids], "de_core_news_md", 2)
        return {path: path.stat().st_mtime_ns for path in work.glob("*/*")}

    shards = run()
    knowledge = load_knowledge(output)
    assert (
        knowledge.selection.edge(knowledge.noun("hund", "subject"), knowledge.slot(Slot("suchen/verb", "subject")))[0]
        == 2
    )
    assert knowledge.noun("jagdhund", "subject") == knowledge.noun("hund", "subject")
    assert knowledge.noun("mann", "subject") is None
    assert knowledge.vector("hund/subject").shape == knowledge.context_vector("suchen/verb").shape

    (text / "c.txt").write_text("Die Katze sucht den Ball.")
    again = run()
    assert len(shards) == 4 and len(again) == 6
    assert shards.items() <= again.items()


def test_a_folder_without_text_is_refused(build, tmp_path):
    with pytest.raises(typer.BadParameter, match="holds no"):
        build(tmp_path, tmp_path / "output")
