"""The parametric counterparts of the rank tests: analysis of variance and its contrasts."""

from functools import cache

import numpy as np
from scipy import special

from methvar.stats.arrays import Array, Result, quietly
from methvar.stats.linear import Fit
from methvar.stats.moments import Moments
from methvar.stats.tails import f_tail

_RANGES = np.r_[np.linspace(0, 12, 121), np.geomspace(12.5, 200, 30)]


@quietly
def anova_statistic(moments: Moments) -> tuple[Array, Array]:
    """F and its denominator's degrees of freedom."""
    groups = len(moments.n)
    df = moments.n.sum(axis=0) - groups
    stat = moments.between / (groups - 1) / (moments.within / df)
    return np.where(np.isfinite(stat), stat, np.nan), df


def anova(moments: Moments) -> Result:
    stat, df = anova_statistic(moments)
    return Result(stat, f_tail(stat, len(moments.n) - 1, df), df)


@quietly
def contrast(moments: Moments, first: int, second: int) -> Fit:
    """Second minus first, with the variance pooled over all groups."""
    df = moments.n.sum(axis=0) - (moments.n > 0).sum(axis=0)
    coef = moments.mean[second] - moments.mean[first]
    se = np.sqrt(1 / moments.n[first] + 1 / moments.n[second])
    s2 = np.where((moments.within > 0) & ~np.isnan(coef), moments.within / df, np.nan)
    return Fit(coef, se, (coef / se) ** 2, s2, df)


@cache
def _range_tail(groups: int, df: int) -> Array:
    """The studentised range's log upper tail at _RANGES. SciPy's takes milliseconds a value."""
    nodes, weights = np.polynomial.legendre.leggauss(96)
    z, widths = 9 * nodes[:, None], np.linspace(0, 16, 801)
    inside = (special.ndtr(z) - special.ndtr(z - widths)) ** (groups - 1)
    density = 9 * weights * groups * np.exp(-(z[:, 0] ** 2) / 2) / np.sqrt(2 * np.pi)
    log_tail = np.log(np.maximum(density @ (special.ndtr(z) ** (groups - 1) - inside), 1e-30))
    levels = (nodes + 1) / 2
    spreads = np.sqrt(special.chdtri(df, 1 - levels**3) / df)  # cubed, to reach small spreads
    tails = np.exp(np.interp(np.outer(_RANGES, spreads), widths, log_tail))
    return np.log(tails @ (weights * 1.5 * levels**2))


@quietly
def tukey_p(fit: Fit, groups: int) -> Array:
    """Tukey-Kramer p-values of a `contrast`, to about 1% down to 1e-6."""
    ranges, p = np.sqrt(2 * fit.explained / fit.s2), np.full(len(fit.s2), np.nan)
    for df in np.unique(fit.df[~np.isnan(ranges)]):
        rows = fit.df == df
        p[rows] = np.exp(np.interp(ranges[rows], _RANGES, _range_tail(groups, int(df))))
    return np.minimum(p, 1)
