"""Classical tests of equal variance."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from methvar.stats.anova import anova
from methvar.stats.arrays import Array, Result, by_sample, case_codes, group_codes, quietly
from methvar.stats.compiled import Groups, by_group, compiled_loops, fused
from methvar.stats.group_model import fit_by_group
from methvar.stats.labels import aligned
from methvar.stats.moments import Moments, sorted_moments
from methvar.stats.tails import chi2_test

_NEARLY_EQUAL, _NOISE = 0.15, 1e-10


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


@fused
def _f_score(ss: Groups, n: Groups) -> Array:
    reference, case = n[0] - 1, n[1] - 1
    spread = np.sqrt(reference * case * (reference + case) / 2)
    wald = (ss[1] * reference - ss[0] * case) / sum(ss) * (reference + case) / (2 * spread)
    root = np.sqrt(log_variance_contrast(ss, n, 1, sum(ss))) * np.where(wald < 0, 0 * wald - 1, 1)
    # At equal variances the formula is 0 / 0, so near there its limit is used.
    near = wald + (reference - case) / (3 * spread) * (1 - wald**2)
    return np.where(abs(root) < _NEARLY_EQUAL, near, root + np.log(wald / root) / root) ** 2


def f_score(moments: Moments) -> Array:
    """`chi2_of_p` of the F test, by the adjusted root of the likelihood ratio (Barndorff-Nielsen
    1986), which is far quicker than F's tails."""
    return _f_score(by_group(moments.ss), by_group(moments.n))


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


def median_deviations(batches: Iterable[Array], codes: Array) -> Moments:
    """For Brown and Forsythe's analysis of variance, and so NaN where that is undefined."""
    moments = sorted_moments(compiled_loops().sorting.distances_from_medians, batches, codes)
    # Equal deviations, as in groups of two, leave only rounding noise within the groups.
    varies = moments.ss > _NOISE * moments.n * moments.mean**2
    testable = (moments.mean > 0) & (varies & (moments.n > 2)).any(axis=-2, keepdims=True)
    return replace(moments, ss=np.where(testable, moments.ss, np.nan))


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
    codes = group_codes(aligned(groups, "groups", values))
    return anova(median_deviations([by_sample(values)], codes))
