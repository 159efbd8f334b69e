"""From the values of a model's CpGs, which may be missing, to a score for each level."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from xgboost import Booster

from methvar.stats import boosting
from methvar.stats.arrays import Array, zero_filled


class Scored(NamedTuple):
    scores: Array  # samples x levels of log probabilities, up to a constant
    steady: Array  # whether the best level is the same whatever the missing CpGs hold


def _fillings(medians: Array, values: Array) -> list[Array]:
    """Missing CpGs take each level's medians in turn: any one filling would favour some level."""
    return [np.where(np.isnan(values), typical, values) for typical in medians]


@dataclass(frozen=True)
class Filling:
    """For a function that needs every value."""

    function: Callable[[Array], Array]
    medians: Array  # levels x CpGs

    def score(self, values: Array) -> Scored:
        scores = np.array([self.function(filled) for filled in _fillings(self.medians, values)])
        scores[:, np.isnan(values).all(axis=1)] = 0  # a sample without values favours no level
        best = scores.argmax(axis=2)
        return Scored(scores.mean(axis=0), (best == best[0]).all(axis=0))


@dataclass(frozen=True)
class Panel:
    booster: Booster
    medians: Array

    def score(self, values: Array) -> Scored:
        return Filling(partial(boosting.margins, self.booster), self.medians).score(values)

    def contributions(self, values: Array) -> Array:
        """Samples x levels x CpGs: the scores' parts."""
        fillings = _fillings(self.medians, values)
        return np.mean([boosting.contributions(self.booster, one) for one in fillings], axis=0)


@dataclass(frozen=True)
class Wide:
    """The mean of the trees' and a ridge regression's log odds."""

    booster: Booster
    medians: Array
    slopes: Array  # levels x CpGs
    intercepts: Array

    def _departures(self, values: Array) -> Array:
        """From the middle of the levels. Measured CpGs weigh more to stand in for the missing."""
        coverage = np.maximum(np.isfinite(values).sum(axis=1, keepdims=True), 1) / values.shape[1]
        departures = zero_filled(values - self.medians.mean(axis=0, dtype=float)) / coverage
        return np.ascontiguousarray(departures)

    def score(self, values: Array) -> Scored:
        # Not a matrix product, whose last digit would depend on the other samples.
        linear = np.einsum("sc,lc->sl", self._departures(values), self.slopes) + self.intercepts
        scores = (boosting.margins(self.booster, values) + linear) / 2
        scores[np.isnan(values).all(axis=1)] = 0
        return Scored(scores, np.ones(len(values), dtype=bool))

    def contributions(self, values: Array) -> Array:
        linear = self._departures(values)[:, None] * self.slopes
        return (boosting.contributions(self.booster, values) + linear) / 2
