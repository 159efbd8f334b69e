"""Which probes lie in which interval. Coordinates are one-based and include both ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from methvar.io.annotation.genome import on_one_axis
from methvar.stats.arrays import Array, runs


@dataclass(frozen=True)
class Regions:
    """`rows` lists each region's store rows in turn, by position. A probe may be in several."""

    table: pd.DataFrame  # has n_probes
    rows: Array

    @property
    def sizes(self) -> Array:
        return self.table["n_probes"].to_numpy()

    @property
    def owners(self) -> Array:
        """The region of each entry of `rows`."""
        return np.repeat(np.arange(len(self.table)), self.sizes)

    @cached_property
    def _edges(self) -> Array:
        return np.r_[0, np.cumsum(self.sizes)]

    def where(self, keep: Array) -> "Regions":
        return Regions(self.table[keep].reset_index(drop=True), self.rows[keep[self.owners]])

    def spans(self, probes: int) -> list[slice]:
        """Of whole regions, about so many probes at a time."""
        starts = np.unique(self._edges[1:] // probes, return_index=True)[1].tolist()
        return list(map(slice, starts, [*starts[1:], len(self.table)]))

    def part(self, span: slice) -> "Regions":
        rows = self.rows[self._edges[span.start] : self._edges[span.stop]]
        return Regions(self.table.iloc[span].reset_index(drop=True), rows)

    def pieces(self, probes: int) -> Iterator["Regions"]:
        return map(self.part, self.spans(probes))


class ProbeMap:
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

    def regions(self, intervals: pd.DataFrame) -> Regions:
        first, stop = self._bounds(intervals)
        table = intervals.assign(n_probes=stop - first).reset_index(drop=True)
        return Regions(table, self.rows[runs(first, stop - first)])
