"""k-nearest-neighbour imputation (Troyanskaya et al. 2001, Bioinformatics 17:520)."""

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, mean_of_observed, quietly, zero_filled
from methvar.stats.blocks import FOR_TRANSFER, blocks
from methvar.stats.labels import labelled_as

MOSTLY_MISSING = 0.5


def _nearest(terms: Array, rows: Array, k: int) -> Array:
    """By mean squared difference over the samples that both have; ties go to the earlier row.

    `terms` has, side by side, 1 for each observed value, the values' squares and the values.
    """
    seen, squared, filled = np.hsplit(terms, 3)
    own = np.hstack([squared[rows], seen[rows], -2 * filled[rows]])
    distances = own @ terms.T / (seen[rows] @ seen.T)
    distances = np.fmin(distances.round(12), np.inf)  # rounded, so that exact ties stay ties
    distances[np.arange(len(rows)), rows] = np.inf
    furthest = np.partition(distances, k - 1, axis=1)[:, [k - 1]]
    row, column = np.nonzero(distances <= furthest)
    order = np.lexsort((distances[row, column], row))
    return column[order][np.searchsorted(row, np.arange(len(rows)))[:, None] + np.arange(k)]


@quietly
def impute_knn(values: ArrayLike, k: int = 5) -> Array:
    """Fill each gap with the mean of that sample's values at the probe's `k` nearest probes.

    Where none of them has a value, and in probes that are mostly missing, the sample's mean is
    used. The search is exact, so its time grows with the square of the number of probes.

    Parameters
    ----------
    values : array or DataFrame
        Probes x samples, with NaN for missing values.
    k : int
        How many neighbours are averaged.

    Returns
    -------
    ndarray
        A copy of the values, with the gaps filled. The tests join it by their ids, if any.

    References
    ----------
    As `impute.knn` of the Bioconductor package impute, without its splitting into clusters.
    """
    result = np.array(values, dtype=np.float64)
    usable = np.flatnonzero(np.isnan(result).mean(axis=1) <= MOSTLY_MISSING)
    donors = result[usable]
    gaps = np.flatnonzero(np.isnan(donors).any(axis=1))
    k = min(k, len(donors) - 1)
    if k > 0:
        filled = zero_filled(donors)
        terms = np.hstack([~np.isnan(donors), filled**2, filled])
        for span in blocks(len(gaps), len(donors), FOR_TRANSFER):
            rows = gaps[span]
            means = mean_of_observed(donors[_nearest(terms, rows, k)], 1)
            result[usable[rows]] = np.where(np.isnan(donors[rows]), means, donors[rows])
    return labelled_as(values, np.where(np.isnan(result), mean_of_observed(donors, 0), result))
