"""Cell fractions by constrained projection."""

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array
from methvar.stats.labels import aligned


def _on_simplex(sample: Array, profiles: Array) -> Array:
    """The nearest point of the profiles' convex hull, which is one non-negative least squares."""
    from scipy.optimize import nnls  # slow to import

    system = np.vstack([profiles - sample[:, None], np.ones(profiles.shape[1])])
    weights = nnls(system, np.r_[np.zeros(len(sample)), 1])[0]
    return weights / weights.sum()


def cell_fractions(betas: ArrayLike, reference: ArrayLike, sum_to_one: bool = True) -> Array:
    """The non-negative mixture of cell types that lies nearest to each sample.

    Each sample uses the probes at which it and the reference have values.

    Parameters
    ----------
    betas : array or DataFrame
        Probes x samples of beta values, with NaN for missing values.
    reference : array or DataFrame
        The same probes x cell types. Two DataFrames are joined by probe id.
    sum_to_one : bool
        If false, a sample's fractions may sum to less than 1.

    Returns
    -------
    ndarray
        Samples x cell types. NaN where a sample's probes cannot tell the types apart.

    References
    ----------
    Houseman et al. (2012), BMC Bioinformatics 13:86.
    """
    values = np.asarray(betas, dtype=float)
    profiles = np.asarray(aligned(reference, "reference", betas, axis=0), dtype=float)
    types = profiles.shape[1]
    if not sum_to_one:
        profiles = np.column_stack([profiles, np.zeros(len(profiles))])
    fractions = np.full((values.shape[1], types), np.nan)
    for index, sample in enumerate(values.T):
        shared = ~np.isnan(sample) & ~np.isnan(profiles).any(axis=1)
        steps = np.diff(profiles[shared], axis=1)
        if shared.any() and np.linalg.matrix_rank(steps) == steps.shape[1]:
            fractions[index] = _on_simplex(sample[shared], profiles[shared])[:types]
    return fractions
