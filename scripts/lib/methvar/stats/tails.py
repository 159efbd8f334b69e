"""Upper-tail probabilities, and their chi-squared equivalents for use inside permutations."""

from functools import cache

import numpy as np
from scipy import special

from methvar.stats.arrays import Array, Result, quietly
from methvar.stats.compiled import fused

SMALLEST_P = 1e-300  # stands in for a p-value that has underflowed to 0
_STEPS_PER_UNIT = 2**13
Z_95 = float(special.ndtri(0.975))


def t_tail(t: Array, df: Array | float) -> Array:
    return special.stdtr(df, -t)


def two_sided_t(t: Array, df: Array | float) -> Array:
    return 2 * t_tail(np.abs(t), df)


def chi2_tail(stat: Array, df: int) -> Array:
    # erfc is several times faster than the incomplete gamma function.
    return special.erfc(np.sqrt(stat / 2)) if df == 1 else special.chdtrc(df, stat)


def chi2_test(stat: Array, df: int) -> Result:
    return Result(stat, chi2_tail(stat, df), np.full(len(stat), df))


def f_tail(stat: Array, df1: Array | float, df2: Array | float) -> Array:
    """Upper tail of F, whose limit for infinite `df2` is chi-squared."""
    if np.isinf(df2).all():
        return special.chdtrc(df1, stat * df1)
    if np.ndim(df1) == 0 and df1 == 2:  # three groups: far quicker
        return np.exp(df2 / -2 * np.log1p(2 * stat / df2, dtype=float))
    return special.fdtrc(df1, df2, stat)


def chi2_of_p(p: Array, df: int = 1) -> Array:
    """The value of chi-squared that has this p-value."""
    p = np.clip(np.asarray(p, dtype=np.float64), SMALLEST_P, 1)
    return special.ndtri(p / 2) ** 2 if df == 1 else special.chdtri(df, p)


@fused
def _chi2_like(stat: Array, df1: float, df2: Array) -> Array:
    """The likelihood ratio on `df1` degrees of freedom, with Bartlett's factor and the next term.

    The root damps that term, so that the result never stops rising.
    """
    logged, factor = np.log1p(stat * df1 / df2), df2 + (df1 / 2 - 1)
    first = factor * logged
    return first + (2 - df1) * logged * (first + (df1 + 2)) / (
        24 * factor * np.sqrt(1 + logged**2 * 0.02)
    )


@cache
def _on_one_df(df: int) -> Array:
    """`chi2_of_p` at each step in the root of a chi-squared. It starts with NaN's entry."""
    roots = np.arange(np.sqrt(special.chdtri(df, SMALLEST_P)) * _STEPS_PER_UNIT) / _STEPS_PER_UNIT
    return np.r_[np.nan, chi2_of_p(chi2_tail(roots**2, df))].astype(np.float32)


@quietly
def chi2_of_f(stat: Array, df1: int, df2: Array) -> Array:
    """`chi2_of_p` of an F statistic, by a series that is far quicker than F's tail.

    From 8 degrees of freedom, and twice `df1`, its root is within 0.001 down to p = 1e-5.
    """
    score = _chi2_like(stat, df1, df2)
    if df1 == 1:
        return score
    steps = np.fmax(np.sqrt(score) * _STEPS_PER_UNIT + 1.5, 0)
    return _on_one_df(df1).take(steps.astype(np.int32), mode="clip")


def quick_t_tail(t: Array, df: Array) -> Array:
    """`t_tail`, by `chi2_of_f`."""
    return special.ndtr(np.copysign(np.sqrt(chi2_of_f(t**2, 1, df)), -t, dtype=float))
