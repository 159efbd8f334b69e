"""Nested likelihood ratios of a normal location and scale model (GAMLSS)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import (
    Array,
    Result,
    by_sample,
    group_codes,
    indicators,
    log_of_one_plus,
    quietly,
    zero_filled,
)
from methvar.stats.linear import Fit, LeastSquares
from methvar.stats.moments import Moments, group_moments, groups_vary
from methvar.stats.tails import chi2_tail
from methvar.stats.variance import log_variance_contrast

_MAX_ROUNDS = 200


class NestedTests(NamedTuple):
    """Mean by group against no difference; then mean and variance by group against mean alone."""

    mean: Result
    variance: Result


@quietly
def mean_ratio(moments: Moments) -> Array:
    ratio = moments.n.sum(axis=-2) * np.log1p(moments.between / moments.within)
    return np.where(np.isfinite(ratio), ratio, np.nan)


@quietly
def regression_ratio(fit: Fit, model: LeastSquares) -> Array:
    """`mean_ratio` for any linear model."""
    n = model.observed.sum(axis=0, dtype=fit.s2.dtype)
    ratio = n * log_of_one_plus(fit.explained / fit.s2 * (model.tested / fit.df))
    return np.where(np.isfinite(ratio), ratio, np.nan)


def variance_ratio(moments: Moments) -> Array:
    return log_variance_contrast(moments.ss, moments.n)


@quietly
def _with_covariates(data: Array, codes: Array, covariates: Array) -> tuple[Array, Array]:
    members, filled, observed = indicators(codes), zero_filled(data), ~np.isnan(data)
    design = np.column_stack([np.ones(len(codes)), covariates, members[:, 1:]])
    model = LeastSquares(design, observed, members.shape[1] - 1)
    fit, n = model.fit(filled), members.T @ observed
    testable = model.estimable & groups_vary(data, codes).all(axis=0)

    # The groups' variances weight the fit of the means, so the two are estimated in turn.
    variance = np.ones_like(n)
    for _ in range(_MAX_ROUNDS):
        weights = np.where(testable, observed / variance[codes], 1)
        gram = np.einsum("ip,ij,ik->pjk", weights, model.basis, model.basis, optimize=True)
        coefs = (
            np.linalg.pinv(gram, hermitian=True) @ ((weights * filled).T @ model.basis)[..., None]
        )
        residuals = (filled - model.basis @ coefs[..., 0].T) * observed
        previous, variance = variance, members.T @ residuals**2 / n
        testable &= (variance > 1e-12 * fit.s2).all(axis=0)
        if np.allclose(variance[:, testable], previous[:, testable], rtol=1e-10, atol=0):
            break
    pooled = fit.s2 * fit.df / n.sum(axis=0)
    spread = np.maximum((n * np.log(pooled / variance)).sum(axis=0), 0)
    return regression_ratio(fit, model), np.where(testable, spread, np.nan)


def gamlss(
    values: ArrayLike, groups: ArrayLike, covariates: ArrayLike | None = None
) -> NestedTests:
    """Both likelihood ratio tests, usually on M-values. Covariates enter every model's mean."""
    data, codes = by_sample(values), group_codes(groups)
    if covariates is None:
        moments = group_moments(data, codes)
        ratios = mean_ratio(moments), variance_ratio(moments)
    else:
        ratios = _with_covariates(data, codes, np.asarray(covariates, dtype=np.float64))
    df = int(codes.max())
    return NestedTests(*(Result(r, chi2_tail(r, df), np.full(len(r), df)) for r in ratios))
