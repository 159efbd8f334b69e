"""Moderated tests: limma's t, F and TREAT, and DiffVar."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, by_sample, mean_of_observed, quietly, varies, zero_filled
from methvar.stats.labels import aligned
from methvar.stats.linear import Fit, LeastSquares, effects_last
from methvar.stats.moderation import Prior, fit_prior, posterior_variance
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
    return fit.explained / posterior_variance(fit.s2, fit.df, *prior)


@quietly
def treat(
    fit: Fit, prior: Prior, df: Array, threshold: float, tail: Callable[..., Array] = t_tail
) -> tuple[Array, Array]:
    """t and p against |coef| <= threshold (McCarthy and Smyth 2009, Bioinformatics 25:765)."""
    se = fit.unscaled_se * np.sqrt(posterior_variance(fit.s2, fit.df, *prior))
    size = np.abs(fit.coef)
    p = tail((size - threshold) / se, df) + tail((size + threshold) / se, df)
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
    """The fit with NaN for untestable probes, which keeps them out of the prior and the results."""
    return Fit(*(np.where(testable, part, np.nan) for part in fit))


def deviations(residuals: Array, centring: LeastSquares, kind: Deviation) -> Array:
    """DiffVar's leverage-corrected deviations, from the residuals of `centring`."""
    sizes = np.abs(residuals) if kind == "absolute" else np.square(residuals)
    sizes *= centring.inflation
    return sizes


def limma(
    values: ArrayLike,
    design: ArrayLike,
    contrasts: ArrayLike | None = None,
    *,
    trend: bool = False,
    robust: bool = False,
    threshold: float = 0,
) -> Moderated:
    """limma's moderated t or F test, which shrinks each probe's variance towards a prior.

    Parameters
    ----------
    values : array or DataFrame
        Probes x samples, with NaN for missing values. Usually M-values.
    design : array or DataFrame
        Samples x numeric columns, with any intercept. A DataFrame's rows are joined to the columns
        of `values` by id.
    contrasts : array, Series or DataFrame, optional
        Weights of the design's columns, joined to their names if both have names: one row for a t
        test, several for an F test. By default the last column is tested.
    trend : bool
        Whether the prior variance follows the probes' mean.
    robust : bool
        Whether the prior resists probes of outlying variance.
    threshold : float
        Above 0, the test is TREAT: whether one contrast is larger than this, either way.

    Returns
    -------
    Moderated
        For each probe, t or F (`stat`), `p`, `df`, the last contrast's `coef`, and the `prior`
        (`s2`, `df`). Constant probes get NaN and stay out of the prior.

    References
    ----------
    Smyth (2004), Stat Appl Genet Mol Biol 3:Article 3.
    """
    if contrasts is not None:
        contrasts = aligned(np.transpose(contrasts), "contrasts", design).T
    data = by_sample(values)
    columns, tested = effects_last(aligned(design, "design", values), contrasts)
    if threshold > 0 and tested > 1:
        raise ValueError("TREAT tests one contrast")
    fit = only(LeastSquares(columns, ~np.isnan(data), tested).fit(zero_filled(data)), varies(data))
    level = mean_of_observed(data, 0) if trend else None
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
    """DiffVar, which applies `limma` to each sample's deviation from a fitted mean.

    Parameters
    ----------
    values : array or DataFrame
        Probes x samples, with NaN for missing values. Usually M-values.
    design : array or DataFrame
        Samples x numeric columns, with any intercept. A DataFrame's rows are joined to the columns
        of `values` by id.
    contrasts : array, Series or DataFrame, optional
        Weights of the design's columns, joined to their names if both have names: one row for a t
        test, several for an F test. By default the last column is tested.
    centring : array or DataFrame, optional
        The columns whose fit the deviations are taken from, by default the design. Leave pairs out
        of it: the two residuals of a pair would be equal and opposite.
    deviation : {"absolute", "squared"}
        How a residual becomes a deviation.
    trend : bool
        Whether the prior variance follows the probes' mean deviation.
    robust : bool
        Whether the prior resists probes of outlying variance.

    Returns
    -------
    Moderated
        As from `limma`. A positive `coef` means more variable.

    References
    ----------
    Phipson and Oshlack (2014), Genome Biol 15:465.
    """
    data, design = by_sample(values), aligned(design, "design", values)
    centring = design if centring is None else aligned(centring, "centring", values)
    model = LeastSquares(effects_last(centring, None)[0], ~np.isnan(data))
    spread = deviations(model.residuals(zero_filled(data)), model, deviation)
    spread[(model.inflation == 0) | ~varies(data)] = np.nan
    return limma(spread.T, design, contrasts, trend=trend, robust=robust)
