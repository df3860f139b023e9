import pytest
from typer.testing import CliRunner

from spacy_coref_de.cli import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, input=None: CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)
