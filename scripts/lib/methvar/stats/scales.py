"""Beta values and M-values."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import quietly
from methvar.stats.labels import labelled_as

BETA_CLIP = 0.001


@quietly
def beta_to_m(betas: ArrayLike, clip: float = BETA_CLIP) -> Any:
    """Beta values as M-values: log2(beta / (1 - beta)).

    Parameters
    ----------
    betas : array or DataFrame
        Of any shape. NaN stays NaN.
    clip : float
        Values are first kept this far from 0 and 1, whose M-values would be infinite.

    Returns
    -------
    ndarray or DataFrame
        The M-values, with the labels of `betas`.
    """
    clipped = np.clip(np.asarray(betas, dtype=np.float64), clip, 1 - clip)
    clipped /= 1 - clipped
    return labelled_as(betas, np.log2(clipped))


@quietly
def m_to_beta(m_values: ArrayLike) -> Any:
    """M-values as beta values: the inverse of `beta_to_m`.

    Parameters
    ----------
    m_values : array or DataFrame
        Of any shape. Infinite values give 0 and 1.

    Returns
    -------
    ndarray or DataFrame
        The beta values, with the labels of `m_values`.
    """
    return labelled_as(m_values, 1 / (1 + np.exp2(-np.asarray(m_values, dtype=np.float64))))
