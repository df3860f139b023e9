"""Save a German pipeline with a trained coreference model added to it.

python scripts/assemble.py PIPELINE MODEL_FOLDER OUTPUT_FOLDER
"""

import sys
from importlib.metadata import version

import spacy

if __name__ == "__main__":
    pipeline, model, output = sys.argv[1:]
    nlp = spacy.load(pipeline)
    nlp.add_pipe("coref_de", config={"model": model})
    # Left alone, `spacy package` would pin the minor version, but later releases read this model too.
    nlp.meta["requirements"] = [f"spacy-coref-de>={version('spacy-coref-de')}"]
    nlp.to_disk(output)
