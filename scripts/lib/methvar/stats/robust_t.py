"""A slope's test and interval when neither equal variances nor symmetric errors can be assumed.

The standard error and degrees of freedom are Bell and McCaffrey's (2002), and the t statistic is
corrected for skewness by Hall's (1992) transformation.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from methvar.stats.arrays import Array, quietly
from methvar.stats.multiple import with_allowance
from methvar.stats.tails import two_sided_t


class Robust(NamedTuple):
    """`skew` is the estimate's own skewness, and `allowance` a factor on `p`."""

    estimate: float
    se: float
    df: float
    skew: float
    allowance: float = 1

    @property
    @quietly
    def p(self) -> float:
        t, bend = np.divide(self.estimate, self.se), self.skew / 3
        p = two_sided_t(t + bend * t**2 + bend**2 * t**3 / 3 + bend / 2, self.df)
        return float(with_allowance(p, self.allowance))

    @property
    def interval(self) -> Array:
        """The 95% interval: the slopes that `p` would not reject."""
        bend, tail = self.skew / 3, 0.025 / self.allowance
        reach = special.stdtrit(self.df, [1 - tail, tail]) - bend / 2
        root = np.cbrt(1 + 3 * bend * reach)
        return self.estimate - self.se * 3 * reach / (root**2 + root + 1)


@quietly
def robust_slope(values: Array, weights: Array, matrix: Array, clusters: Array | None) -> Robust:
    """The last column's slope. For two plain groups `se` is Welch's; for pairs, the paired t's."""
    root = np.sqrt(weights)
    basis, triangle = np.linalg.qr(matrix * root[:, None])
    y, influence = values * root, basis[:, -1] / triangle[-1, -1]
    residuals = y - basis @ (basis.T @ y)
    # A fit leans towards each cluster, so that its residuals understate its errors.
    if clusters is None:
        clusters = np.arange(len(y))
        scaled = influence * _inverse_root(1 - np.vecdot(basis, basis))
    else:
        scaled = np.empty(len(y))
        for cluster in range(clusters.max() + 1):
            own = clusters == cluster
            sizes, axes = np.linalg.eigh(np.eye(own.sum()) - basis[own] @ basis[own].T)
            scaled[own] = axes @ (_inverse_root(sizes) * (influence[own] @ axes))
    scores, whole = np.bincount(clusters, scaled * residuals), np.bincount(clusters, scaled**2)
    fitted = np.array([np.bincount(clusters, scaled * column) for column in basis.T])
    lost = (fitted**2).sum(axis=0)
    squares = whole @ (whole - 2 * lost) + ((fitted @ fitted.T) ** 2).sum()
    se = float(np.linalg.norm(scores))
    skew = np.nan_to_num((scores**3).sum() / se**3)
    return Robust(influence @ y, se, (whole - lost).sum() ** 2 / squares, skew)


def _inverse_root(sizes: Array) -> Array:
    return np.where(sizes > 1e-9, sizes, np.inf) ** -0.5
