"""Cell fractions by constrained projection (Houseman et al. 2012, BMC Bioinformatics 13:86)."""

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array


def _on_simplex(sample: Array, profiles: Array) -> Array:
    """The nearest point of the profiles' convex hull, which is one non-negative least squares."""
    from scipy.optimize import nnls  # slow to import

    system = np.vstack([profiles - sample[:, None], np.ones(profiles.shape[1])])
    weights = nnls(system, np.r_[np.zeros(len(sample)), 1])[0]
    return weights / weights.sum()


def cell_fractions(betas: ArrayLike, reference: ArrayLike, sum_to_one: bool = True) -> Array:
    """Samples x cell types: the non-negative mixture of `reference`'s columns nearest each sample.

    The rows of both are the same probes. Each sample uses those that it and the reference have,
    and gets NaN if they cannot tell the types apart. Unless `sum_to_one`, the sum may be less.
    """
    values, profiles = np.asarray(betas, dtype=float), np.asarray(reference, dtype=float)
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
