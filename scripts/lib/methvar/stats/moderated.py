"""Moderated tests: limma's t, F and TREAT, and DiffVar."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, by_sample, quietly, varies, zero_filled
from methvar.stats.linear import Fit, LeastSquares, effects_last
from methvar.stats.moderation import Prior, fit_prior, posterior_variance
from methvar.stats.moments import Moments
from methvar.stats.tails import f_tail, t_tail, two_sided_t

Deviation = Literal["absolute", "squared"]


class Moderated(NamedTuple):
    """`stat` is t for one contrast and F for several; `coef` belongs to the last contrast."""

    stat: Array
    p: Array
    df: Array
    coef: Array
    prior: Prior


@quietly
def moderated_f(fit: Fit, prior: Prior) -> Array:
    return fit.explained / posterior_variance(fit.s2, fit.df, prior)


@quietly
def treat(fit: Fit, prior: Prior, df: Array, threshold: float) -> tuple[Array, Array]:
    """t and p against |coef| <= threshold (McCarthy and Smyth 2009, Bioinformatics 25:765)."""
    se = fit.unscaled_se * np.sqrt(posterior_variance(fit.s2, fit.df, prior))
    size = np.abs(fit.coef)
    p = t_tail((size - threshold) / se, df) + t_tail((size + threshold) / se, df)
    return np.sign(fit.coef) * np.maximum(size - threshold, 0) / se, p


def moderate(
    fit: Fit, tested: int, trend: Array | None, robust: bool, threshold: float = 0
) -> Moderated:
    prior = fit_prior(fit.s2, fit.df, trend, robust)
    df = np.minimum(fit.df + prior.df, fit.df[~np.isnan(fit.s2)].sum())
    stat = moderated_f(fit, prior)
    if tested > 1:
        p = f_tail(stat, tested, df)
    elif threshold > 0:
        stat, p = treat(fit, prior, df, threshold)
    else:
        stat = np.sign(fit.coef) * np.sqrt(stat)
        p = two_sided_t(stat, df)
    return Moderated(stat, p, df, fit.coef, prior)


def only(fit: Fit, testable: Array) -> Fit:
    """Keep the other probes out of the prior and out of the results."""
    return Fit(*(np.where(testable, part, np.nan) for part in fit))


@quietly
def observed_mean(filled: Array, observed: Array) -> Array:
    return filled.sum(axis=0) / observed.sum(axis=0)


def deviations(residuals: Array, inflation: Array, kind: Deviation) -> Array:
    """DiffVar's leverage-corrected deviations. Overwrites `residuals`."""
    (np.abs if kind == "absolute" else np.square)(residuals, out=residuals)
    residuals *= inflation
    return residuals


@quietly
def absolute_deviations(moments: Moments, distances: Array) -> Moments:
    """The groups' moments of those deviations, from the values' summed distances from the means."""
    n, inflation = moments.n, moments.n / (moments.n - 1)
    ss = np.maximum(moments.ss - distances * distances / n, 0) * inflation
    return Moments(n, distances * (np.sqrt(inflation) / n), ss)


def limma(
    values: ArrayLike,
    design: ArrayLike,
    contrasts: ArrayLike | None = None,
    *,
    trend: bool = False,
    robust: bool = False,
    threshold: float = 0,
) -> Moderated:
    """limma's moderated test of the design's last column, or of `contrasts` (one per row).

    A `threshold` above zero gives TREAT. Constant probes get NaN and stay out of the prior.
    """
    data = by_sample(values)
    columns, tested = effects_last(design, contrasts)
    if threshold > 0 and tested > 1:
        raise ValueError("TREAT tests one contrast")
    filled, observed = zero_filled(data), ~np.isnan(data)
    fit = only(LeastSquares(columns, observed, tested).fit(filled), varies(data))
    level = observed_mean(filled, observed) if trend else None
    return moderate(fit, tested, level, robust, threshold)


def diffvar(
    values: ArrayLike,
    design: ArrayLike,
    contrasts: ArrayLike | None = None,
    *,
    centring: ArrayLike | None = None,
    deviation: Deviation = "absolute",
    trend: bool = True,
    robust: bool = True,
) -> Moderated:
    """DiffVar (Phipson and Oshlack 2014, Genome Biology 15:465), usually on M-values.

    Deviations from the fit of `centring` (by default the design) are tested as by `limma`. Leave
    pairs out of `centring`: the two residuals of a pair would be equal and opposite.
    """
    data = by_sample(values)
    columns, _ = effects_last(design if centring is None else centring, None)
    filled, model = zero_filled(data), LeastSquares(columns, ~np.isnan(data))
    spread = deviations(model.residuals(filled, model.project(filled)), model.inflation, deviation)
    spread[(model.inflation == 0) | ~varies(data)] = np.nan
    return limma(spread.T, design, contrasts, trend=trend, robust=robust)
