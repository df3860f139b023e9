"""German coreference resolution for spaCy. `nlp.add_pipe("coref_de")` needs no import.

Importing the package registers `doc._.coref_chains`, for programs that read stored Docs without a pipeline.
Every spaCy `Language` imports it, so its other names are imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spacy_coref_de.pipeline.extensions import register_extensions

if TYPE_CHECKING:
    from spacy_coref_de.output.html import render_html as render_html
    from spacy_coref_de.output.resolved import resolve_text as resolve_text
    from spacy_coref_de.texts.stream import CorefStream as CorefStream
    from spacy_coref_de.texts.whole import resolve as resolve
    from spacy_coref_de.texts.whole import resolve_all as resolve_all

_MODULES = {
    "CorefStream": "texts.stream",
    "render_html": "output.html",
    "resolve": "texts.whole",
    "resolve_all": "texts.whole",
    "resolve_text": "output.resolved",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


register_extensions()
