"""Regions with their probes. Coordinates are one-based and include both ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from methvar.io.probe_places import ProbePlaces
from methvar.stats.arrays import Array

_GENES_NAMED = 5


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

    def _commonest(self, probes: pd.DataFrame, column: str, most: int) -> pd.Series:
        """A cell may list several values, as may the result."""
        if column not in probes or not len(self.rows):
            return pd.Series(index=self.table.index, dtype="str")
        cells = probes[column].iloc[self.rows].astype("str").set_axis(self.owners)
        values = cells.dropna().str.split(";").explode()
        pairs = pd.DataFrame({"region": values.index, "value": values.to_numpy()}).value_counts()
        ranked = pairs.reset_index().sort_values(["count", "value"], ascending=[False, True])
        named = ranked.groupby("region").head(most).groupby("region")["value"].agg(";".join)
        return named.reindex(self.table.index).astype("str")

    def genes(self, probes: pd.DataFrame) -> pd.Series:
        """The annotated genes of each region's probes, the commonest first."""
        return self._commonest(probes, "gene", _GENES_NAMED)

    def island_relation(self, probes: pd.DataFrame) -> pd.Series:
        """That of most of each region's probes."""
        return self._commonest(probes, "island", 1)


class ProbeMap(ProbePlaces):
    def regions(self, intervals: pd.DataFrame) -> Regions:
        sizes, rows = self.inside(intervals)
        return Regions(intervals.assign(n_probes=sizes).reset_index(drop=True), rows)
