"""A block of probes under the observed labels. Work is done on demand and shared by methods."""

from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import DTypeLike

from methvar.engine.design import Design
from methvar.stats.arrays import Array, by_sample, quietly, squares, varies, zero_filled
from methvar.stats.group_model import GroupModel
from methvar.stats.lazy import lazy
from methvar.stats.linear import Fit, LeastSquares, independent, studentised
from methvar.stats.means import welch_statistic
from methvar.stats.moderated import Deviation, deviations
from methvar.stats.moments import Moments, groups_vary
from methvar.stats.scales import log2_odds

# Below this, a group's sum of squares is what rounding leaves of a perfect fit.
_NOISE = 1e-20

Solved = tuple[Array, Array]  # coordinates and residuals


class Deviations(NamedTuple):
    """DiffVar's kind of deviation, and whether covariates and an exposure's curve are fitted."""

    kind: Deviation = "absolute"
    covariates: bool = True
    curved: bool = True


class DeviationFit(NamedTuple):
    """The deviations' mean, the design's fit to them and, for a contrast, its robust error."""

    level: Array
    fit: Fit
    error: Array | None


class Models(GroupModel):
    """The design on each probe's observed samples.

    `full` has the groups' differences for its effects. `means` has what is tested, and any pairs.
    """

    def __init__(self, design: Design, observed: Array, dtype: DTypeLike = np.float64) -> None:
        super().__init__(design.matrix, design.grouping.shape[1], design.members, observed, dtype)
        self.design = design
        if design.contrast:
            self.typical, self.compared = design.contrast.typical, design.contrast.compared
        self._centrings: dict[tuple[bool, bool], LeastSquares] = {}

    def centring(self, covariates: bool = True, curved: bool = True) -> LeastSquares:
        """The model whose residuals are the variability."""
        design, key = self.design, (covariates, curved and self.design.curve.size > 0)
        if key == (True, False):
            return self.full
        if key not in self._centrings:
            nuisance = design.matrix[:, : -self.tested if covariates else 1]
            matrix = independent(
                nuisance, design.grouping, design.curve[:, : None if key[1] else 0]
            )
            tested = matrix.shape[1] - nuisance.shape[1]
            self._centrings[key] = LeastSquares(matrix, self.observed, tested, self.dtype)
        return self._centrings[key]

    @lazy
    def means(self) -> LeastSquares:
        design = self.design
        if design.paired:
            both = self.observed[design.pairs[0]] & self.observed[design.pairs[1]]
            return LeastSquares(design.pair_matrix, both, design.tested, self.dtype)
        if design.contrast:
            return LeastSquares(design.matrix, self.observed, design.tested, self.dtype)
        return self.full

    def for_means(self, values: Array) -> Array:
        """What `means` is fitted to: the values, or their differences within pairs."""
        if not self.design.paired:
            return values
        reference, case = self.design.pairs
        return (values[..., case, :] - values[..., reference, :]) * self.means.observed

    def deviating(self, how: Deviations) -> "Models":
        """The models on the samples that have a deviation: one that is fitted exactly has none."""
        observed = self.centring(how.covariates, how.curved).informative
        return self if observed is self.observed else Models(self.design, observed, self.dtype)

    def adjusted(self, values: Array, shrinkage: float = 1, solved: Solved | None = None) -> Array:
        """The values less their covariates' part, up to a constant; NaN where missing."""
        if not self.design.is_plain:  # otherwise left as they are, so that ties stay exact
            coordinates, residuals = solved or self.full.solve(values)
            effects = self.full.effects(coordinates)
            values = residuals + shrinkage * (self.design.grouping.astype(self.dtype) @ effects)
        return values if self.is_complete else np.where(self.observed, values, np.nan)


class HasMeans(Protocol):
    @property
    def mean_moments(self) -> Moments: ...

    @property
    def mean_fit(self) -> Fit: ...


@quietly
def mean_t(design: Design, scale: HasMeans) -> tuple[Array, Array]:
    """Welch's t and its degrees of freedom; the paired t where there are pairs."""
    if not design.paired:
        t, df = welch_statistic(scale.mean_moments)
        return (t if design.is_plain else t * design.shrinkage), df
    fit = scale.mean_fit
    return np.where(fit.s2 > _NOISE, fit.coef / (fit.unscaled_se * np.sqrt(fit.s2)), np.nan), fit.df


