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
from methvar.stats.compiled import compiled_loops
from methvar.stats.linear import Fit, LeastSquares
from methvar.stats.moments import Moments, group_moments, groups_vary
from methvar.stats.tails import chi2_tail
from methvar.stats.variance import log_variance_contrast

# The gain in log-likelihood that ends a fit, its most rounds, and the share of a group's sum of
# squares that is only rounding. Permutations are in float32.
_PRECISION = {"float64": (1e-20, 2000, 1e-12), "float32": (1e-4, 40, 1e-5)}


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


class GroupCovariates:
    """Covariates of the mean, in the model that gives each group its own variance."""

    @quietly
    def __init__(self, covariates: Array, members: Array, observed: Array) -> None:
        """Results have the type of `members`."""
        within = covariates - members @ np.linalg.lstsq(members.astype(float), covariates)[0]
        basis = np.linalg.qr(within)[0]
        by_group = members.T[:, None, :] * basis.T
        self._columns = by_group.reshape(-1, len(basis)).astype(members.dtype)
        sums, n = by_group @ observed, members.T @ observed
        gram = (by_group[:, :, None, :] * basis.T) @ observed
        gram -= sums[:, :, None] * sums[:, None] / n[:, None, None]
        self._gram = np.where(np.abs(gram) > 1e-12, gram, 0).astype(members.dtype)

    def crossed(self, residuals: Array) -> Array:
        sums = self._columns @ residuals
        return sums.reshape(*sums.shape[:-2], *self._gram.shape[:2], -1)

    @quietly
    def variance_ratio(self, moments: Moments) -> Array:
        """NaN where the covariates can fit one group exactly."""
        assert moments.crossed is not None
        n, dtype = np.ascontiguousarray(moments.n), moments.ss.dtype
        ss = moments.ss.reshape(-1, *n.shape)
        crossed = moments.crossed.reshape(len(ss), *moments.crossed.shape[-3:])
        tolerance, rounds, exact_fit = _PRECISION[dtype.name]
        ss = compiled_loops().reweighted_ss(ss, crossed, self._gram, n, tolerance, rounds)
        ss, pooled = ss.reshape(moments.ss.shape), moments.within[..., None, :] / n.sum(axis=0)
        ss = np.where(ss > exact_fit * moments.ss, ss, np.nan)
        return np.maximum((n * np.log(pooled * n / ss)).sum(axis=-2), 0)


def _with_covariates(data: Array, codes: Array, covariates: Array) -> tuple[Array, Array]:
    members, filled, observed = indicators(codes), zero_filled(data), ~np.isnan(data)
    design = np.column_stack([np.ones(len(codes)), covariates, members[:, 1:]])
    model = LeastSquares(design, observed, members.shape[1] - 1)
    residuals = model.residuals(filled, model.project(filled))
    slopes = GroupCovariates(design[:, 1 : -model.tested], members, observed)
    n, ss = members.T @ observed, members.T @ residuals**2
    spread = slopes.variance_ratio(Moments(n, 0 * n, ss, crossed=slopes.crossed(residuals)))
    testable = model.estimable & groups_vary(data, codes).all(axis=0)
    return regression_ratio(model.fit(filled), model), np.where(testable, spread, np.nan)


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
