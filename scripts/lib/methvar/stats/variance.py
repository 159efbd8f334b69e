"""Classical tests of equal variance."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from methvar.stats.arrays import Array, Result, by_sample, case_codes, group_codes, quietly
from methvar.stats.centres import median, sorted_groups
from methvar.stats.moments import Moments, group_moments
from methvar.stats.tails import chi2_tail, f_tail


@quietly
def log_variance_contrast(ss: Array, weights: Array) -> Array:
    """Sum of weight x ln(pooled variance / group variance); NaN if a group is constant."""
    pooled = ss.sum(axis=-2, keepdims=True) / weights.sum(axis=-2, keepdims=True)
    contrast = (weights * np.log(pooled * weights / ss)).sum(axis=-2)
    return np.where(np.isfinite(contrast), np.maximum(contrast, 0), np.nan)


@quietly
def bartlett_statistic(moments: Moments) -> Array:
    df = moments.n - 1
    correction = ((1 / df).sum(axis=-2) - 1 / df.sum(axis=-2)) / (3 * (df.shape[-2] - 1))
    return log_variance_contrast(moments.ss, df) / (1 + correction)


def bartlett(values: ArrayLike, groups: ArrayLike) -> Result:
    """Bartlett's test for two or more groups. NaN where a group is constant or absent."""
    codes = group_codes(groups)
    stat = bartlett_statistic(group_moments(by_sample(values), codes))
    df = int(codes.max())
    return Result(stat, chi2_tail(stat, df), np.full(len(stat), df))


def f_test_of(moments: Moments) -> Result:
    ratio = np.exp2(moments.log2_var_ratio)
    df_reference, df_case = moments.n[..., 0, :] - 1, moments.n[..., 1, :] - 1
    lower = special.fdtr(df_case, df_reference, ratio)
    upper = special.fdtrc(df_case, df_reference, ratio)
    return Result(ratio, 2 * np.minimum(lower, upper), df_reference)


def f_test(values: ArrayLike, case: ArrayLike) -> Result:
    """Two-sided F test of case variance over reference variance."""
    return f_test_of(group_moments(by_sample(values), case_codes(case)))


@quietly
def brown_forsythe_of(values: Array, codes: Array) -> Result:
    df1 = int(codes.max())
    medians = np.concatenate([median(group) for group in sorted_groups(values, codes)], axis=-2)
    moments = group_moments(np.abs(values - medians[..., codes, :]), codes)
    df2 = moments.n.sum(axis=-2) - df1 - 1
    stat = moments.between / df1 / (moments.within / df2)
    # Groups of two have equal deviations, which leaves only rounding noise within them.
    testable = (moments.mean > 0).all(axis=-2) & (moments.n > 2).any(axis=-2) & np.isfinite(stat)
    stat = np.where(testable, stat, np.nan)
    return Result(stat, f_tail(stat, df1, df2), df2)


def brown_forsythe(values: ArrayLike, groups: ArrayLike) -> Result:
    """Analysis of variance on absolute deviations from the group medians."""
    return brown_forsythe_of(by_sample(values), group_codes(groups))
