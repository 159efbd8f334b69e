"""Clusters of neighbouring probes, and the windows of consecutive probes within them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from methvar.io.probe_places import ProbePlaces
from methvar.stats.arrays import Array, runs

LONGEST_WINDOW = 10
# Sequenced CpGs can run on for megabases, and are cut once in every so many, at the widest gap.
_TILE, _LONG = 25, 50


def _cuts(gaps: Array, starts: Array, sizes: Array) -> Array:
    """Where long runs are divided. `gaps` holds each probe's distance from the one before."""
    tiles = np.where(sizes > _LONG, (sizes - LONGEST_WINDOW) // _TILE, 0)
    tile_starts = np.repeat(starts, tiles) + _TILE * runs(0 * tiles, tiles)
    choices = tile_starts[:, None] + np.arange(LONGEST_WINDOW, _TILE)
    return choices[np.arange(len(choices)), gaps[choices].argmax(axis=1)]


class Windows(NamedTuple):
    """Each is `sizes` consecutive probes of a block, from its `first`."""

    first: Array
    sizes: Array

    def at(self, which: Array | slice) -> "Windows":
        return Windows(self.first[which], self.sizes[which])

    def sums(self, values: Array) -> Array:
        """Of rows x probes without missing values."""
        totals = np.zeros((len(values), values.shape[1] + 1))
        np.cumsum(values, axis=1, out=totals[:, 1:])
        sums = totals.take(self.first + self.sizes, axis=1)
        sums -= totals.take(self.first, axis=1)
        return sums

    def means(self, values: Array) -> Array:
        return self.sums(values) / self.sizes


class Clusters:
    """Runs of at least `fewest` probes with no gap above `max_gap`. `probes` is indexed by store
    row. A probe's place is its number among the clusters' probes, which are in genome order."""

    def __init__(self, probes: pd.DataFrame, max_gap: int, fewest: int = 2) -> None:
        placed = ProbePlaces(probes)
        gaps = np.diff(placed.places, prepend=placed.places[:1] - max_gap - 1)
        starts = np.flatnonzero(gaps > max_gap)
        starts = np.union1d(starts, _cuts(gaps, starts, np.diff(starts, append=len(gaps))))
        sizes = np.diff(starts, append=len(gaps))
        kept, sizes = np.repeat(sizes >= fewest, sizes), sizes[sizes >= fewest]
        self.rows, self._axis = placed.rows[kept], placed.places[kept]
        self.max_gap = max_gap
        self.owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def are_near(self, places: Array, later: Array) -> Array:
        return self._axis[later] - self._axis[places] <= self.max_gap

    def blocks(self, probes: int) -> list[Array]:
        """The places, in blocks of whole clusters with about so many probes."""
        starts = np.unique(np.searchsorted(self.owners, self.owners[::probes]))
        return np.split(np.arange(len(self.rows)), starts)[1:]

    def windows(self, places: Array, fewest: int) -> Windows:
        """All among these places, in order. A gap may have opened where a probe is left out."""
        parted = (np.diff(self.owners[places]) != 0) | ~self.are_near(places[:-1], places[1:])
        ends, every = np.flatnonzero(np.r_[parted, True]), np.arange(len(places))
        longest = np.minimum(ends[np.searchsorted(ends, every)] + 1 - every, LONGEST_WINDOW)
        counts = np.maximum(longest - fewest + 1, 0)
        return Windows(np.repeat(every, counts), runs(np.full(len(places), fewest), counts))
