"""A block of probes under every permutation: permutations x ... x probes, in float32.

There are three nulls, and the model is fitted anew in each:

- `spread`, for equal variances whatever the means, moves the values once the groups are lined up.
- `for_mean_tests`, for equal means whatever the variances, flips the signs of the residuals of
  the covariates-only model.
- `location`, for no difference of any kind, moves those residuals (Freedman and Lane).
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from methvar.engine.block import Block, Deviations, Models, Scale
from methvar.stats.arrays import Array
from methvar.stats.centres import heaviest_alignment, resistant_residuals
from methvar.stats.flips import parts_to_flip
from methvar.stats.lazy import lazy
from methvar.stats.linear import Fit, LeastSquares, studentised
from methvar.stats.moments import Moments, difference_of
from methvar.stats.permuted import Permutations, PermutationsWithGaps
from methvar.stats.refit import Deviating, Fits, Refit, Wanted
from methvar.stats.variance import bartlett_statistic


class PermutedValues:
    """Residuals, and the permutations that move them."""

    def __init__(self, residuals: Array, with_gaps: PermutationsWithGaps, models: Models) -> None:
        self.residuals, self.with_gaps = np.ascontiguousarray(residuals, np.float32), with_gaps
        self.models = models

    def batches(self) -> Iterator[Array]:
        return self.with_gaps.batches(self.residuals)

    def refit(self, first: Wanted, **also: Any) -> Refit:
        return Refit(self.residuals, self.with_gaps.draws, first, **also)

    def moments(self, highest: int = 2, crossed: bool = False) -> Moments:
        """Only a plain model gives the means, and powers above 2."""
        models = self.models
        if models.design.is_plain:
            return self.with_gaps.moments(self.residuals, models.n, highest)
        return self.refit(Wanted(models.centring()), groups=models, crossed=crossed).moments


class Flipped:
    """A scale whose residuals change sign. What the strata explain stays as it is."""

    def __init__(self, scale: Scale, permutations: Permutations, models: Models) -> None:
        own, design = scale.models, models.design
        residuals, kept = parts_to_flip(
            own.means, scale.null_residuals(own.means), design.strata_matrix
        )
        self._residuals, self._kept = np.ascontiguousarray(residuals, np.float32), kept
        self._signs = (
            permutations.signs[:, design.pairs[1]] if design.paired else permutations.signs
        )
        self._models, self._permutations = models, permutations
        self._by_groups = design.is_plain and not design.paired and kept is None

    def _refit(self, first: Wanted, **also: Any) -> Refit:
        draws = self._permutations.flips(self._signs, self._residuals.shape[1], self._kept)
        return Refit(self._residuals, draws, first, **also)

    @lazy
    def _fits(self) -> Fits:
        return self._refit(Wanted(self._models.means, fit=True, robust_error=True)).first

    @lazy
    def mean_moments(self) -> Moments:
        """The groups' moments in each flip. Undefined for pairs, whose values are differences."""
        models = self._models
        if self._by_groups:
            return self._permutations.flipped_moments(self._residuals, models.n)
        return self._refit(Wanted(models.means, typical=models.typical), groups=models).moments

    @lazy
    def mean_fit(self) -> Fit:
        if self._by_groups:
            return self._models.means.fit_groups(self.mean_moments)
        return self._fits.fit

    @property
    def difference(self) -> Array:
        """A group's mean is a weighted sum of the values, so this needs no fit."""
        models = self._models
        if self._by_groups:
            return self.mean_moments.difference
        weights = models.group_means(models.means.effect_weights.swapaxes(0, 1)).swapaxes(0, 1)
        means = np.zeros((len(weights), len(self._signs), self._residuals.shape[1]), np.float32)
        for mean, own in zip(means[1:], weights[1:] - weights[0], strict=True):
            np.matmul(self._signs, own * self._residuals, out=mean)
            if self._kept is not None:
                mean += (own * self._kept).sum(axis=0)
        return difference_of(means.swapaxes(0, 1), models.compared)

    @property
    def studentised(self) -> Array:
        if not self._by_groups:
            return studentised(self.mean_fit.explained, self._fits.robust_error)
        models = self._models
        weights = models.members.T @ models.means.error_weights / np.maximum(models.n, 1)
        error = np.einsum("gp,dgp->dp", weights, self.mean_moments.ss)
        return studentised(self.mean_fit.explained, error)


