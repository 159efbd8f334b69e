"""Beta values and M-values."""

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, quietly
from methvar.stats.labels import labelled_as

BETA_CLIP = 0.001


@quietly
def log2_odds(betas: Array, clip: float = BETA_CLIP) -> Array:
    """M-values in the precision of the betas."""
    clipped = np.clip(betas, clip, 1 - clip)
    clipped /= 1 - clipped
    return np.log2(clipped)


def beta_to_m(betas: ArrayLike, clip: float = BETA_CLIP) -> Array:
    """Beta values as M-values: log2(beta / (1 - beta)).

    Parameters
    ----------
    betas : array or DataFrame
        Of any shape. NaN stays NaN.
    clip : float
        Values are first kept this far from 0 and 1, whose M-values would be infinite.

    Returns
    -------
    ndarray
        The M-values. The tests join them by the ids of `betas`, if it has any.
    """
    return labelled_as(betas, log2_odds(np.asarray(betas, dtype=np.float64), clip))


@quietly
def m_to_beta(m_values: ArrayLike) -> Array:
    """M-values as beta values: the inverse of `beta_to_m`.

    Parameters
    ----------
    m_values : array or DataFrame
        Of any shape. Infinite values give 0 and 1.

    Returns
    -------
    ndarray
        The beta values. The tests join them by the ids of `m_values`, if it has any.
    """
    return labelled_as(m_values, 1 / (1 + np.exp2(-np.asarray(m_values, dtype=np.float64))))
