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


def predictable(design: Array, control: Array) -> Array:
    """False for a sample in a batch that has no other control, which cannot be adjusted."""
    inverse = np.linalg.pinv(design[control])
    spanned = design @ (inverse @ design[control])
    found = np.asarray(np.isclose(spanned, design, atol=1e-6).all(axis=1))
    found[control] &= (design[control] * inverse.T).sum(axis=1) < 1 - 1e-6
    return found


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
    # Leaving a control out inflates its error by 1 / (1 - h); a new sample's variance is 1 + h.
    leverage = np.broadcast_to(model.leverage, values.shape)
    kept, own = 1 - leverage[control], errors[control]
    rss, df = squares(zero_filled(own)), model.df.astype(np.intp)
    steps, z, reach = errors.copy(), np.empty_like(errors), np.empty_like(errors)
    steps[control] = own / kept
    for rows, left, lost, width in [
        (control, np.where(kept > 1e-6, rss - own * steps[control], 0), 1, 1 / kept),
        (~control, rss, 0, 1 + leverage[~control]),
    ]:
        sd = np.sqrt(left / np.where(df - lost >= FEWEST_CONTROLS - 1, df - lost, np.nan))
        z[rows] = steps[rows] / np.where(sd > _SMALLEST_SD, sd, np.nan)
        sizes, which = np.unique(df - lost, return_inverse=True)
        quantile = special.stdtrit(sizes, 1 - p / 2)[which]
        reach[rows] = special.ndtri(1 - p / 2) if as_normal else quantile * np.sqrt(width)
    z[~predictable(design, control)] = np.nan
    hits = (np.abs(z) > reach).astype(float)
    hits[np.isnan(z)] = np.nan
    return Deviations(steps, z, hits)
