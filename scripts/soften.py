"""Shrink a trained ranker's scores, as it is too sure of text outside its training genres.

python scripts/soften.py MODEL SHARE OUTPUT_FOLDER
"""

import sys
from pathlib import Path

from spacy_coref_de.scorers.ranker.scorer import Ranker
from spacy_coref_de.scorers.store import load_scorer, save_scorer


def main(model: str, share: float, output: Path) -> None:
    ranker = load_scorer(model)
    if not isinstance(ranker, Ranker):
        raise SystemExit(f"{model} is not a ranker.")
    for name, weights in ranker.network.weights().items():
        if name.removeprefix("review_").removesuffix("_bias") in ("score", "new"):
            weights *= share
    save_scorer(ranker, output)


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), Path(sys.argv[3]))
