"""Rank tests of several groups, from one sort that serves every labelling."""

from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from methvar.stats.arrays import Array, Result, group_codes, indicators, quietly
from methvar.stats.means import brunner_munzel_from
from methvar.stats.tails import chi2_tail


class RankTests(NamedTuple):
    """Kruskal-Wallis; then pairs x probes of Dunn's z (second minus first) and unadjusted p."""

    overall: Result
    z: Array
    p: Array


def level_pairs(levels: int) -> Array:
    """Pairs x 2, in the order that every pairwise result has."""
    return np.array(list(combinations(range(levels), 2)))


class Ranked:
    """Probes x samples. Unlike the other kernels it keeps that layout, which sorts fastest."""

    def __init__(self, values: Array) -> None:
        self.values, self.observed = values, ~np.isnan(values)
        keys = np.where(self.observed, values, np.inf)
        self._order = np.argsort(keys, axis=1)
        ordered = np.take_along_axis(keys, self._order, axis=1)
        samples = values.shape[1]
        edges = np.ones((len(values), samples + 1), dtype=bool)
        edges[:, 1:-1] = ordered[:, 1:] != ordered[:, :-1]
        places = np.arange(samples + 1, dtype=np.int32)
        starts = np.maximum.accumulate(edges * places, axis=1)[:, :-1]
        ends = np.minimum.accumulate(np.where(edges, places, samples)[:, ::-1], axis=1)[:, -2::-1]
        # For each sample, how many values lie below its own, and how many at or below.
        self._below, self._upto = np.empty_like(starts), np.empty_like(starts)
        np.put_along_axis(self._below, self._order, starts, axis=1)
        np.put_along_axis(self._upto, self._order, ends, axis=1)

    @cached_property
    def centred(self) -> Array:
        """Mid-ranks less their mean; 0 where missing."""
        n = self.observed.sum(axis=1, keepdims=True)
        return (self._below + self._upto - n) / 2 * self.observed

    @cached_property
    def _weights(self) -> Array:
        return self.observed.astype(float)

    @cached_property
    @quietly
    def _variance(self) -> Array:
        return (self.centred**2).sum(axis=1) / (self.observed.sum(axis=1) - 1)

    def _running_count(self, members: Array) -> Array:
        counts = np.zeros((len(self.values), len(members) + 1), dtype=np.int32)
        np.cumsum(members[self._order], axis=1, out=counts[:, 1:])
        return counts

    def at_or_below(self, members: Array) -> Array:
        """For each sample, how many of `members` have a value no larger than its own."""
        return np.take_along_axis(self._running_count(members), self._upto, axis=1)

    @quietly
    def tests(self, codes: Array) -> RankTests:
        members = indicators(codes)
        n = (self._weights @ members).T
        mean = (self.centred @ members).T / n
        df = (n > 0).sum(axis=0) - 1
        stat = np.nansum(n * mean**2, axis=0) / self._variance
        stat = np.where(df > 0, stat, np.nan)
        first, second = level_pairs(len(n)).T
        z = (mean[second] - mean[first]) / np.sqrt(self._variance * (1 / n[first] + 1 / n[second]))
        return RankTests(Result(stat, special.chdtrc(df, stat), df), z, chi2_tail(z**2, 1))

    def brunner_munzel(self, codes: Array) -> Result:
        running = self._running_count(codes == 1)
        cases = sum(np.take_along_axis(running, at, axis=1) for at in (self._below, self._upto))
        placements = np.where(codes == 1, self._below + self._upto - cases, cases) / 2
        return brunner_munzel_from(np.where(self.observed, placements, np.nan).T, codes)


def kruskal_dunn(values: ArrayLike, groups: ArrayLike) -> RankTests:
    """Pairs are those of the sorted labels: (0, 1), (0, 2), ..., (1, 2), ...

    Ties are allowed for, and a group that a probe lacks drops out of its test.
    """
    return Ranked(np.atleast_2d(np.asarray(values, dtype=float))).tests(group_codes(groups))
