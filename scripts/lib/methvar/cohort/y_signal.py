"""How bright chromosome Y is beside X. Beta values lose this, so it is taken while measuring."""

import numpy as np
import pandas as pd

from methvar.io.annotation.align import cpg_ids, places
from methvar.io.annotation.model import Annotation
from methvar.stats.arrays import Array
from methvar.stats.histograms import binned, quantile_bins

# The 27K array has 8, and most of them are as bright in females.
FEWEST_Y_PROBES = 20
_BINS_PER_DOUBLING = 64
_BINS = 18 * _BINS_PER_DOUBLING


class YSignal:
    """Keeps histograms, whose medians depend on neither the probes' order nor the batches."""

    def __init__(self, annotation: Annotation | None, samples: int) -> None:
        probes = annotation.probes if annotation else pd.DataFrame()
        chromosomes = probes.get("chrom", pd.Series([], dtype="str"))
        self._ids = [cpg_ids(chromosomes.index[chromosomes.isin([x])]) for x in ("chrX", "chrY")]
        self._counts = np.zeros((2, samples, _BINS), dtype=np.int64)

    def rows(self, probes: pd.Index) -> list[Array]:
        """Those on X, and those on Y."""
        return [np.flatnonzero(places(cpg_ids(probes), ids) >= 0) for ids in self._ids]

    def add(self, totals: Array, rows: list[Array], samples: slice = slice(None)) -> None:
        """`totals` is M + U, probes x samples. A gap is dark: files may blank the undetected."""
        for counts, at in zip(self._counts, rows, strict=True):
            bins = np.log2(np.fmax(totals[at], 1)) * _BINS_PER_DOUBLING
            counts[samples] += binned(np.minimum(bins, _BINS - 1), _BINS)

    @property
    def ratios(self) -> Array:
        """Each sample's median on Y over its median on X."""
        x, y = (quantile_bins(counts, 0.5) for counts in self._counts)
        known = (self._counts.sum(axis=2) >= FEWEST_Y_PROBES).all(axis=0) & (x > 0)
        return np.where(known, 2 ** ((y - x) / _BINS_PER_DOUBLING), np.nan).round(4)
