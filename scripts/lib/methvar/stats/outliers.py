"""iEVORA, and the shape of a difference in variability."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from methvar.stats.arrays import Array, Result, quietly, ranks_of, squares, zero_filled
from methvar.stats.means import welch
from methvar.stats.moments import Moments
from methvar.stats.multiple import storey
from methvar.stats.variance import bartlett

OUTLIER_P = 0.001
TYPE_P = 0.05
TWO_SIDED_SHARE = 0.2


class Ievora(NamedTuple):
    """`q` is Bartlett's; `rank` is NaN for the probes that were not selected."""

    bartlett: Result
    q: Array
    welch: Result
    rank: Array


class Outliers(NamedTuple):
    """Samples of the more variable group that lie outside the quieter group's range."""

    above: Array
    below: Array
    minor_share: Array  # of the squared deviations, the part on the side that has less of them


def ievora_rank(q: Array, t_p: Array, q_below: float, t_p_below: float) -> Array:
    return ranks_of(np.where((q < q_below) & (t_p < t_p_below), t_p, np.nan))


def ievora(betas: ArrayLike, case: ArrayLike, q: float = 0.001, t_p: float = 0.05) -> Ievora:
    """iEVORA: screen by Bartlett's q-value, then keep and rank by Welch's p-value.

    Parameters
    ----------
    betas : array or DataFrame
        Probes x samples of beta values, with NaN for missing values.
    case : array or Series of bool
        True for cases. A Series is joined to a DataFrame's columns by id.
    q : float
        A selected probe's Storey q-value in Bartlett's test is below this.
    t_p : float
        Its p-value in Welch's test is below this.

    Returns
    -------
    Ievora
        For each probe, the `bartlett` and `welch` tests (`stat`, `p`, `df`), Bartlett's `q`, and
        its `rank` from 1, which is NaN if it is not selected.

    References
    ----------
    Teschendorff et al. (2016), Nat Commun 7:10478.
    """
    means, spreads = welch(betas, case), bartlett(betas, case)
    q_values = storey(spreads.p).q
    return Ievora(spreads, q_values, means, ievora_rank(q_values, means.p, q, t_p))


@quietly
def outliers(values: Array, codes: Array, moments: Moments) -> Outliers:
    """Counts samples outside the quieter group's prediction interval at OUTLIER_P."""
    quiet = (moments.variance[1] < moments.variance[0]).astype(np.intp)
    probes = np.arange(len(quiet))
    n, mean, variance = (x[quiet, probes] for x in (moments.n, moments.mean, moments.variance))
    sizes, which = np.unique(n, return_inverse=True)
    reach = special.stdtrit(sizes - 1, 1 - OUTLIER_P / 2)[which] * np.sqrt(variance * (1 + 1 / n))
    steps = zero_filled(values - mean) * (codes[:, None] != quiet)
    upward = squares(np.maximum(steps, 0)) / squares(steps)
    above, below = (steps > reach).sum(axis=0), (steps < -reach).sum(axis=0)
    return Outliers(above, below, np.minimum(upward, 1 - upward))


def variability_type(bartlett_p: Array, t_p: Array, minor_share: Array) -> Array:
    """Types of Teschendorff, Jones and Widschwendter (2016), BMC Bioinformatics 17:178.

    1a and 1b: the mean differs too, more or less clearly than the variance. 2 and 3: it does
    not, and the deviations go one way or both ways.
    """
    shifted = t_p < TYPE_P
    conditions = [shifted & (t_p < bartlett_p), shifted, minor_share < TWO_SIDED_SHARE]
    return np.select(conditions, ["1a", "1b", "2"], "3")
