"""Loading a pipeline for a process that does nothing else."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.language import Language
from thinc.api import Model
from threadpoolctl import threadpool_limits

from spacy_coref_de.pipeline.component import CorefComponent
from spacy_coref_de.scorers.store import load_scorer
from spacy_coref_de.texts.steady_ops import fastest_steady_ops
from spacy_coref_de.texts.whole import resolve

DOWNLOADABLE = {f"de_core_news_{size}": size for size in ("sm", "md", "lg")}
KEPT_WORDS = 30_000


class Settings(NamedTuple):
    """What is None stays as the pipeline has it, or else as `coref_de` does."""

    pipeline: str = "de_core_news_md"
    model: str | None = None
    threshold: float | None = None


@cache
def load_pipeline(settings: Settings) -> Language:
    """The pipeline with its coreference component, loaded once. It limits the whole process to one BLAS thread."""
    nlp = _load_parser(settings.pipeline)
    threadpool_limits(1)
    ops = fastest_steady_ops()
    for _, component in nlp.pipeline:
        if not isinstance(component, CorefComponent) and isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                layer.ops = ops
    _add_coreference(nlp, settings)
    resolve(nlp, "Anna sah den Hund, als er sie rief.")  # Fails early, and loads the word lists before jobs fork.
    threadpool_limits(1)  # Again, for the libraries that the model has loaded.
    return nlp


def _load_parser(name: str) -> Language:
    if spacy.util.is_package(name) or Path(name).is_dir() or name.startswith("blank:"):
        return spacy.load(name)
    if name in DOWNLOADABLE:
        size = "" if name == Settings().pipeline else f" {DOWNLOADABLE[name]}"
        raise FileNotFoundError(f"The pipeline {name} is not installed. Run 'spacy-coref-de download{size}'.")
    raise FileNotFoundError(
        f"The pipeline {name} is neither installed nor a folder. 'spacy-coref-de download' installs de_core_news_md."
    )


def _add_coreference(nlp: Language, settings: Settings) -> None:
    saved = next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, CorefComponent)), None)
    if saved is None:
        nlp.add_pipe("coref_de", config={"model": settings.model or "fast", "threshold": settings.threshold})
        return
    if settings.model is not None:
        saved.scorer = load_scorer(settings.model)
    if settings.threshold is not None:
        saved.threshold = settings.threshold


def bounded_memory(nlp: Language) -> AbstractContextManager[object]:
    """A block whose new words are forgotten at its end, so that no Doc may leave it.

    The first words of a corpus are kept, because spaCy's tokenizer is faster on words that it has cached.
    """
    return nlp.memory_zone() if len(nlp.vocab) > KEPT_WORDS else nullcontext()
