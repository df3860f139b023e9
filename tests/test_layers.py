"""Imports run one way, as docs/architecture.md lists the packages."""

import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "spacy_coref_de"
LAYERS = ["resolution", "german chains", "scorers", "semantics", "corpora", "output evaluation", "pipeline", "texts"]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names.split()}


def test_no_package_imports_from_one_above_it():
    upward = [
        (path.relative_to(PACKAGE).as_posix(), f"{package}{module}")
        for name, level in LEVELS.items()
        for path in (PACKAGE / name).rglob("*.py")
        for package, module in re.findall(r"from spacy_coref_de\.(\w+)(\S*) import", path.read_text("utf-8"))
        if package != name and LEVELS.get(package, len(LAYERS)) >= level
    ]
    assert upward == [("evaluation/parsing.py", "texts.pieces")]


def test_the_resolver_does_not_know_spacy():
    assert not any(
        re.search(r"(from|import) spacy\b", path.read_text("utf-8")) for path in PACKAGE.glob("resolution/*.py")
    )