class Scale:
    """Beta values or M-values of a block, as samples x probes."""

    def __init__(self, values: Array, models: Models) -> None:
        self.raw, self.models = values, models
        self.values = values if models.is_complete else zero_filled(values)
        self._solved: dict[LeastSquares, Solved] = {}
        self._null_residuals: dict[LeastSquares, Array] = {}

    def _for(self, model: LeastSquares) -> Array:
        is_of_pairs = self.models.design.paired and model is self.models.means
        return self.models.for_means(self.values) if is_of_pairs else self.values

    def solved(self, model: LeastSquares) -> Solved:
        """One of the `models`' fit, worked out once."""
        if model not in self._solved:
            self._solved[model] = model.solve(self._for(model))
        return self._solved[model]

    def null_residuals(self, model: LeastSquares) -> Array:
        if model not in self._null_residuals:
            coordinates = self.solved(model)[0]
            self._null_residuals[model] = model.null_residuals(self._for(model), coordinates)
        return self._null_residuals[model]

    @lazy
    def parts(self) -> tuple[Array, Array]:
        """The tested columns' coefficients, and the residuals; an exposure's, from its curve."""
        full = self.models.full
        return full.effects(self.solved(full)[0]), self.solved(self.models.centring())[1]

    @lazy
    def level(self) -> Array:
        return self.models.mean(self.values)

    @lazy
    def spread_moments(self) -> Moments:
        moments = self.models.moments(*self.parts)
        mean = np.where(self.models.full.estimable, moments.offset + self.level, np.nan)
        return replace(moments, mean=mean)

    @property
    def crossed_moments(self) -> Moments:
        """With what GAMLSS needs to fit the covariates."""
        return self.models.with_crossed(self.spread_moments, self.parts[1])

    @property
    def mean_moments(self) -> Moments:
        """Differs from `spread_moments` only under permutation."""
        return self.spread_moments

    @lazy
    def mean_fit(self) -> Fit:
        coordinates, residuals = self.solved(self.models.means)
        return self.models.means.summarise(coordinates, squares(residuals))

    @property
    def difference(self) -> Array:
        return self.spread_moments.difference

    @property
    def studentised(self) -> Array:
        """The effect on the mean over its error, squared, without assuming equal variances."""
        return studentised(
            self.mean_fit.explained,
            self.models.means.robust_error(self.solved(self.models.means)[1]),
        )

    def deviations(self, how: Deviations) -> tuple[Array, Models]:
        """With the models to fit to them."""
        centring = self.models.centring(how.covariates, how.curved)
        return deviations(self.solved(centring)[1], centring, how.kind), self.models.deviating(how)

    def deviation_fit(self, how: Deviations) -> DeviationFit:
        spread, models = self.deviations(how)
        coordinates, residuals = models.means.solve(models.for_means(spread))
        fit = models.means.summarise(coordinates, squares(residuals))
        error = models.means.robust_error(residuals) if models.design.contrast else None
        return DeviationFit(models.mean(spread), fit, error)

    @property
    def for_mean_tests(self) -> "Scale":
        """Differs from the scale itself only under permutation."""
        return self

    @lazy
    def adjusted(self) -> Array:
        """The values with the covariates' part removed, and each probe's mean kept."""
        if self.models.design.is_plain:
            return self.raw
        adjusted = self.models.adjusted(self.values, solved=self.solved(self.models.full))
        return adjusted + (self.level - self.models.mean(zero_filled(adjusted)))

    @lazy
    def testable(self) -> Array:
        design = self.models.design
        if design.kind == "an exposure":
            spread = varies(self.raw) & (self.spread_moments.within > _NOISE)
        else:
            by_group = self.spread_moments.ss > _NOISE
            if not design.is_plain or self.raw.dtype != np.float64:  # or that says it all
                by_group &= groups_vary(self.raw, design.codes)
            spread = np.logical_and.reduce(by_group)
        return spread & self.models.full.estimable

    @property
    def log2_var_ratio(self) -> Array:
        return np.where(self.testable, self.spread_moments.log2_var_ratio, np.nan)


class Block:
    """`betas` is probes x the design's samples."""

    def __init__(self, betas: Array, design: Design, dtype: DTypeLike = np.float64) -> None:
        values = by_sample(betas, dtype)
        self.design, self.models = design, Models(design, ~np.isnan(values), dtype)
        self.beta = Scale(values, self.models)

    @lazy
    def m(self) -> Scale:
        betas = self._without_fractions() if self.design.fractions else self.beta.raw
        return Scale(log2_odds(betas), self.models)

    def _without_fractions(self) -> Array:
        """Cell types mix linearly in beta but not in M, so their part is taken out on beta."""
        (matrix, width), raw = self.design.fraction_matrix, self.beta.raw
        if not width:
            return raw
        model = LeastSquares(matrix, self.models.observed, width, raw.dtype)
        effects = model.effects(model.project(self.beta.values))
        rest = raw - matrix[:, -width:].astype(raw.dtype) @ effects
        # A value that is pushed to 0 or 1 would be an outlier on M.
        return rest.clip(np.fmin.reduce(raw), np.fmax.reduce(raw))

    def scale(self, name: str) -> Scale:
        return self.beta if name == "beta" else self.m
