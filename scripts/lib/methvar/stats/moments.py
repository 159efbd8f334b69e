"""Per-group counts, means and central sums, from which most tests are a formula."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from methvar.stats.arrays import Array, indicators, quietly, varies, zero_filled
from methvar.stats.compiled import Groups, by_group, compiled_loops, fused
from methvar.stats.lazy import lazy


@dataclass(frozen=True)
class Moments:
    """Groups x probes. `ss` sums squared deviations; `third` and `fourth` sum higher powers.

    `crossed` sums the deviations' products with each covariate: groups x covariates x probes.
    It lacks the last group, as all of them add up to 0.
    `compared` weighs the groups into the figures that effects compare, in place of the groups.
    """

    n: Array
    mean: Array
    ss: Array
    third: Array | None = None
    fourth: Array | None = None
    crossed: Array | None = None
    compared: Array | None = None

    @property
    @quietly
    def variance(self) -> Array:
        return self.ss / (self.n - 1)

    @property
    @quietly
    def offset(self) -> Array:
        """Each group's mean less the mean of all samples."""
        total = (self.n * self.mean).sum(axis=-2, keepdims=True)
        return self.mean - total / self.n.sum(axis=-2, keepdims=True)

    @property
    def between(self) -> Array:
        return between_groups(by_group(self.mean), by_group(self.n))

    @lazy
    def within(self) -> Array:
        return self.ss.sum(axis=-2)

    @lazy
    def difference(self) -> Array:
        return difference_of(self.mean, self.compared)

    @lazy
    def case_is_wider(self) -> Array | None:
        """None with more than two groups."""
        if self.ss.shape[-2] > 2:
            return None
        return _is_wider(by_group(self.ss), by_group(self.n))

    @property
    @quietly
    def log2_var_ratio(self) -> Array:
        """Case over reference variance; with more groups, highest over lowest."""
        if self.compared is None:
            return _log2_variance_ratio(by_group(self.ss), by_group(self.n))
        variance = self.variance
        return difference_of(np.log2(np.where(variance > 0, variance, np.nan)), self.compared)


@fused
def between_groups(means: Groups, n: Groups) -> Array:
    """The sum of squares of the groups' means, as each group joins those before it."""
    total, centre, size = 0 * means[0], means[0], n[0]
    for group in range(1, len(means)):
        step, share = means[group] - centre, n[group] / (size + n[group])
        total, centre, size = total + step**2 * size * share, centre + step * share, size + n[group]
    return total


@fused
def _is_wider(ss: Groups, n: Groups) -> Array:
    return ss[1] * (n[0] - 1) > ss[0] * (n[1] - 1)


@fused
def _log2_variance_ratio(ss: Groups, n: Groups) -> Array:
    lower, upper = ss[0] / (n[0] - 1), ss[1] / (n[1] - 1)
    for group in range(len(ss) if len(ss) > 2 else 0):
        variance = ss[group] / (n[group] - 1)
        lower, upper = np.minimum(variance, lower), np.maximum(variance, upper)
    ratio = upper / lower
    return np.log2(np.where((ratio > 0) & (ratio < np.inf), ratio, np.nan))


def difference_of(means: Array, compared: Array | None = None) -> Array:
    """Case minus reference mean; with more groups, highest minus lowest."""
    if compared is not None:
        means = compared.astype(means.dtype) @ means
    if means.shape[-2] == 2:
        return means[..., 1, :] - means[..., 0, :]
    return np.ptp(means, axis=-2)


def central_sums(deviations: Array, members: Array, highest: int) -> list[Array]:
    """Per-group sums of the powers 2 to `highest` of zero-filled deviations."""
    sums, power = [], deviations
    for _ in range(2, highest + 1):
        power = power * deviations
        sums.append(members.T @ power)
    return sums


def sorted_moments(loop: Callable[..., None], batches: Iterable[Array], codes: Array) -> Moments:
    """By a loop of `loops/sorting.py`, from samples x probes or batches of draws of them."""
    loops, groups = compiled_loops(), max(codes.max() + 1, 2)

    def of(values: Array) -> Array:
        if values.ndim == 2:
            return of(values[None])[:, 0]
        out = np.empty((3, len(values), groups, values.shape[2]), values.dtype)
        work = loops.lanes.scratch(loops.sorting.SLOTS, len(codes), values.dtype)
        loop(np.ascontiguousarray(values), codes.astype(np.intp), work, out)
        return out

    n, mean, ss = np.concatenate([of(batch) for batch in batches], axis=1)
    return Moments(n[0] if n.ndim == 3 else n, mean, ss)


def groups_vary(values: Array, codes: Array) -> Array:
    """Groups x probes: whether the group holds two different values."""
    return np.stack([varies(values[..., codes == g, :]) for g in range(codes.max() + 1)], axis=-2)


@quietly
def group_moments(values: Array, codes: Array) -> Moments:
    """Two-pass moments of samples x probes. A constant group gets `ss` of exactly 0."""
    members = indicators(codes).astype(values.dtype)
    n = members.T @ ~np.isnan(values)
    mean = members.T @ zero_filled(values) / n
    ss = members.T @ zero_filled(values - mean[..., codes, :]) ** 2
    return Moments(n, mean, ss * groups_vary(values, codes))
