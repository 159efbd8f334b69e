"""Empirical Bayes priors for per-probe variances.

Smyth (2004), Statistical Applications in Genetics and Molecular Biology 3:3; the robust prior is
that of Phipson et al. (2016), Annals of Applied Statistics 10:946.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from methvar.stats.arrays import Array, order_of, quietly
from methvar.stats.compiled import fused
from methvar.stats.linear import natural_spline
from methvar.stats.lowess import lowess
from methvar.stats.tails import f_tail

_CLIPPED_TAILS = np.array([0.05, 0.90])
_SMALLEST_DF, _LARGEST_DF = 1e-4, 1e9


class Prior(NamedTuple):
    s2: Array
    df: Array


@fused
def posterior_variance(s2: Array, df: Array, prior_s2: Array, prior_df: Array) -> Array:
    weight = df / (df + prior_df)
    return weight * s2 + (1 - weight) * prior_s2


def fit_prior(s2: Array, df: Array, trend: Array | None = None, robust: bool = False) -> Prior:
    """Fit a scaled F distribution to the variances, its scale following `trend` if given.

    Probes whose `s2` is NaN take no part, and get NaN.
    """
    if (used := ~np.isnan(s2)).all():
        return Prior(*(np.broadcast_to(part, len(s2)) for part in _prior(s2, df, trend, robust)))
    prior = Prior(np.full(len(s2), np.nan), np.full(len(s2), np.nan))
    own = s2[used], df[used], None if trend is None else trend[used]
    prior.s2[used], prior.df[used] = _prior(*own, robust)
    return prior


def _prior(s2: Array, df: Array, trend: Array | None, robust: bool) -> tuple[Any, Any]:
    if len(s2) < 2 or np.median(s2) == 0:
        return s2, 0.0
    is_robust = robust and len(s2) >= 1 / (1 - _CLIPPED_TAILS[1])
    return (_robust_prior if is_robust else _moment_prior)(s2, df, trend)


def _solve_df(variance_at: Callable[[float], float], target: float, lowest: float) -> float:
    """The degrees of freedom at which a decreasing variance reaches `target`."""
    from scipy.optimize import brentq  # slow to import

    if variance_at(_LARGEST_DF) >= target:
        return np.inf
    bounds = np.log(lowest), np.log(_LARGEST_DF)
    return float(np.exp(brentq(lambda x: variance_at(np.exp(x)) - target, *bounds, xtol=1e-13)))


def _spline_basis(x: Array) -> Array:
    """A natural cubic spline with up to four columns; fewer where probes are few."""
    columns = 1 + sum(len(x) >= needed for needed in (3, 6, 30))
    return natural_spline(x, np.linspace(0, 1, columns))


def _moment_prior(s2: Array, df: Array, trend: Array | None) -> tuple[Any, Any]:
    s2 = np.maximum(s2, 1e-5 * np.median(s2))
    which, halves = pd.factorize(df / 2, size_hint=64)
    unbiased_log = np.log(s2) + (np.log(halves) - special.digamma(halves))[which]
    centre, columns = unbiased_log.mean(), 1
    if trend is not None:
        basis = _spline_basis(trend)
        centre = basis @ np.linalg.lstsq(basis.T @ basis, unbiased_log @ basis)[0]
        columns = basis.shape[1]
    spread = ((unbiased_log - centre) ** 2).sum() / (len(s2) - columns)
    excess = spread - special.polygamma(1, halves)[which].mean()
    prior_df = _solve_df(lambda d: special.polygamma(1, d / 2), excess, _SMALLEST_DF)
    if np.isinf(prior_df):
        return (s2.mean() if trend is None else np.exp(centre)), prior_df
    return np.exp(centre + special.digamma(prior_df / 2) - np.log(prior_df / 2)), prior_df


@cache
def _quadrature() -> tuple[Array, Array]:
    return np.polynomial.legendre.leggauss(128)


def _clipped_log_f(df: float, prior_df: float) -> tuple[float, float]:
    """Mean and variance of ln F clipped at its own tails, integrating its quantile function."""
    nodes, weights = _quadrature()
    low, high = _CLIPPED_TAILS
    levels = np.r_[low, high, low + (nodes + 1) * (high - low) / 2]
    masses = np.r_[low, 1 - high, weights * (high - low) / 2]
    logs = np.log(_f_quantile(1 - levels, df, prior_df))
    mean = masses @ logs
    return mean, masses @ (logs - mean) ** 2


def _f_quantile(upper_tail: Array, df: float, prior_df: float) -> Array:
    if np.isinf(prior_df):
        return special.chdtri(df, upper_tail) / df
    return 1 / special.fdtri(prior_df, df, upper_tail)


def _at_equal_df(s2: Array, df: Array, scale: Array, prior_df: float) -> Array:
    """Move each variance to the same quantile at the largest degrees of freedom."""
    if not (fewer := df < df.max()).any():
        return s2
    scale = np.broadcast_to(scale, len(s2))
    tail = f_tail(s2[fewer] / scale[fewer], df[fewer], prior_df)
    moved = s2.copy()
    moved[fewer] = scale[fewer] * _f_quantile(np.clip(tail, 1e-300, 1 - 1e-15), df.max(), prior_df)
    return moved


def _robust_centre(logs: Array, trend: Array | None) -> Array:
    if trend is None or np.ptp(trend) == 0:
        cut = len(logs) // 10
        return np.full(len(logs), np.sort(logs)[cut : len(logs) - cut].mean())
    return lowess(logs, trend, share=0.4, rounds=3, delta=0.01 * np.ptp(trend))


def _robust_prior(s2: Array, dfs: Array, trend: Array | None) -> tuple[Array, Array | float]:
    s2 = np.maximum(s2, 1e-12 * np.median(s2))
    plain_scale, plain_df = _moment_prior(s2, dfs, trend)
    s2, df = _at_equal_df(s2, dfs, plain_scale, plain_df), float(dfs.max())

    centre = _robust_centre(np.log(s2), trend)
    clipped = np.log(s2) - centre
    np.clip(clipped, *np.quantile(clipped, _CLIPPED_TAILS), out=clipped)
    spread = clipped.var(ddof=1)
    if spread <= _clipped_log_f(df, np.inf)[1]:
        prior_df = np.inf
    elif np.isinf(plain_df):
        return plain_scale, plain_df
    elif spread >= _clipped_log_f(df, plain_df)[1]:
        prior_df = plain_df
    else:
        prior_df = _solve_df(lambda d: _clipped_log_f(df, d)[1], spread, plain_df)

    scale = np.exp(centre + clipped.mean() - _clipped_log_f(df, prior_df)[0])
    del centre, clipped, plain_scale  # the next step sets a comparison's peak of memory
    return scale, _outlier_aware_df(s2 / scale, df, prior_df)


@quietly
def _outlier_aware_df(ratio: Array, df: float, prior_df: float) -> Array:
    """Shrink less the probes whose variance is more extreme than its rank accounts for."""
    order = order_of(-ratio)
    typical = f_tail(ratio[order], df, prior_df)
    typical = np.minimum(typical * len(ratio) / np.arange(0.5, len(ratio)), 1, out=typical)
    if np.isinf(prior_df):
        ordered = np.where(typical < 1, typical * len(ratio) * df, np.inf)
    else:
        outlier_df = prior_df
        for _ in range(2):
            outlier_df *= np.log(0.5) / _log_f_tail(ratio.max(), df, outlier_df)
        ordered = typical * prior_df + (1 - typical) * min(outlier_df, prior_df)
        running_mean = np.cumsum(ordered, out=typical) / np.arange(1, len(ordered) + 1)
        ordered[: running_mean.argmin() + 1] = running_mean.min()
    by_probe = np.empty(len(ratio))
    by_probe[order] = np.maximum.accumulate(ordered, out=ordered)
    return by_probe


def _log_f_tail(ratio: float, df: float, prior_df: float) -> float:
    tail = special.fdtrc(df, prior_df, ratio)
    if tail > 1e-290:
        return float(np.log(tail))
    # Past the range of a double: the leading term of the incomplete beta function.
    a, b, x = prior_df / 2, df / 2, prior_df / (prior_df + df * ratio)
    leading = a * np.log(x) + b * np.log1p(-x) - np.log(a) - special.betaln(a, b)
    return float(leading - np.log1p(-x * (a + b) / (a + 1)))
