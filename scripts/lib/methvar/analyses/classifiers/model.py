"""A trained classifier, and its folder of two JSON files."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from xgboost import Booster
from xgboost.core import XGBoostError

from methvar.analyses.classifiers.match import Gate, Profiles
from methvar.analyses.classifiers.scorers import Filling, Panel, Wide
from methvar.errors import InputError
from methvar.io.tables import read_json, write_json
from methvar.stats.arrays import Array
from methvar.version import __version__

FORMAT_VERSION = 2
_DESCRIPTION, _TREES = "model.json", "trees.json"


@dataclass(frozen=True)
class Model:
    levels: list[str]
    cpgs: list[str]
    scorer: Wide | Panel | Filling  # the last is the elastic net's, which is not saved
    gate: Gate | None
    temperatures: dict[float, float]  # by coverage
    min_probability: float
    min_coverage: float
    training: dict[str, Any]

    @property
    def needs(self) -> list[str]:
        """Its own CpGs, then the background's. A CpG may be among both."""
        return self.cpgs + (self.gate.background.cpgs if self.gate else [])

    def parts(self, values: Array) -> list[Array]:
        """From samples x `needs`, the values of its own CpGs and of the background's."""
        return np.hsplit(values, [len(self.cpgs)])


def _listed(profiles: Profiles) -> dict[str, Any]:
    return {key: np.asarray(value).tolist() for key, value in asdict(profiles).items()}


def save_model(model: Model, folder: Path) -> None:
    scorer, gate = model.scorer, model.gate
    if gate is None or isinstance(scorer, Filling):
        raise ValueError("only a newly trained wide model or panel can be saved")
    trees = scorer.booster.save_raw("json")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _TREES).write_bytes(trees)
    description = {
        "format_version": FORMAT_VERSION,
        "methvar_version": __version__,
        "model": "wide" if isinstance(scorer, Wide) else "panel",
        "levels": model.levels,
        "min_probability": model.min_probability,
        "min_coverage": model.min_coverage,
        "temperatures": model.temperatures,
        "training": model.training,
        "trees_sha256": hashlib.sha256(trees).hexdigest(),
        **_listed(gate.own),
        "background": _listed(gate.background),
    }
    if isinstance(scorer, Wide):
        description |= {"slopes": scorer.slopes.tolist(), "intercepts": scorer.intercepts.tolist()}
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
    except (OSError, ValueError, KeyError, TypeError, AttributeError, XGBoostError) as error:
        reason = f"no {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise InputError(
            f"{folder} is damaged or incomplete ({reason}). Copy the whole folder again."
        ) from error


def _numbers(facts: dict[str, Any], key: str, *shape: int) -> Array:
    numbers = np.array(facts[key], np.float32 if key == "medians" else float)
    if numbers.shape != shape or not np.isfinite(numbers).all():
        raise ValueError(f"its {key} do not fit its levels and CpGs")
    return numbers


def _profiles(facts: dict[str, Any], levels: int) -> Profiles:
    cpgs = facts["cpgs"]
    medians = _numbers(facts, "medians", levels, len(cpgs))
    spreads, limits = _numbers(facts, "spreads", len(cpgs)), _numbers(facts, "limits", levels)
    if limits.min() <= 0:
        raise ValueError("its limits are not above 0")
    return Profiles(cpgs, medians, spreads, limits)


def _minimum(facts: dict[str, Any], key: str, folder: Path) -> float:
    if not (isinstance(value := facts[key], int | float) and 0 <= value <= 1):
        raise InputError(
            f"in {folder / _DESCRIPTION}, `{key}` is {value!r}. Give a number from 0 to 1."
        )
    return value


def _scorer(facts: dict[str, Any], trees: bytes) -> Wide | Panel:
    if hashlib.sha256(trees).hexdigest() != facts["trees_sha256"]:
        raise ValueError(f"{_TREES} is not the one that {_DESCRIPTION} was saved with")
    booster = Booster({"nthread": 1}, model_file=bytearray(trees))
    if not len(facts["cpgs"]) == len(set(facts["cpgs"])) == booster.num_features():
        raise ValueError("its CpGs do not fit the trees")
    levels, cpgs = len(facts["levels"]), len(facts["cpgs"])
    medians = _numbers(facts, "medians", levels, cpgs)
    if facts["model"] == "panel":
        return Panel(booster, medians)
    slopes = _numbers(facts, "slopes", levels, cpgs)
    return Wide(booster, medians, slopes, _numbers(facts, "intercepts", levels))


def _read(folder: Path) -> Model:
    facts = read_json(folder / _DESCRIPTION)
    if facts["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{folder} has format {facts['format_version']}, from a later methvar than this one "
            f"({__version__}). Upgrade methvar, or train the model again with this version."
        )
    is_first = facts["format_version"] == 1  # a panel, with no profiles to match samples against
    if is_first:
        facts |= {"model": "panel", "temperatures": {1: facts["temperature"]}}
    if facts["model"] != ("wide" if "slopes" in facts else "panel"):
        raise InputError(
            f"in {folder / _DESCRIPTION}, `model` does not name the model that the file holds. "
            "Copy the folder again. Each model has its own, in results/classifiers/NAME/models/."
        )
    scorer, levels = _scorer(facts, (folder / _TREES).read_bytes()), facts["levels"]
    if len(set(levels)) < len(levels):
        raise ValueError("its levels repeat")
    gate = None
    if not is_first:
        gate = Gate(_profiles(facts, len(levels)), _profiles(facts["background"], len(levels)))
    temperatures = {float(share): float(value) for share, value in facts["temperatures"].items()}
    if not temperatures or not all(value > 0 for pair in temperatures.items() for value in pair):
        raise ValueError("its temperature is not above 0")
    least = _minimum(facts, "min_probability", folder), _minimum(facts, "min_coverage", folder)
    return Model(levels, facts["cpgs"], scorer, gate, temperatures, *least, dict(facts["training"]))
