"""Classical tests of equal variance."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from methvar.stats.anova import anova
from methvar.stats.arrays import Array, Result, by_sample, case_codes, group_codes, quietly
from methvar.stats.centres import median, sorted_groups
from methvar.stats.compiled import Groups, by_group, fused
from methvar.stats.group_model import fit_by_group
from methvar.stats.labels import aligned
from methvar.stats.moments import Moments, group_moments
from methvar.stats.tails import chi2_test


@fused
def log_variance_contrast(ss: Groups, n: Groups, lost: float, pooled_ss: Any) -> Array:
    """Sum of df x ln(pooled variance / group variance), where each group has `lost` so many of
    its `n` degrees of freedom. NaN if a group is constant."""
    pooled = pooled_ss / (sum(n) - lost * len(n))
    contrast = 0 * pooled
    for group in range(len(n)):
        contrast = contrast + (n[group] - lost) * np.log(pooled * (n[group] - lost) / ss[group])
    return np.where(abs(contrast) < np.inf, np.maximum(contrast, 0), np.nan)


@fused
def _bartlett(ss: Groups, n: Groups, correction: Array) -> Array:
    return log_variance_contrast(ss, n, 1, sum(ss)) / (1 + correction)


@quietly
def bartlett_statistic(moments: Moments) -> Array:
    df = moments.n - 1
    correction = ((1 / df).sum(axis=-2) - 1 / df.sum(axis=-2)) / (3 * (df.shape[-2] - 1))
    return _bartlett(by_group(moments.ss), by_group(moments.n), correction)


def bartlett(values: ArrayLike, groups: ArrayLike) -> Result:
    """Bartlett's test of equal variances in two or more groups.

    It assumes normal values, so one outlier can make a probe significant.

    Parameters
    ----------
    values : array or DataFrame
        Probes x samples, with NaN for missing values.
    groups : array or Series
        Each sample's label. A Series is joined to a DataFrame's columns by id.

    Returns
    -------
    Result
        Chi-squared `stat`, `p` and `df` for each probe. NaN where a group is constant or absent.

    References
    ----------
    Bartlett (1937), Proc R Soc Lond A 160:268-282.
    """
    model, _, moments = fit_by_group(values, group_codes(aligned(groups, "groups", values)))
    return chi2_test(bartlett_statistic(moments), model.tested)


def f_test_of(moments: Moments) -> Result:
    ratio = np.exp2(moments.log2_var_ratio)
    df_reference, df_case = moments.n[..., 0, :] - 1, moments.n[..., 1, :] - 1
    lower = special.fdtr(df_case, df_reference, ratio)
    upper = special.fdtrc(df_case, df_reference, ratio)
    return Result(ratio, 2 * np.minimum(lower, upper), df_reference)


def f_test(values: ArrayLike, case: ArrayLike) -> Result:
    """The two-sided F test of equal variances in two groups.

    Parameters
    ----------
    values : array or DataFrame
        Probes x samples, with NaN for missing values.
    case : array or Series of bool
        True for cases. A Series is joined to a DataFrame's columns by id.

    Returns
    -------
    Result
        For each probe, the cases' variance over the reference's (`stat`), `p`, and the reference's
        `df`. NaN where a group is constant.

    References
    ----------
    Snedecor and Cochran (1989), Statistical Methods, 8th edition.
    """
    codes = case_codes(aligned(case, "case", values))
    return f_test_of(fit_by_group(values, codes).moments)


def brown_forsythe_of(values: Array, codes: Array) -> Result:
    medians = np.concatenate([median(group) for group in sorted_groups(values, codes)], axis=-2)
    moments = group_moments(np.abs(values - medians[..., codes, :]), codes)
    stat, p, df = anova(moments)
    # Groups of two have equal deviations, which leaves only rounding noise within them.
    testable = (moments.mean > 0).all(axis=-2) & (moments.n > 2).any(axis=-2)
    return Result(np.where(testable, stat, np.nan), np.where(testable, p, np.nan), df)


def brown_forsythe(values: ArrayLike, groups: ArrayLike) -> Result:
    """The Brown-Forsythe test of equal spread in two or more groups.

    It is an analysis of variance on the absolute deviations from each group's median.

    Parameters
    ----------
    values : array or DataFrame
        Probes x samples, with NaN for missing values.
    groups : array or Series
        Each sample's label. A Series is joined to a DataFrame's columns by id.

    Returns
    -------
    Result
        For each probe, F (`stat`), `p` and the denominator's `df`. NaN where a group is constant.

    References
    ----------
    Brown and Forsythe (1974), J Am Stat Assoc 69:364-367.
    """
    return brown_forsythe_of(by_sample(values), group_codes(aligned(groups, "groups", values)))
