"""A block of probes under every shuffle: shuffles x ... x probes, in float32.

Tests of the mean shuffle the residuals of the covariates-only model (Freedman and Lane). Tests
of variance shuffle the full model's residuals, scaled to equal variance, so that a shift in the
mean cannot pass as variability. Either way the model is fitted anew to each shuffle.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from methvar.analyses.comparison.block import Block, Models, Scale
from methvar.stats.arrays import Array, squares
from methvar.stats.linear import Fit, LeastSquares
from methvar.stats.moments import Moments
from methvar.stats.shuffled import Shuffles, Shuffling
from methvar.stats.variance import bartlett_statistic


class Shuffled:
    """Residuals, and the shuffles that move them."""

    def __init__(self, residuals: Array, shuffling: Shuffling, models: Models) -> None:
        self.residuals, self.shuffling = np.ascontiguousarray(residuals, np.float32), shuffling
        self.models = models

    def batches(self) -> Iterator[Array]:
        return self.shuffling.batches(self.residuals)

    def moments(self, highest: int = 2) -> Moments:
        if self.models.design.is_plain:
            return self.shuffling.moments(self.residuals, self.models.n, highest)
        parts = [self.models.moments(*self.models.split(b), highest) for b in self.batches()]
        names = ("mean", "ss", "third", "fourth")[:highest]
        joined = (np.concatenate([getattr(part, name) for part in parts]) for name in names)
        return Moments(self.models.n, *joined)


class ShuffledScale:
    def __init__(self, scale: Scale, shuffling: Shuffling, models: Models, highest: int) -> None:
        self.observed, self._shuffling, self.models = scale, shuffling, models
        self._highest = highest

    def spread_around(self, centring: LeastSquares) -> Shuffled:
        values = self.observed.values
        residuals = centring.residuals(values, centring.project(values)) * centring.inflation
        shuffling, informative = self._shuffling, centring.inflation > 0
        if not np.array_equal(informative, shuffling.observed):
            shuffling = Shuffling(shuffling.shuffles, informative)
        return Shuffled(residuals, shuffling, self.models)

    @cached_property
    def spread(self) -> Shuffled:
        return self.spread_around(self.observed.models.full)

    @cached_property
    def location(self) -> Shuffled:
        residuals = self.observed.models.full.null_residuals(self.observed.values)
        return Shuffled(residuals, self._shuffling, self.models)

    @cached_property
    def spread_moments(self) -> Moments:
        return self.spread.moments()

    @cached_property
    def bartlett(self) -> Array:
        return bartlett_statistic(self.spread_moments)

    @cached_property
    def mean_moments(self) -> Moments:
        return self.location.moments(self._highest)

    @cached_property
    def mean_fit(self) -> Fit:
        model, design = self.models.means, self.models.design
        if design.is_plain and not design.paired:
            return model.fit_groups(self.mean_moments)
        if not design.paired:
            residuals = self.location.residuals
            return model.fit_sums(self._shuffling.sums(residuals, model.basis), squares(residuals))
        # A swap within a pair changes the sign of its difference.
        exact = self.observed.models
        steps = exact.means.null_residuals(exact.for_means(self.observed.values)).astype(np.float32)
        cases = design.pairs[1]
        signs = np.where(self._shuffling.orders[:, cases] == cases, 1, -1).astype(np.float32)
        return model.fit_sums((signs[:, None, :] * model.basis.T) @ steps, squares(steps))


class ShuffledBlock:
    """`rows` are the block's places in the store."""

    def __init__(self, block: Block, shuffles: Shuffles, rows: Array) -> None:
        self.design, self.rows = block.design, rows
        self.models = Models(block.design, block.models.observed, np.float32)
        shuffling = Shuffling(shuffles, block.models.observed)
        self.beta = ShuffledScale(block.beta, shuffling, self.models, 2)
        # The joint test needs four moments of the M-values; other tests share its first two.
        self.m = ShuffledScale(block.m, shuffling, self.models, 4)

    def scale(self, name: str) -> ShuffledScale:
        return self.beta if name == "beta" else self.m
