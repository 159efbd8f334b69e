"""Sequenced sites as sortable integers, and the cells that both kinds of file share."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from methvar.errors import InputError
from methvar.io.annotation import cells, genome
from methvar.io.numbers import decimals, whole_numbers
from methvar.io.text import refuse
from methvar.stats.arrays import Array

_SEQUENCE_NAME = r"[A-Za-z0-9_.|:*+=-]{1,100}"
_POSITION_BITS = 42  # as in `genome.on_one_axis`


@dataclass(frozen=True)
class Sample:
    """The usable values of one sample, in the order of `sites`, which is sorted."""

    sites: Array
    fractions: Array
    low_coverage: int = 0
    depth: float = np.nan  # the harmonic mean of the usable values' reads


class Axis:
    """Numbers the sites of a cohort, learning the names of its chromosomes as they appear."""

    def __init__(self, build: str | None) -> None:
        self.build, self.names = build, pd.Index(genome.CHROMOSOMES)

    def sites(self, chrom: pd.Series, pos: pd.Series) -> Array:
        self.names = self.names.append(pd.Index(chrom.unique()).difference(self.names))
        return genome.on_one_axis(chrom, pos, self.names)

    def read(self, names: pd.Series, pos: pd.Series, path: Path) -> Array:
        """The checked sites of a block of a file, whose columns are indexed by line."""
        chrom = cells.chromosomes(names)
        odd = [name for name in names.unique() if not re.fullmatch(_SEQUENCE_NAME, name)]
        wrong = chrom.isna() | names.isin(odd)
        refuse(names, wrong, path, "is not a chromosome. Correct the row.")
        refuse(pos, pos < 1, path, "is not a position. Count positions from 1.")
        if self.build:
            genome.require_within(chrom, pos, self.build, path)
        return self.sites(chrom, pos)

    def table(self, sites: Array) -> pd.DataFrame:
        """chrom and pos, indexed by ids such as chr1:12345."""
        chrom = pd.Series(self.names.take(sites >> _POSITION_BITS))
        pos = sites & (2**_POSITION_BITS - 1)
        digits = pd.Series(pa.array(pos).cast(pa.string()), dtype="str")
        table = pd.DataFrame({"chrom": chrom, "pos": pd.array(pos, dtype="Int64")})
        return table.set_axis(pd.Index(chrom + ":" + digits, name="probe"))

    def order(self, sites: Array, path: Path) -> Array | slice:
        """The index that sorts a file's sites, none of which may repeat."""
        if (sites[1:] > sites[:-1]).all():
            return slice(None)
        order = np.argsort(sites, kind="stable")
        ranked = sites[order]
        if len(repeats := ranked[1:][ranked[1:] == ranked[:-1]]):
            raise InputError(
                f"{path} lists {self.table(repeats[:1]).index[0]} more than once "
                f"({len(repeats):,} repeats in all). Keep one row per site, adding up its reads."
            )
        return order


def covered(rows: pd.DataFrame, min_coverage: int, axis: Axis, path: Path) -> Sample:
    """The sites with at least `min_coverage` reads, from `site`, `fraction` and `reads`."""
    order = axis.order(rows["site"].to_numpy(), path)
    sites, fractions, reads = (rows[n].to_numpy()[order] for n in ("site", "fraction", "reads"))
    usable = (reads >= min_coverage) & ~np.isnan(fractions)
    depth = 1 / np.mean(1 / reads[usable], dtype=float) if usable.any() else np.nan
    return Sample(sites[usable], fractions[usable], int((~usable).sum()), depth)


def whole(column: pd.Series, path: Path, what: str) -> pd.Series:
    numbers = whole_numbers(column, path, what)
    refuse(column, numbers.isna(), path, f"is not {what}. Complete or remove the row.")
    return numbers.astype("int64")


def number_column(column: pd.Series, path: Path) -> Array:
    """From text cells indexed by line number. NaN where missing."""
    return decimals(
        pa.array(column), lambda at: f"{path}, line {column.index[at]}", "float64", percents=True
    )
