"""k-nearest-neighbour imputation (Troyanskaya et al. 2001, Bioinformatics 17:520)."""

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, quietly, zero_filled

MOSTLY_MISSING = 0.5
_DISTANCES_PER_BATCH = 2**21


@quietly
def _nearest(values: Array, rows: Array, k: int) -> Array:
    """By mean squared difference over the samples that both have; ties go to the earlier row."""
    seen, filled = (~np.isnan(values)).astype(float), zero_filled(values)
    own = np.hstack([filled[rows] ** 2, seen[rows], -2 * filled[rows]])
    distances = own @ np.hstack([seen, filled**2, filled]).T / (seen[rows] @ seen.T)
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
    """
    result = np.array(values, dtype=np.float64)
    usable = np.flatnonzero(np.isnan(result).mean(axis=1) <= MOSTLY_MISSING)
    donors = result[usable]
    gaps = np.flatnonzero(np.isnan(donors).any(axis=1))
    k = min(k, len(donors) - 1)
    if k > 0:
        step = max(1, _DISTANCES_PER_BATCH // len(donors))
        for rows in np.split(gaps, range(step, len(gaps), step)):
            near = donors[_nearest(donors, rows, k)]
            means = zero_filled(near).sum(axis=1) / (~np.isnan(near)).sum(axis=1)
            result[usable[rows]] = np.where(np.isnan(donors[rows]), means, donors[rows])
    sample_means = zero_filled(donors).sum(axis=0) / (~np.isnan(donors)).sum(axis=0)
    return np.where(np.isnan(result), sample_means, result)
