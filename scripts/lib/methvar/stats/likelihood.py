"""Nested likelihood ratios of a normal location and scale model (GAMLSS)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, Result, group_codes, log_of_one_plus, quietly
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


@quietly
def mean_ratio(fit: Fit, model: LeastSquares) -> Array:
    """The likelihood ratio statistic of the model's tested columns, with one variance for all."""
    n = model.observed.sum(axis=0, dtype=fit.s2.dtype)
    ratio = n * log_of_one_plus(fit.explained / fit.s2 * (model.tested / fit.df))
    return np.where(np.isfinite(ratio), ratio, np.nan)


def variance_ratio(moments: Moments, model: GroupModel) -> Array:
    """The likelihood ratio statistic of a variance for each group against one for all."""
    if model.group_covariates:
        return model.group_covariates.variance_ratio(moments)
    return log_variance_contrast(moments.ss, moments.n)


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
