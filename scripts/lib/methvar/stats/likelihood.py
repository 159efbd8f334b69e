"""Nested likelihood ratios of a normal location and scale model (GAMLSS)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, Result, group_codes, quietly
from methvar.stats.compiled import Groups, by_group, fused
from methvar.stats.group_model import GroupModel, fit_by_group
from methvar.stats.labels import aligned
from methvar.stats.linear import Fit, LeastSquares
from methvar.stats.moderated import only
from methvar.stats.moments import Moments
from methvar.stats.tails import chi2_test
from methvar.stats.variance import log_variance_contrast


class NestedTests(NamedTuple):
    """Mean by group against no difference; then mean and variance by group against mean alone."""

    mean: Result
    variance: Result


@fused
def _mean_ratio(explained: Array, s2: Array, tested_per_df: Array, n: Array) -> Array:
    ratio = n * np.log1p(explained / s2 * tested_per_df)
    return np.where(ratio < np.inf, ratio, np.nan)


@quietly
def mean_ratio(fit: Fit, model: LeastSquares) -> Array:
    """The likelihood ratio statistic of the model's tested columns, with one variance for all."""
    return _mean_ratio(fit.explained, fit.s2, model.tested / fit.df, model.n)


@fused
def _variance_ratio(ss: Groups, before: Groups, n: Groups) -> Array:
    return log_variance_contrast(ss, n, 0, sum(before))


def variance_ratio(moments: Moments, model: GroupModel) -> Array:
    """The likelihood ratio statistic of a variance for each group against one for all."""
    ss = model.group_covariates.reweighted(moments) if model.group_covariates else moments.ss
    return _variance_ratio(*map(by_group, (ss, moments.ss, moments.n)))


def gamlss(
    values: ArrayLike, groups: ArrayLike, covariates: ArrayLike | None = None
) -> NestedTests:
    """Likelihood ratio tests of the mean and of the variance, in a normal GAMLSS model.

    Parameters
    ----------
    values : array or DataFrame
        Probes x samples, with NaN for missing values. Usually M-values.
    groups : array or Series
        Each sample's label. A Series is joined to a DataFrame's columns by id.
    covariates : array, Series or DataFrame, optional
        Samples x numeric columns, without an intercept, joined by id like `groups`. They enter the
        mean of every model, and are fitted jointly with the variances.

    Returns
    -------
    NestedTests
        `mean` tests a mean for each group against one for all, and `variance` then adds a variance
        for each group. Both have chi-squared `stat`, `p` and `df` for each probe.

    References
    ----------
    Wahl et al. (2014), BMC Bioinformatics 15:232.
    """
    if covariates is not None:
        covariates = aligned(covariates, "covariates", values)
    codes = group_codes(aligned(groups, "groups", values))
    model, fit, moments = fit_by_group(values, codes, covariates)
    ratios = mean_ratio(only(fit, moments.within > 0), model.full), variance_ratio(moments, model)
    return NestedTests(*(chi2_test(ratio, model.tested) for ratio in ratios))
