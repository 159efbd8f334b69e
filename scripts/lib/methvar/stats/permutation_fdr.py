"""False discovery rates from statistics pooled over probes and permutations."""

from threading import Lock

import numpy as np

from methvar.stats.arrays import Array, quietly
from methvar.stats.compiled import compiled_loops
from methvar.stats.histograms import at_or_above

# A bin is a float32's exponent and 10 leading bits: 1,024 bins per doubling.
_DROPPED_BITS = 13
_LOWEST, _HIGHEST = np.float32(2**-12), np.float32(2**15)
# True outliers raise their own probe's mean, so dividing by all of it would hide them too.
_SCALING = 2 / 3


def _bins(values: Array) -> Array:
    bits = np.clip(values.astype(np.float32, copy=False), _LOWEST, _HIGHEST).view(np.int32)
    return (bits - _LOWEST.view(np.int32)) >> _DROPPED_BITS


_BINS = int(_bins(np.array([_HIGHEST]))[0]) + 1


class Fdrs:
    """Each probe's FDR, NaN if it is untested, held as its bin in a quarter of the memory."""

    def __init__(self, bins: Array, by_bin: Array) -> None:
        self._bins, self._by_bin = bins, np.append(by_bin, np.nan)

    def __getitem__(self, rows: Array | slice) -> Array:
        return self._by_bin[self._bins[rows]]


class PooledNull:
    """A histogram of the null, so that memory does not grow with the permutations.

    The two halves of the permutations are kept apart to show how stable a result is. `scaled` has
    each probe's observed statistic on the null's scale, and NaN where it is untested.
    """

    def __init__(self, probes: int, permutations: int) -> None:
        self._halves = slice(0, permutations // 2), slice(permutations // 2, permutations)
        self.counts = np.zeros((2, _BINS), dtype=np.int64)
        self.scaled = np.full(probes, np.nan, np.float32)  # the precision of the bins
        self._lock = Lock()

    @quietly
    def add(
        self, rows: Array, observed: Array, null: Array, sides: tuple[Array, Array] | None = None
    ) -> None:
        """Pool permutations x `rows` of a non-negative statistic, where `observed` is not NaN.

        Each probe is scaled by its mean over all its labellings. Otherwise a few heavy-tailed
        probes would fill the null's tail and hide every other probe. `sides` gives the direction
        of each observed and permuted statistic, and each direction then has its own mean: outliers
        give other statistics in a small group than in a large one.
        """
        real, upper = sides or (np.zeros(len(observed), bool), np.zeros(null.shape, bool))
        if not (tested := ~np.isnan(observed)).all():
            rows, observed, real = rows[tested], observed[tested], real[tested]
            null, upper = null[:, tested], upper[:, tested]
        loops, null = compiled_loops().histograms, np.ascontiguousarray(null, np.float32)
        upper, own = np.ascontiguousarray(upper), np.array([~real, real])
        *totals, above = loops.side_totals(null, upper)
        labellings = own + np.array([len(null) - above, above])
        means = (own * observed + totals) / np.maximum(labellings, 1)
        scales = (np.maximum(means, 1e-30) ** _SCALING).astype(np.float32)
        counts, binning = (
            np.zeros((2, _BINS), np.int32),
            (_LOWEST, _HIGHEST, np.uint32(_DROPPED_BITS)),
        )
        for half, own in zip(self._halves, counts, strict=True):
            loops.count_by_bits(null[half], upper[half], scales, binning, own)
        with self._lock:
            self.counts += counts
        self.scaled[rows] = observed / np.where(real, scales[1], scales[0])

    def state(self) -> tuple[Array, Array, Array]:
        """All that has been added, for another instance to `merge`."""
        rows = np.flatnonzero(~np.isnan(self.scaled))
        return self.counts, rows, self.scaled[rows]

    def merge(self, state: tuple[Array, Array, Array]) -> None:
        counts, rows, scaled = state
        self.counts += counts
        self.scaled[rows] = scaled

    def fdr(self, factor: float = 1, counted: Array | bool = True) -> Array:
        return self.fdrs(factor, counted=counted)[:]

    def fdrs(self, factor: float, half: int | None = None, counted: Array | bool = True) -> Fdrs:
        """Each probe's FDR times `factor`, from all permutations or one half.

        A probe that is not `counted` is taken to show no difference.
        """
        counts = self.counts.sum(axis=0) if half is None else self.counts[half]
        sizes = [part.stop - part.start for part in self._halves]
        permutations = sum(sizes) if half is None else sizes[half]
        bins = np.where(np.isnan(self.scaled), _BINS, _bins(self.scaled * counted)).astype(
            np.uint16
        )
        found = at_or_above(np.bincount(bins, minlength=_BINS)[:_BINS])
        by_bin = factor * (1 + at_or_above(counts)) / (permutations + 1) / np.maximum(found, 1)
        return Fdrs(bins, np.minimum(np.minimum.accumulate(by_bin), 1))

    def null_share(self) -> float:
        """The share of probes with no difference, from those below the null's median."""
        null = np.cumsum(self.counts.sum(axis=0))
        middle = np.searchsorted(null, null[-1] / 2)
        bins = _bins(self.scaled[~np.isnan(self.scaled)])
        return min(1, (1 + (bins <= middle).sum()) / (len(bins) * null[middle] / null[-1]))
