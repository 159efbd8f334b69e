"""Fits the wide model: shallow trees and a ridge logistic regression on many CpGs."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

from methvar.analyses.classifiers.match import Profiles
from methvar.analyses.classifiers.scorers import Wide
from methvar.stats import boosting
from methvar.stats.arrays import Array, zero_filled

_CPGS_A_TREE = 18
# Divided by the CpGs' total variance, so that it means the same for any number of them.
_INVERSE_PENALTY = 50


def masked(values: Array, kept: float, rng: np.random.Generator) -> Array:
    """Each value is kept with that probability, and otherwise missing."""
    return np.where(rng.random(values.shape) < kept, values, np.nan)


def _ridge(departures: Array, codes: Array, weights: Array, scales: Array) -> tuple[Array, Array]:
    """Levels x CpGs of slopes on beta, and the intercepts."""
    scaled = zero_filled(departures) / scales
    ridge = LogisticRegression(C=_INVERSE_PENALTY / scaled.var(axis=0).sum(), max_iter=500)
    ridge.fit(scaled, codes, weights)
    slopes, intercepts = ridge.coef_ / scales, ridge.intercept_
    if len(slopes) == 1:  # of two levels, only the second's log odds are given
        return np.r_[-slopes, slopes] / 2, np.r_[-intercepts, intercepts] / 2
    return np.ascontiguousarray(slopes), intercepts


def fit_wide(
    values: Array, codes: Array, profiles: Profiles, usual_spread: float, rng: np.random.Generator
) -> Wide:
    """The trees see each sample twice, once with half its CpGs missing."""
    weights, medians = compute_sample_weight("balanced", codes), profiles.medians
    twice = np.r_[values, masked(values, 0.5, rng)], np.tile(codes, 2), np.tile(weights, 2) / 2
    booster = boosting.shallow(*twice, _CPGS_A_TREE, int(rng.integers(2**31)))
    departures = values - medians.mean(axis=0, dtype=float)
    return Wide(
        booster, medians, *_ridge(departures, codes, weights, profiles.spreads + usual_spread)
    )
