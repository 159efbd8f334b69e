"""A block of probes under the observed labels. Work is done on demand and shared by methods."""

from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import DTypeLike

from methvar.analyses.comparison.design import Design
from methvar.stats.arrays import Array, by_sample, quietly, varies, zero_filled
from methvar.stats.linear import Fit, LeastSquares
from methvar.stats.means import welch_statistic
from methvar.stats.moderated import observed_mean
from methvar.stats.moments import Moments, central_sums, groups_vary
from methvar.stats.scales import beta_to_m

# Below this, a group's sum of squares is what rounding leaves of a perfect fit.
_NOISE = 1e-20


class Models:
    """The design on each probe's observed samples. `means` has the pairs; `full` never does."""

    def __init__(self, design: Design, observed: Array, dtype: DTypeLike = np.float64) -> None:
        self.design, self.observed, self.dtype = design, observed, np.dtype(dtype)
        self.members = design.members.astype(dtype)
        self.n = self.members.T @ observed

    @cached_property
    def full(self) -> LeastSquares:
        return LeastSquares(self.design.matrix, self.observed, self.design.tested, self.dtype)

    @cached_property
    def without_covariates(self) -> LeastSquares:
        matrix = np.column_stack([np.ones(len(self.observed)), self.design.effect])
        return LeastSquares(matrix, self.observed, self.design.tested, self.dtype)

    @cached_property
    def means(self) -> LeastSquares:
        if not self.design.paired:
            return self.full
        reference, case = self.design.pairs
        both = self.observed[reference] & self.observed[case]
        return LeastSquares(self.design.pair_matrix, both, dtype=self.dtype)

    def on(self, observed: Array) -> "Models":
        same = np.array_equal(observed, self.observed)
        return self if same else Models(self.design, observed, self.dtype)

    def for_means(self, values: Array) -> Array:
        """What `means` is fitted to: the values, or their differences within pairs."""
        if not self.design.paired:
            return values
        reference, case = self.design.pairs
        return (values[..., case, :] - values[..., reference, :]) * self.means.observed

    def split(self, values: Array) -> tuple[Array, Array]:
        """The effect's coefficients and the residuals. The rest is the covariates' part."""
        coordinates = self.full.project(values)
        return self.full.effects(coordinates), self.full.residuals(values, coordinates)

    def moments(self, effects: Array, residuals: Array, highest: int = 2) -> Moments:
        """Of the values less their covariates' part; the means are right up to a constant."""
        typical = self.members.T @ self.design.effect / self.members.sum(axis=0)[:, None]
        mean = typical.astype(self.dtype) @ effects
        return Moments(self.n, mean, *central_sums(residuals, self.members, highest))

    def adjusted(self, values: Array) -> Array:
        """The values less their covariates' part, up to a constant; NaN where missing."""
        if not self.design.is_plain:  # otherwise left as they are, so that ties stay exact
            effects, residuals = self.split(values)
            values = residuals + self.design.effect.astype(self.dtype) @ effects
        return np.where(self.observed, values, np.nan)


class HasMeans(Protocol):
    @property
    def mean_moments(self) -> Moments: ...

    @property
    def mean_fit(self) -> Fit: ...


@quietly
def mean_t(design: Design, scale: HasMeans) -> tuple[Array, Array]:
    """Welch's t and its degrees of freedom; the paired t where there are pairs."""
    if not design.paired:
        return welch_statistic(scale.mean_moments)
    fit = scale.mean_fit
    return np.where(fit.s2 > _NOISE, fit.coef / (fit.unscaled_se * np.sqrt(fit.s2)), np.nan), fit.df


class Scale:
    """Beta values or M-values of a block, as samples x probes."""

    def __init__(self, values: Array, models: Models) -> None:
        self.raw, self.values, self.models = values, zero_filled(values), models

    @cached_property
    def parts(self) -> tuple[Array, Array]:
        return self.models.split(self.values)

    @cached_property
    def level(self) -> Array:
        return observed_mean(self.values, self.models.observed)

    @cached_property
    def spread_moments(self) -> Moments:
        moments = self.models.moments(*self.parts)
        mean = np.where(self.models.full.estimable, moments.offset + self.level, np.nan)
        return Moments(moments.n, mean, moments.ss)

    @property
    def mean_moments(self) -> Moments:
        """Differs from `spread_moments` only under shuffling."""
        return self.spread_moments

    @cached_property
    def mean_fit(self) -> Fit:
        return self.models.means.fit(self.models.for_means(self.values))

    @cached_property
    def adjusted(self) -> Array:
        """With the covariates' part removed, and each probe's mean kept."""
        adjusted = self.models.adjusted(self.values)
        if self.models.design.is_plain:
            return adjusted
        return adjusted + (self.level - observed_mean(zero_filled(adjusted), self.models.observed))

    @cached_property
    def testable(self) -> Array:
        design = self.models.design
        if design.kind == "an exposure":
            spread = varies(self.raw) & (self.spread_moments.within > _NOISE)
        else:
            by_group = groups_vary(self.raw, design.codes) & (self.spread_moments.ss > _NOISE)
            spread = np.logical_and.reduce(by_group)
        return spread & self.models.full.estimable

    @property
    def log2_var_ratio(self) -> Array:
        return np.where(self.testable, self.spread_moments.log2_var_ratio, np.nan)


class Block:
    """`betas` is probes x the design's samples."""

    def __init__(self, betas: Array, design: Design) -> None:
        values = by_sample(betas)
        self.design, self.models = design, Models(design, ~np.isnan(values))
        self.beta = Scale(values, self.models)

    @cached_property
    def m(self) -> Scale:
        return Scale(beta_to_m(self.beta.raw), self.models)

    def scale(self, name: str) -> Scale:
        return self.beta if name == "beta" else self.m
