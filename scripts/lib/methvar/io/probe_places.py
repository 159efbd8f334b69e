"""Which probes lie in which interval. Coordinates are one-based and include both ends."""

import numpy as np
import pandas as pd

from methvar.io.annotation.genome import on_one_axis
from methvar.stats.arrays import Array, runs


class ProbePlaces:
    """The probes that have a position, in genome order. `probes` is indexed by store row."""

    def __init__(self, probes: pd.DataFrame) -> None:
        placed = probes.dropna(subset=["chrom", "pos"])
        self._chromosomes = pd.Index(placed["chrom"].unique())
        places = on_one_axis(placed["chrom"], placed["pos"], self._chromosomes)
        order = np.argsort(places, kind="stable")
        self.places, self.rows = places[order], placed.index.to_numpy()[order]

    def _bounds(self, intervals: pd.DataFrame, shift: int = 0) -> tuple[Array, Array]:
        starts, ends = (
            on_one_axis(intervals["chrom"], intervals[side], self._chromosomes) + shift
            for side in ("start", "end")
        )
        return np.searchsorted(self.places, starts), np.searchsorted(self.places, ends, "right")

    def counts(self, intervals: pd.DataFrame, shift: int = 0) -> Array:
        """How many probes each interval holds once it is moved by `shift` bases."""
        first, stop = self._bounds(intervals, shift)
        return stop - first

    def inside(self, intervals: pd.DataFrame) -> tuple[Array, Array]:
        """How many probes each interval holds, and their rows: interval by interval."""
        first, stop = self._bounds(intervals)
        return stop - first, self.rows[runs(first, stop - first)]
