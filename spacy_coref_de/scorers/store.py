"""Scorers as files: model.json, with a format version and the scorer's type, and whatever that type adds."""

import json
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from spacy_coref_de.scorers.protocol import Scorer

FORMAT = 2
SETTINGS = "model.json"
SHIPPED = ("fast", "trf", "salience")
_DATA = Path(__file__).parents[1] / "data"
_TYPES = {
    "ranker": ("spacy_coref_de.scorers.ranker.scorer", "Ranker"),
    "salience": ("spacy_coref_de.scorers.salience.scorer", "Salience"),
}


def to_files(scorer: Scorer) -> dict[str, bytes]:
    settings, files = scorer.to_files()
    header = {"format": FORMAT, "type": scorer.type, "files": sorted(files)}
    return {SETTINGS: json.dumps(header | settings, ensure_ascii=False).encode(), **files}


def from_files(files: Mapping[str, bytes]) -> Scorer:
    settings = json.loads(files[SETTINGS])
    if settings.get("format") not in range(1, FORMAT + 1) or settings.get("type") not in _TYPES:
        raise ValueError(
            f"This model has format {settings.get('format')} and type {settings.get('type')!r}, which this version of "
            "spacy-coref-de cannot read. Upgrade it."
        )
    module, name = _TYPES[settings["type"]]
    return getattr(import_module(module), name).from_files(settings, files)


def find_model(model: str | Path) -> Path | None:
    """The folder of a shipped model, of a trained one, or of the one inside a saved pipeline."""
    folder = _DATA / str(model) if model in SHIPPED else Path(model).expanduser()
    if (folder / SETTINGS).is_file():
        return folder
    inside = list(folder.glob(f"*/{SETTINGS}")) if (folder / "config.cfg").is_file() else []
    return inside[0].parent if len(inside) == 1 else None


def load_scorer(model: str | Path) -> Scorer:
    folder = find_model(model)
    if folder is None:
        raise ValueError(f"There is no model {str(model)!r}. Choose {', '.join(SHIPPED)} or a trained model's folder.")
    settings = (folder / SETTINGS).read_bytes()
    names = json.loads(settings).get("files", ())
    return from_files({SETTINGS: settings} | {name: (folder / Path(name).name).read_bytes() for name in names})


def save_scorer(scorer: Scorer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in to_files(scorer).items():
        (folder / name).write_bytes(content)
