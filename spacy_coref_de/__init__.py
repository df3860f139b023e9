"""German coreference resolution for spaCy. `nlp.add_pipe("coref_de")` needs no import.

Importing the package registers `doc._.coref_chains`, for programs that read stored Docs without a pipeline.
"""

from spacy_coref_de.pipeline.extensions import register_extensions

register_extensions()
