from pathlib import Path

import pytest
import spacy
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora that cannot be part of this repository."""
    if not SHARED.is_dir():
        pytest.skip("needs ../shared")
    return SHARED


@pytest.fixture(scope="session")
def parser():
    """de_core_news_md without coreference. Tests must not change it."""
    return spacy.load("de_core_news_md")


@pytest.fixture(scope="session")
def nlp():
    """de_core_news_md with the default coreference model. Tests must not change it."""
    pipeline = spacy.load("de_core_news_md")
    pipeline.add_pipe("coref_de")
    return pipeline
