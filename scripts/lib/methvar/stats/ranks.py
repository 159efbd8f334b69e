"""Rank tests of two or more groups, from one sort that serves every labelling."""

from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from methvar.stats.arrays import Array, Result, case_codes, group_codes, indicators, quietly
from methvar.stats.labels import aligned
from methvar.stats.moments import group_moments
from methvar.stats.tails import chi2_tail, two_sided_t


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

    @quietly
    def brunner_munzel(self, codes: Array) -> Result:
        """A sample's placement is how many of the other group lie below it, ties as halves."""
        running = self._running_count(codes == 1)
        cases = sum(np.take_along_axis(running, at, axis=1) for at in (self._below, self._upto))
        placements = np.where(codes == 1, self._below + self._upto - cases, cases) / 2
        moments = group_moments(np.where(self.observed, placements, np.nan).T, codes)
        n0, n1 = moments.n
        spread = moments.n * moments.variance
        total = spread.sum(axis=0)
        t = n0 * n1 * (moments.mean[1] / n0 - 0.5) / np.sqrt(total)
        df = total**2 / (spread**2 / (moments.n - 1)).sum(axis=0)
        p = np.where(np.isinf(t), 0, two_sided_t(t, df))
        return Result(t, np.maximum(p, 2 / special.comb(n0 + n1, n1)), df)


def brunner_munzel(values: ArrayLike, case: ArrayLike) -> Result:
    """The Brunner-Munzel rank test of two groups, whose spreads may differ.

    No p-value is below that of the most extreme labelling, 2 / C(n, n_case). Fully separated groups
    get that p-value and an infinite t.

    Parameters
    ----------
    values : array or DataFrame
        Probes x samples, with NaN for missing values.
    case : array or Series of bool
        True for cases. A Series is joined to a DataFrame's columns by id.

    Returns
    -------
    Result
        For each probe, t (`stat`, positive where cases lie higher), two-sided `p` and `df`.

    References
    ----------
    Brunner and Munzel (2000), Biom J 42:17-25.
    """
    codes = case_codes(aligned(case, "case", values))
    return Ranked(np.atleast_2d(np.asarray(values, dtype=float))).brunner_munzel(codes)


def kruskal_dunn(values: ArrayLike, groups: ArrayLike) -> RankTests:
    """The Kruskal-Wallis test of two or more groups, and Dunn's test of each pair of them.

    Ties are allowed for, and a group that a probe lacks drops out of its test.

    Parameters
    ----------
    values : array or DataFrame
        Probes x samples, with NaN for missing values.
    groups : array or Series
        Each sample's label. A Series is joined to a DataFrame's columns by id.

    Returns
    -------
    RankTests
        `overall` has Kruskal-Wallis' `stat`, `p` and `df` for each probe. `z` (second minus first)
        and its unadjusted `p` are pairs x probes. Pairs are those of the sorted labels: (0, 1), (0,
        2), ..., (1, 2), ...

    References
    ----------
    As R's `kruskal.test` and DescTools' `DunnTest(method="none")`.
    """
    codes = group_codes(aligned(groups, "groups", values))
    return Ranked(np.atleast_2d(np.asarray(values, dtype=float))).tests(codes)