class PermutedScale:
    def __init__(
        self, scale: Scale, with_gaps: PermutationsWithGaps, models: Models, is_m: bool
    ) -> None:
        self.observed, self._with_gaps, self.models = scale, with_gaps, models
        self._is_m, self._deviations = is_m, dict[Deviations, tuple[Fit, Refit | None]]()

    def spread_around(self, centring: LeastSquares) -> PermutedValues:
        design, informative = self.models.design, centring.informative
        if not design.is_plain:
            within = resistant_residuals(centring, self.observed.solved(centring)[1])
            within *= centring.inflation
        else:
            # Rounded betas have ties, which float32 would break differently on each processor.
            exact = centring if self._is_m else LeastSquares(design.matrix, centring.observed)
            within = exact.residuals(self.observed.values) * exact.inflation
        unaligned = self.observed.null_residuals(centring) * centring.null_inflation
        residuals = heaviest_alignment(within, unaligned, informative, design.codes)
        with_gaps = self._with_gaps
        if informative is not with_gaps.observed:
            with_gaps = PermutationsWithGaps(with_gaps.permutations, informative)
        return PermutedValues(residuals, with_gaps, self.models)

    @lazy
    def spread(self) -> PermutedValues:
        return self.spread_around(self.observed.models.centring())

    def _fit_deviations(self, how: Deviations) -> tuple[Fit, Refit | None]:
        models, design = self.models, self.models.design
        if design.is_plain and not design.paired and how.kind == "absolute":
            moments = self.spread.with_gaps.deviations(self.spread.residuals, self.spread_moments)
            return models.means.fit_groups(moments), None
        permuted = self.spread
        if not how.covariates:
            permuted = self.spread_around(self.observed.models.centring(covariates=False))
        centring, means = models.centring(how.covariates, how.curved), models.deviating(how).means
        second = Wanted(means, fit=True, robust_error=bool(design.contrast))
        refit = permuted.refit(
            Wanted(centring),
            groups=models if how.covariates and not design.is_plain else None,
            crossed=self._is_m,
            pairs=(design.pairs, means.observed) if design.paired else None,
            deviating=Deviating(second, how.kind == "squared", centring.inflation),
        )
        return refit.second.fit, refit

    def deviation_fit(self, how: Deviations) -> Fit:
        if how not in self._deviations:
            self._deviations[how] = self._fit_deviations(how)
        return self._deviations[how][0]

    def deviation_error(self, how: Deviations) -> Array:
        """The robust error of that fit, for a contrast."""
        self.deviation_fit(how)
        refit = self._deviations[how][1]
        assert refit is not None
        return refit.second.robust_error

    @lazy
    def for_mean_tests(self) -> Flipped:
        return Flipped(self.observed, self._with_gaps.permutations, self.models)

    @lazy
    def location(self) -> PermutedValues:
        residuals = self.observed.null_residuals(self.observed.models.full)
        return PermutedValues(residuals, self._with_gaps, self.models)

    @lazy
    def spread_moments(self) -> Moments:
        for how, (_, refit) in self._deviations.items():
            if refit and how.covariates and not self.models.design.is_plain:
                return refit.moments  # of the same residuals
        return self.spread.moments(crossed=self._is_m)  # for GAMLSS

    @property
    def crossed_moments(self) -> Moments:
        return self.spread_moments

    @lazy
    def bartlett(self) -> Array:
        return bartlett_statistic(self.spread_moments)

    @lazy
    def _located(self) -> Refit:
        models, design = self.models, self.models.design
        return self.location.refit(
            Wanted(models.full, fit=self._is_m, typical=models.typical),
            groups=models,
            highest=4 if self._is_m and not design.paired else 2,
            pairs=(design.pairs, models.means.observed) if design.paired else None,
        )

    @lazy
    def mean_moments(self) -> Moments:
        models = self.models
        if models.design.is_plain:
            # The joint test needs four moments of the M-values; other tests share its first two.
            return self.location.moments(4 if self._is_m else 2)
        if models.centring() is models.full:
            return self._located.moments
        return replace(self.location.moments(), mean=self._located.first.means)

    @property
    def pair_sums(self) -> tuple[Array, Array]:
        """The effect, and the residuals' `joint.pair_sums`."""
        return difference_of(self._located.first.means), self._located.pair_sums

    @lazy
    def sides(self) -> tuple[Array, Array] | None:
        """Whether the cases vary more, as observed and in each permutation."""
        real, permuted = (x.spread_moments.case_is_wider for x in (self.observed, self))
        return None if real is None or permuted is None else (real, permuted)

    @lazy
    def mean_fit(self) -> Fit:
        model, design = self.models.means, self.models.design
        if design.paired:  # a swap within a pair changes the sign of its difference
            return self.for_mean_tests.mean_fit
        if design.is_plain:
            return model.fit_groups(self.mean_moments)
        if self._is_m and model is self.models.full:
            return self._located.first.fit
        return self.location.refit(Wanted(model, fit=True)).first.fit


class PermutedBlock:
    """`rows` are the block's places in the store."""

    def __init__(self, block: Block, permutations: Permutations, rows: Array) -> None:
        self.design, self.rows = block.design, rows
        self.models = block.models
        if block.models.dtype != np.float32:
            self.models = Models(block.design, block.models.observed, np.float32)
        with_gaps = PermutationsWithGaps(permutations, block.models.observed)
        self.beta = PermutedScale(block.beta, with_gaps, self.models, is_m=False)
        self.m = PermutedScale(block.m, with_gaps, self.models, is_m=True)

    def scale(self, name: str) -> PermutedScale:
        return self.beta if name == "beta" else self.m
