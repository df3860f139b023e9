"""Shrink a trained ranker's scores, as it is too sure of text outside its training genres.

python scripts/soften.py MODEL SHARE OUTPUT_FOLDER [EARLIER_MODEL]

If the model went on training from an earlier one, their weights are averaged first.
"""

import sys
from pathlib import Path

from spacy_coref_de.scorers.ranker.scorer import Ranker
from spacy_coref_de.scorers.store import load_scorer, save_scorer

EARLIER_SHARE = 0.35


def load_ranker(model: str) -> Ranker:
    ranker = load_scorer(model)
    if not isinstance(ranker, Ranker):
        raise SystemExit(f"{model} is not a ranker.")
    return ranker


def main(model: str, share: float, output: Path, earlier: str | None = None) -> None:
    ranker = load_ranker(model)
    earlier_weights = load_ranker(earlier).network.weights() if earlier else None
    for name, weights in ranker.network.weights().items():
        if earlier_weights:
            weights[:] = (1 - EARLIER_SHARE) * weights + EARLIER_SHARE * earlier_weights[name]
        if name.removeprefix("review_").removesuffix("_bias") in ("score", "new"):
            weights *= share
    save_scorer(ranker, output)


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), Path(sys.argv[3]), *sys.argv[4:])
