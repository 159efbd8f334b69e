"""Rank tests of two or more groups, from one sort that serves every labelling."""

from itertools import combinations
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from methvar.stats.arrays import Array, Result, case_codes, group_codes, indicators, quietly
from methvar.stats.labels import aligned
from methvar.stats.lazy import lazy
from methvar.stats.moments import Moments
from methvar.stats.tails import chi2_tail, two_sided_t


class RankTests(NamedTuple):
    """Kruskal-Wallis; then pairs x probes of Dunn's z (second minus first) and unadjusted p."""

    overall: Result
    z: Array
    p: Array


def level_pairs(levels: int) -> Array:
    """Pairs x 2, in the order that every pairwise result has."""
    return np.array(list(combinations(range(levels), 2)))


def _loops() -> ModuleType:
    import methvar.stats.rank_loops as loops  # here, since numba takes a while to start

    return loops


class Ranked:
    """Probes x samples. Unlike the other kernels it keeps that layout, which sorts fastest."""

    def __init__(
        self, values: Array, places: tuple[Array, ...] = (), seen: Array | None = None
    ) -> None:
        self.values = values = np.ascontiguousarray(values)
        self.observed = ~np.isnan(values) if seen is None else seen
        if not places:
            keys = np.fmin(values, np.inf)
            order = np.argsort(keys, axis=1).astype(np.uint32)
            places = order, *_loops().tie_bounds(keys, order)
        self._places = places

    def among(self, members: Array) -> "Ranked":
        """As if the other samples were missing, with no new sort. Their codes may be -1."""
        return self if members.all() else Ranked(self.values, self._places, self.observed & members)

    @lazy
    def centred(self) -> Array:
        """Mid-ranks less their mean; 0 where missing."""
        return _loops().centred_ranks(*self._places, self.observed)

    @lazy
    def _weights(self) -> Array:
        return self.observed.astype(np.float32)

    @lazy
    def _squares(self) -> Array:
        return np.einsum("ij,ij->i", self.centred, self.centred)

    def squared_correlations(self, sizes: Array) -> Array:
        """For each run of probes, the mean row sum of its squared Spearman correlations."""
        return _loops().squared_correlations(self.centred, sizes.astype(np.intp))

    def log_rank_products(self, seen: Array, sizes: Array) -> Array:
        order, _, upto = self._places
        return _loops().log_rank_products(order, upto, seen, sizes.astype(np.intp))

    @quietly
    def tests(self, codes: Array) -> RankTests:
        members = indicators(codes)
        n = (self._weights @ members.astype(np.float32)).T.astype(float)
        variance = self._squares / (n.sum(axis=0) - 1)
        mean = (self.centred @ members).T / n
        df = (n > 0).sum(axis=0) - 1
        stat = np.nansum(n * mean**2, axis=0) / variance
        stat = np.where(df > 0, stat, np.nan)
        first, second = level_pairs(len(n)).T
        z = (mean[second] - mean[first]) / np.sqrt(variance * (1 / n[first] + 1 / n[second]))
        return RankTests(Result(stat, special.chdtrc(df, stat), df), z, chi2_tail(z**2, 1))

    @quietly
    def brunner_munzel(self, codes: Array) -> Result:
        """A sample's placement is how many of the other group lie below it, ties as halves."""
        two = codes.astype(np.intp)
        moments = Moments(*_loops().placement_moments(*self._places, self.observed, two))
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
