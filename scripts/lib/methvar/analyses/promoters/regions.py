"""Which probes lie in which promoter."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from methvar.errors import InputError
from methvar.io.store import Store
from methvar.stats.arrays import Array, runs

_CHROMOSOME_SPAN = 2**32


@dataclass(frozen=True)
class Promoters:
    """`rows` lists each promoter's store rows in turn, by position. A probe may be in several."""

    table: pd.DataFrame  # gene, chrom, start, end, strand, tss, n_probes
    rows: Array

    @property
    def sizes(self) -> Array:
        return self.table["n_probes"].to_numpy()

    @property
    def owners(self) -> Array:
        """The promoter of each entry of `rows`."""
        return np.repeat(np.arange(len(self.table)), self.sizes)

    def where(self, keep: Array) -> "Promoters":
        return Promoters(self.table[keep].reset_index(drop=True), self.rows[keep[self.owners]])

    def pieces(self, probes: int) -> Iterator["Promoters"]:
        """Whole promoters, about so many probes at a time."""
        piece = np.cumsum(self.sizes) // probes
        return (self.where(piece == number) for number in np.unique(piece))


def promoter_regions(store: Store, upstream: int, downstream: int) -> Promoters:
    """Every start site outside chromosome Y, those with no probe included."""
    probes, sites = store.annotation, store.tss.query("chrom != 'chrY'").reset_index(drop=True)
    if "pos" not in probes or sites.empty:
        raise InputError(
            f"cohort '{store.folder.name}' has no probe positions or no start sites. Give "
            "`annotation: {probes: ..., tss: ...}`, or a `platform`."
        )
    forward = sites["strand"] == "+"
    table = sites[["gene", "chrom"]].assign(
        start=np.maximum(sites["pos"] - np.where(forward, upstream, downstream), 1),
        end=sites["pos"] + np.where(forward, downstream, upstream),
        strand=sites["strand"],
        tss=sites["pos"],
    )
    chromosomes = pd.Index(sites["chrom"].unique())

    def keys(chrom: pd.Series, pos: pd.Series) -> Array:
        return chromosomes.get_indexer(chrom) * _CHROMOSOME_SPAN + pos.to_numpy(np.int64)

    placed = probes.dropna(subset=["chrom", "pos"])
    positions = keys(placed["chrom"], placed["pos"])
    order = np.argsort(positions, kind="stable")
    first = np.searchsorted(positions[order], keys(table["chrom"], table["start"]))
    sizes = np.searchsorted(positions[order], keys(table["chrom"], table["end"]), "right") - first
    return Promoters(
        table.assign(n_probes=sizes), placed.index.to_numpy()[order][runs(first, sizes)]
    )
