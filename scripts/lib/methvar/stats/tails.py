"""Upper-tail probabilities, and their chi-squared equivalents for use inside permutations."""

import numpy as np
from scipy import special

from methvar.stats.arrays import Array, Result
from methvar.stats.compiled import fused

SMALLEST_P = 1e-300  # stands in for a p-value that has underflowed to 0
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
def _chi2_of_t_squared(stat: Array, df: Array) -> Array:
    first = (df - 0.5) * np.log1p(stat / df)
    return first * (1 + (first + 3) / (48 * (df - 0.5) ** 2 + 0.5 * first)) ** 2


def chi2_of_f(stat: Array, df1: int, df2: Array) -> Array:
    """`chi2_of_p` of an F statistic. For t squared, a normalising series stands in for the tail.

    The series is that of Wallace and Hill. From 8 degrees of freedom it is within 0.1% on the
    normal scale down to p = 1e-5.
    """
    return chi2_of_p(f_tail(stat, df1, df2)) if df1 > 1 else _chi2_of_t_squared(stat, df2)
