"""Variances of PMR among samples of like DNA quantity (Rakovski et al. 2011).

Samples lie along the last axis, from the least DNA to the most; other axes hold further data sets.
"""

import numpy as np

from methvar.stats.arrays import Array, mean_of_own_group, quietly

BINS = 5
FEWEST_PER_BIN = 3


def by_quantity(dna: Array) -> Array:
    """The order that the other functions expect. Ties keep their places."""
    return np.argsort(dna, axis=-1, kind="stable")


def default_window(samples: int) -> int:
    """The odd width nearest to a quintile's: 41 of 200."""
    return max(2 * (samples // 10) + 1, FEWEST_PER_BIN)


def quantile_bins(samples: int, bins: int = BINS) -> Array:
    """ceil(bins × rank / samples), counted from 0."""
    return (bins * np.arange(1, samples + 1) - 1) // samples


def quantile_variances(values: Array, bins: int = BINS) -> Array:
    """For each sample, the variance of its bin; NaN if the bins are too small."""
    samples = values.shape[-1]
    if samples < FEWEST_PER_BIN * bins:
        return np.full(values.shape, np.nan)
    sizes = np.bincount(quantile_bins(samples, bins))
    parts = np.split(values, sizes.cumsum()[:-1], axis=-1)
    # Measured from its first value, a constant bin has a variance of exactly 0.
    variances = [(part - part[..., :1]).var(axis=-1, ddof=1) for part in parts]
    return np.repeat(np.stack(variances, axis=-1), sizes, axis=-1)


@quietly
def variances_of_others(values: Array, bins: Array, individuals: Array) -> Array:
    """For each sample of one data set, the variance of the other individuals in its bin.

    A high value raises its own bin's variance, so weights that include it bias a skewed mean.
    """
    own = np.unique([bins, individuals], axis=1, return_inverse=True)[1]
    centred = values - mean_of_own_group(values, bins)
    whole = [np.bincount(bins, centred**power)[bins] for power in range(3)]
    n, total, squares = (x - np.bincount(own, centred**k)[own] for k, x in enumerate(whole))
    left = squares - total**2 / n
    rounding = 1e-12 * np.bincount(bins, values**2)[bins]
    return np.where((n > 1) & (left > rounding), left / (n - 1), 0)


def _moving_sums(values: Array, width: int) -> Array:
    running = np.insert(values.cumsum(axis=-1), 0, 0, axis=-1)
    return running[..., width:] - running[..., :-width]


def window_variances(values: Array, width: int | None = None) -> Array:
    """For each sample, the variance of a window centred on it, or moved inward at the ends."""
    samples = values.shape[-1]
    width = width or default_window(samples)
    if samples < max(width, FEWEST_PER_BIN * BINS):
        return np.full(values.shape, np.nan)
    # Summing from the most DNA down keeps the huge PMRs of scant DNA out of the other windows'
    # rounding errors.
    shifted = (values[..., ::-1] - values[..., -1:]).astype(np.longdouble)
    squares = _moving_sums(shifted * shifted, width) - _moving_sums(shifted, width) ** 2 / width
    varies = _moving_sums(np.diff(values) != 0, width - 1) > 0
    variances = np.maximum(squares[..., ::-1].astype(float), 0) * varies / (width - 1)
    return variances[..., np.clip(np.arange(samples) - width // 2, 0, samples - width)]


@quietly
def inverse_variances(variances: Array) -> Array:
    """The weights. A variance of 0 means failed detection, so it gets the smallest weight."""
    largest = variances.max(axis=-1, keepdims=True)
    return 1 / np.where(variances == 0, np.where(largest == 0, 1, largest), variances)
