"""Histograms, which can be summed over blocks of probes."""

import numpy as np

from methvar.stats.arrays import Array


def binned(places: Array, bins: int) -> Array:
    """Samples x bins, from probes x samples of numbers whose whole part is their bin."""
    samples = places.shape[1]
    cells = places.astype(np.intp) + np.arange(samples) * bins
    return np.bincount(cells.ravel(), minlength=samples * bins).reshape(samples, bins)


def at_or_above(counts: Array) -> Array:
    """For each bin of the last axis, its count and those of all later bins."""
    return np.cumsum(counts[..., ::-1], axis=-1, dtype=counts.dtype)[..., ::-1]


def quantile_bins(counts: Array, share: float) -> Array:
    """For each sample, the first bin by which it has `share` of its values."""
    return (counts.cumsum(axis=1) >= share * counts.sum(axis=1, keepdims=True)).argmax(axis=1)
