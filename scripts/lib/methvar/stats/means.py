"""Two-group tests of location."""

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, Result, case_codes
from methvar.stats.compiled import Groups, by_group, fused
from methvar.stats.group_model import fit_by_group
from methvar.stats.labels import aligned
from methvar.stats.moments import Moments
from methvar.stats.tails import two_sided_t


@fused
def _welch(means: Groups, ss: Groups, n: Groups) -> tuple[Array, Array]:
    reference, case = ss[0] / ((n[0] - 1) * n[0]), ss[1] / ((n[1] - 1) * n[1])
    total = reference + case
    df = 1 / ((reference / total) ** 2 / (n[0] - 1) + (case / total) ** 2 / (n[1] - 1))
    return np.where(total > 0, (means[1] - means[0]) / np.sqrt(total), np.nan), df


def welch_statistic(moments: Moments) -> tuple[Array, Array]:
    """t and its degrees of freedom."""
    return _welch(*map(by_group, (moments.mean, moments.ss, moments.n)))


def welch(values: ArrayLike, case: ArrayLike) -> Result:
    """Welch's t test of equal means in two groups, whose variances may differ.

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
    Welch (1947), Biometrika 34:28-35.
    """
    codes = case_codes(aligned(case, "case", values))
    t, df = welch_statistic(fit_by_group(values, codes).moments)
    return Result(t, two_sided_t(t, df), df)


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
