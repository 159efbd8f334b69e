"""Rank tests of two or more groups, from one sort that serves every labelling."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from methvar.stats.arrays import (
    Array,
    Result,
    by_sample,
    case_codes,
    group_codes,
    indicators,
    quietly,
)
from methvar.stats.compiled import compiled_loops
from methvar.stats.labels import aligned
from methvar.stats.lazy import lazy
from methvar.stats.means import welch_statistic
from methvar.stats.moments import Moments, sorted_moments
from methvar.stats.tails import chi2_of_f, chi2_of_p, chi2_tail, two_sided_t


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

    def __init__(
        self, values: Array, places: tuple[Array, ...] = (), seen: Array | None = None
    ) -> None:
        self.values = values = np.ascontiguousarray(values)
        self.observed = ~np.isnan(values) if seen is None else seen
        if not places:
            keys = np.fmin(values, np.inf)
            order = np.argsort(keys, axis=1).astype(np.uint32)
            places = order, *compiled_loops().ranks.tie_bounds(keys, order)
        self._places = places

    def among(self, members: Array) -> "Ranked":
        """As if the other samples were missing, with no new sort. Their codes may be -1."""
        return self if members.all() else Ranked(self.values, self._places, self.observed & members)

    @lazy
    def centred(self) -> Array:
        """Mid-ranks less their mean; 0 where missing."""
        return compiled_loops().ranks.centred_ranks(*self._places, self.observed)

    @lazy
    def _weights(self) -> Array:
        return self.observed.astype(np.float32)

    @lazy
    def _squares(self) -> Array:
        return np.einsum("ij,ij->i", self.centred, self.centred)

    def squared_correlations(self, sizes: Array) -> Array:
        """For each run of probes, the mean row sum of its squared Spearman correlations.

        It is the inflation for Brown's method that also sees opposite probes: two-sided p-values
        depend on each other whatever the sign of the correlation.
        """
        return compiled_loops().ranks.squared_correlations(self.centred, sizes.astype(np.intp))

    def log_rank_products(self, seen: Array, sizes: Array) -> Array:
        order, _, upto = self._places
        return compiled_loops().ranks.log_rank_products(order, upto, seen, sizes.astype(np.intp))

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

    def brunner_munzel(self, codes: Array) -> Result:
        loop, two = compiled_loops().ranks.placement_moments, codes.astype(np.intp)
        return brunner_munzel_of(Moments(*loop(*self._places, self.observed, two)))


def placements(batches: Iterable[Array], codes: Array) -> Moments:
    """Half of how many more of the other group's values lie below each value than above it.

    It is for values that change from draw to draw, which `Ranked` would be slow to sort.
    """
    return sorted_moments(compiled_loops().sorting.placements, batches, codes)


@quietly
def _placement_t(moments: Moments) -> tuple[Array, Array]:
    """Welch's t of the scaled placements. It is infinite where the groups lie apart."""
    n = moments.n
    t, df = welch_statistic(Moments(n, moments.mean * (n / 2), moments.ss * n**2))
    is_apart = (moments.within == 0) & (n > 1).all(axis=0)
    return np.where(is_apart, moments.mean[..., 1, :] * np.inf, t), df


def _least_p(n: Array) -> Array:
    """That of the most extreme labelling."""
    return 2 / special.comb(n.sum(axis=0, dtype=float), n[1].astype(float))


def brunner_munzel_of(moments: Moments) -> Result:
    t, df = _placement_t(moments)
    p = np.where(np.isinf(t), 0, two_sided_t(t, df))
    return Result(t, np.maximum(p, _least_p(moments.n)), df)


def brunner_munzel_score(moments: Moments) -> Array:
    """`chi2_of_p` of that test, as `chi2_of_f` gives it."""
    t, df = _placement_t(moments)
    highest = chi2_of_p(_least_p(moments.n)).astype(t.dtype)
    return np.where(np.isinf(t), highest, np.minimum(chi2_of_f(t**2, 1, df), highest))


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
    return brunner_munzel_of(placements([by_sample(values)], codes))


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
