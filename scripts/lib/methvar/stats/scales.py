"""Beta values and M-values."""

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, quietly

BETA_CLIP = 0.001


@quietly
def beta_to_m(betas: ArrayLike, clip: float = BETA_CLIP) -> Array:
    """log2(beta / (1 - beta)), after clipping to [clip, 1 - clip] so that 0 and 1 stay finite."""
    clipped = np.clip(np.asarray(betas, dtype=np.float64), clip, 1 - clip)
    clipped /= 1 - clipped
    return np.log2(clipped)


@quietly
def m_to_beta(m_values: ArrayLike) -> Array:
    """The inverse of `beta_to_m`. Infinite M-values give 0 and 1."""
    return 1 / (1 + np.exp2(-np.asarray(m_values, dtype=np.float64)))
