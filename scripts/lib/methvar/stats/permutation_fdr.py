"""False discovery rates from statistics pooled over probes and shuffles."""

from threading import Lock

import numpy as np

from methvar.stats.arrays import Array, quietly
from methvar.stats.compiled import compiled_loops

# A bin is a float32's exponent and 10 leading bits: 1,024 bins per doubling.
_DROPPED_BITS = 13
_LOWEST, _HIGHEST = np.float32(2**-12), np.float32(2**15)


def _bins(values: Array) -> Array:
    bits = np.clip(values.astype(np.float32, copy=False), _LOWEST, _HIGHEST).view(np.int32)
    return (bits - _LOWEST.view(np.int32)) >> _DROPPED_BITS


_BINS = int(_bins(np.array([_HIGHEST]))[0]) + 1


def _at_or_above(counts: Array) -> Array:
    return np.cumsum(counts[::-1])[::-1]


class PooledNull:
    """A histogram of the null, so that memory does not grow with probes or shuffles.

    The two halves of the shuffles are kept apart to show how stable a result is.
    """

    def __init__(self, shuffles: int) -> None:
        self._halves = shuffles // 2, shuffles - shuffles // 2
        self.counts = np.zeros((2, _BINS), dtype=np.int64)
        self._lock = Lock()

    @quietly
    def add(self, observed: Array, null: Array) -> Array:
        """Pool shuffles x probes of a non-negative statistic; return `observed` on that scale.

        Each probe is divided by its mean over all its labellings. Otherwise a few heavy-tailed
        probes would fill the null's tail and hide every other probe.
        """
        loops, null = compiled_loops(), np.ascontiguousarray(null, np.float32)
        mean = np.maximum((loops.column_totals(null) + observed) / (len(null) + 1), 1e-30)
        binning = mean.astype(np.float32), _LOWEST, _HIGHEST, _DROPPED_BITS
        with self._lock:
            for half, counts in zip(np.split(null, self._halves[:1]), self.counts, strict=True):
                loops.count_by_bits(half, *binning, counts)
        return observed / mean

    def fdr(self, scaled: Array, half: int | None = None) -> Array:
        """For the values that `add` returned, NaN where untested."""
        counts = self.counts.sum(axis=0) if half is None else self.counts[half]
        shuffles = sum(self._halves) if half is None else self._halves[half]
        tested = ~np.isnan(scaled)
        bins = _bins(scaled[tested])
        found = _at_or_above(np.bincount(bins, minlength=_BINS))
        by_bin = (1 + _at_or_above(counts)) / (shuffles + 1) / np.maximum(found, 1)
        fdr = np.full(len(scaled), np.nan)
        fdr[tested] = np.minimum(np.minimum.accumulate(by_bin), 1)[bins]
        return fdr
