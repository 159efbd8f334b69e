"""The samples that can be scored, which are more than those that a comparison can test."""

from dataclasses import replace

import numpy as np
import pandas as pd

from methvar.analyses.comparison.covariates import parsed
from methvar.analyses.comparison.from_sheet import build_design
from methvar.analyses.progression.candidates import Stage
from methvar.stats.arrays import Array
from methvar.stats.linear import independent_columns


def eligible(stage: Stage, keep_repeats: bool = True) -> Stage:
    """Every sample of its groups that passes `where`, with or without partner or covariates."""
    settings = {key: value for key, value in stage.settings.items() if key != "strata"}
    settings |= {"paired": False, "covariates": []}
    design = build_design(settings, stage.store.sheet, keep_repeats=keep_repeats)
    return Stage(stage.store, settings, replace(design, labels=stage.design.labels))


def covariates_of(stage: Stage, samples: pd.Index) -> tuple[Array, Array]:
    """Which of the cohort's `samples` have the stage's covariates; and for those, an intercept
    and the covariates, read as the stage reads them."""
    sheet, parts = stage.store.sheet, [pd.DataFrame({"intercept": 1.0}, samples)]
    for name, own in stage.design.covariates.items():
        if not own.isin([0, 1]).all(axis=None):
            values = parsed(sheet.column(name)[samples])
            parts.append((values - values.mean()).to_frame())
        elif len(own.columns):
            levels = sheet.levels(name)[samples]
            parts.append(pd.get_dummies(levels, dtype=float).mask(levels.isna(), axis=0))
    matrix = np.hstack(parts)
    known = ~np.isnan(matrix).any(axis=1)
    return known, matrix[known][:, independent_columns(matrix[known])]
