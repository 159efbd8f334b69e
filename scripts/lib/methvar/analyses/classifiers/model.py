"""A trained classifier on disk: a folder of two JSON files."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from xgboost import Booster
from xgboost.core import XGBoostError

from methvar.errors import InputError
from methvar.io.tables import read_json, write_json
from methvar.stats.arrays import Array
from methvar.version import __version__

FORMAT_VERSION = 1
_DESCRIPTION, _TREES = "model.json", "trees.json"


@dataclass(frozen=True)
class Model:
    levels: list[str]
    cpgs: list[str]
    medians: Array  # levels x CpGs
    booster: Booster
    temperature: float
    min_probability: float
    min_coverage: float
    training: dict[str, Any]


def save_model(model: Model, folder: Path) -> None:
    trees = model.booster.save_raw("json")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _TREES).write_bytes(trees)
    description = {
        "format_version": FORMAT_VERSION,
        "methvar_version": __version__,
        "levels": model.levels,
        "temperature": model.temperature,
        "min_probability": model.min_probability,
        "min_coverage": model.min_coverage,
        "training": model.training,
        "trees_sha256": hashlib.sha256(trees).hexdigest(),
        "cpgs": model.cpgs,
        "medians": model.medians.tolist(),
    }
    write_json(description, folder / _DESCRIPTION)


def load_model(path: Path) -> Model:
    """From the model's folder, the classifier's folder around it, or its model.json."""
    places = (path, path / "model", *([path.parent] if path.is_file() else []))
    folder = next((place for place in places if (place / _DESCRIPTION).is_file()), None)
    if folder is None:
        raise InputError(
            f"{path} is not a model's folder: it has no {_DESCRIPTION}. A study writes one to "
            "results/classifiers/NAME/model."
        )
    try:
        return _read(folder)
    except (OSError, ValueError, KeyError, TypeError, XGBoostError) as error:
        reason = f"no {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise InputError(
            f"{folder} is damaged or incomplete ({reason}). Copy the whole folder again."
        ) from error


def _read(folder: Path) -> Model:
    facts = read_json(folder / _DESCRIPTION)
    if facts["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{folder} has format {facts['format_version']}, from a later methvar than this one "
            f"({__version__}). Upgrade methvar, or train the model again with this version."
        )
    trees = (folder / _TREES).read_bytes()
    if hashlib.sha256(trees).hexdigest() != facts["trees_sha256"]:
        raise ValueError(f"{_TREES} is not the one that {_DESCRIPTION} was saved with")
    booster = Booster({"nthread": 1}, model_file=bytearray(trees))
    levels, cpgs, medians = facts["levels"], facts["cpgs"], np.array(facts["medians"], np.float32)
    if medians.shape != (len(levels), len(cpgs)) or len(set(cpgs)) != booster.num_features():
        raise ValueError("its levels, CpGs and medians do not fit the trees")
    temperature = float(facts["temperature"])
    limits = float(facts["min_probability"]), float(facts["min_coverage"])
    if not temperature > 0:
        raise ValueError("its temperature is not above 0")
    return Model(levels, cpgs, medians, booster, temperature, *limits, facts["training"])
