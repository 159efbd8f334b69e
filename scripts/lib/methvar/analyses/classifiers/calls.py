"""From a model's scores to calls, withheld where they cannot be trusted."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from methvar.analyses.classifiers.model import Model
from methvar.analyses.classifiers.settings import ClassifierSettings
from methvar.stats.arrays import Array
from methvar.stats.boosting import margins
from methvar.stats.calibration import probabilities


class Scored(NamedTuple):
    scores: Array  # samples x levels
    coverage: Array
    steady: Array  # whether the best level is the same whatever the missing CpGs hold


def score(scorer: Callable[[Array], Array], medians: Array, values: Array) -> Scored:
    """Missing CpGs take each level's medians in turn: any one filling would favour some level."""
    missing = np.isnan(values)
    scores = np.array([scorer(np.where(missing, typical, values)) for typical in medians])
    scores[:, missing.all(axis=1)] = 0  # a sample without values favours no level
    best = scores.argmax(axis=2)
    return Scored(scores.mean(axis=0), (~missing).mean(axis=1), (best == best[0]).all(axis=0))


def call_table(
    scored: Scored, temperature: float, levels: list[str], limits: Model | ClassifierSettings
) -> pd.DataFrame:
    """A row per sample, with a probability `p_LEVEL` for each level."""
    chances = probabilities(scored.scores, temperature)
    table = pd.DataFrame(
        {"best": np.array(levels)[chances.argmax(axis=1)], "probability": chances.max(axis=1)}
    )
    reasons = {
        "low coverage": (scored.coverage < limits.min_coverage) | (scored.coverage == 0),
        "missing CpGs decide": ~scored.steady,
        "low probability": table["probability"] < limits.min_probability,
    }
    withheld = pd.Series(np.select(list(reasons.values()), list(reasons), ""), dtype="str")
    table["call"] = table["best"].where(withheld == "")
    table["withheld"] = withheld.mask(withheld == "")
    table["coverage"] = scored.coverage
    return table.join(pd.DataFrame(chances, columns=levels).add_prefix("p_"))


def without_guesses(calls: pd.DataFrame) -> pd.DataFrame:
    """Blanks the best level and the probabilities of samples that have none of the CpGs."""
    shown = calls.copy()
    guesses = ["best", "probability", *calls.filter(regex="^p_")]
    shown.loc[calls["coverage"] == 0, guesses] = np.nan
    return shown


def classify(model: Model, betas: pd.DataFrame) -> pd.DataFrame:
    """`betas` is samples x the model's CpGs."""
    scored = score(partial(margins, model.booster), model.medians, betas.to_numpy())
    calls = call_table(scored, model.temperature, model.levels, model)
    return without_guesses(calls).set_axis(betas.index.rename("sample")).reset_index()
