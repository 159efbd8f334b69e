"""How far each sample lies from the controls, probe by probe."""

from typing import NamedTuple

import numpy as np
from scipy import special

from methvar.stats.arrays import Array, quietly, squares, zero_filled
from methvar.stats.linear import LeastSquares

FEWEST_CONTROLS = 3
# A spread below this is the rounding of float32 betas, not a measurement.
_SMALLEST_SD = 1e-6


class Deviations(NamedTuple):
    """Samples x probes. `steps` are in beta, `z` in the controls' SDs; `hits` is 0 or 1.

    `z` and `hits` are NaN where the controls are too few or constant.
    """

    steps: Array
    z: Array
    hits: Array


@quietly
def deviations(
    values: Array,
    control: Array,
    covariates: Array | None = None,
    p: float = 0.001,
    as_normal: bool = False,
) -> Deviations:
    """Each control is scored against the other controls, so it is as new to them as a case is.

    A hit is two-sided, on the t distribution of a prediction error. `as_normal` treats z as
    normal, as published, which gives several times `p` with few controls. `covariates` includes
    the intercept, and is fitted on the controls.
    """
    design = np.ones((len(values), 1)) if covariates is None else covariates
    fitted_on = ~np.isnan(values) & control[:, None]
    model = LeastSquares(design, fitted_on)
    errors = values - model.fitted(model.project(np.where(fitted_on, values, 0)))
    rss = squares(zero_filled(errors) * fitted_on)
    # Leaving a control out inflates its error by 1 / (1 - h); a new sample's variance is 1 + h.
    kept = np.where(fitted_on, 1 - model.leverage, 1)
    df = model.df - fitted_on
    sd = np.sqrt((rss - fitted_on * errors**2 / kept) / df)
    usable = (df >= FEWEST_CONTROLS - 1) & (sd > _SMALLEST_SD) & (kept > 1e-6)
    # A sample in a batch that has no control cannot be adjusted.
    within_span = design @ np.linalg.pinv(design[control]) @ design[control]
    usable &= np.isclose(within_span, design, atol=1e-6).all(axis=1, keepdims=True)
    z = np.where(usable, errors / kept / sd, np.nan)
    if as_normal:
        reach = special.ndtri(1 - p / 2)
    else:
        quantiles = special.stdtrit(np.arange(len(values) + 1), 1 - p / 2)
        width = np.where(fitted_on, 1 / kept, 1 + model.leverage)
        reach = quantiles[np.maximum(df, 0).astype(int)] * np.sqrt(width)
    return Deviations(errors / kept, z, np.where(np.isnan(z), np.nan, np.abs(z) > reach))


@quietly
def mean_of_observed(values: Array, axis: int) -> Array:
    return zero_filled(values).sum(axis=axis) / (~np.isnan(values)).sum(axis=axis)
