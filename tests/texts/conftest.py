import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def articles():
    """The texts of the repository's own corpus that have blank lines between all their paragraphs."""
    lines = (Path(__file__).parents[2] / "corpus" / "dev.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    return [text for text in texts if "\n" not in text.replace("\n\n", "")]
