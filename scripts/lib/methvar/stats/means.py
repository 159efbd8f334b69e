"""Two-group tests of location."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from methvar.stats.arrays import Array, Result, by_sample, case_codes, quietly
from methvar.stats.moments import Moments, group_moments
from methvar.stats.tails import two_sided_t


@quietly
def welch_statistic(moments: Moments) -> tuple[Array, Array]:
    """t and its degrees of freedom."""
    squared_errors = moments.variance / moments.n
    total = squared_errors.sum(axis=-2)
    df = total**2 / (squared_errors**2 / (moments.n - 1)).sum(axis=-2)
    return np.where(total > 0, moments.difference / np.sqrt(total), np.nan), df


def welch(values: ArrayLike, case: ArrayLike) -> Result:
    """Welch's t test, case minus reference."""
    t, df = welch_statistic(group_moments(by_sample(values), case_codes(case)))
    return Result(t, two_sided_t(t, df), df)


def _midranks(values: Array) -> Array:
    from scipy.stats import rankdata  # slow to import, and only this test needs it

    missing = np.isnan(values)
    return np.where(missing, np.nan, rankdata(np.where(missing, np.inf, values), axis=-2))


def brunner_munzel_of(values: Array, codes: Array) -> Result:
    placements = _midranks(values)
    for group in (0, 1):
        placements[..., codes == group, :] -= _midranks(values[..., codes == group, :])
    return brunner_munzel_from(placements, codes)


@quietly
def brunner_munzel_from(placements: Array, codes: Array) -> Result:
    """A sample's placement is the number of the other group's values below it, ties as halves."""
    moments = group_moments(placements, codes)
    n0, n1 = moments.n[..., 0, :], moments.n[..., 1, :]
    spread = moments.n * moments.variance
    total = spread.sum(axis=-2)
    t = n0 * n1 * (moments.mean[..., 1, :] / n0 - 0.5) / np.sqrt(total)
    df = total**2 / (spread**2 / (moments.n - 1)).sum(axis=-2)
    p = np.where(np.isinf(t), 0, two_sided_t(t, df))
    return Result(t, np.maximum(p, 2 / special.comb(n0 + n1, n1)), df)


def brunner_munzel(values: ArrayLike, case: ArrayLike) -> Result:
    """Brunner-Munzel rank test; t is positive where cases lie higher.

    No p-value is below that of the most extreme labelling, 2 / C(n, n_case). Fully separated
    groups get that p-value and an infinite t.
    """
    return brunner_munzel_of(by_sample(values), case_codes(case))


def rank_sum_p(values: Array, case: Array) -> float:
    """Wilcoxon's test of one score, by the normal approximation with continuity correction."""
    from scipy.stats import mannwhitneyu  # slow to import

    sides = [values[side & ~np.isnan(values)] for side in (case, ~case)]
    if min(map(len, sides)) == 0 or np.ptp(np.concatenate(sides)) == 0:
        return np.nan
    return float(mannwhitneyu(*sides, method="asymptotic").pvalue)


def signed_rank_p(steps: Array) -> float:
    """Wilcoxon's paired test of differences."""
    from scipy.stats import wilcoxon  # slow to import

    steps = steps[np.abs(steps) > 0]
    return float(wilcoxon(steps).pvalue) if len(steps) else np.nan
