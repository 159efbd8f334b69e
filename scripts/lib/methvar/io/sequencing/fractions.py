"""One table of methylated fractions, with columns for chromosome and position."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.annotation import spellings
from methvar.io.annotation.table import AnnotationTable, open_table
from methvar.io.disk_matrix import DiskMatrix
from methvar.io.matrix.headings import match_samples
from methvar.io.sequencing.sites import Axis, Sample, number_column, whole
from methvar.io.text import key, refuse


def open_fractions(path: Path, samples: list[str]) -> tuple[AnnotationTable, dict[str, int]]:
    """The columns of chrom, pos, any end, and each sample by its number. Reads only the start."""
    table = open_table(path)
    found = table.find("chrom", "pos", "start", "end")
    if "chrom" not in found or not found.keys() & {"pos", "start"}:
        raise InputError(
            f"{path} has no columns headed `chrom` and `pos` (counted from 1), as a matrix of "
            "fractions needs. For coverage files, give their folder as `bismark`."
        )
    if "pos" in found:
        found.pop("end", None)
    columns = {"pos": found.pop("start")} | found if "start" in found else found
    names = {at: name for at, name in enumerate(table.header) if at not in columns.values()}
    places = match_samples(names, samples, {}, path)
    if absent := [sample for sample in samples if sample not in places]:
        others = (name for name in names.values() if key(name) not in spellings.KNOWN)
        raise InputError(
            f"{path} has no column for {listing(absent)}; it has {listing(others)}. Correct the "
            "ids, or remove these rows from the sheet."
        )
    return table, columns | {str(at): places[sample] for at, sample in enumerate(samples)}


def read_fractions(path: Path, samples: list[str], axis: Axis, scratch: Path) -> Iterator[Sample]:
    """Blocks of rows wait in `scratch`, so that memory holds one sample at a time."""
    table, columns = open_fractions(path, samples)
    pieces: list[DiskMatrix] = []

    def convert(block: pd.DataFrame) -> pd.DataFrame:
        pos = whole(block["pos"], path, "a position")
        if "end" in block:
            complaint = "differs from its start. Head the column that counts from 1 `pos`."
            refuse(block["end"], whole(block["end"], path, "an end") != pos, path, complaint)
        if len(block):
            values = (_fractions(block[str(at)], name, path) for at, name in enumerate(samples))
            file = scratch / f"rows_{len(pieces)}.npy"
            pieces.append(DiskMatrix.from_blocks(file, values, len(block)))
        return pd.DataFrame({"site": axis.read(block["chrom"], pos, path)})

    sites = table.read(columns, convert)["site"].to_numpy()
    order = axis.order(sites, path)
    sites = sites[order]
    for at in range(len(samples)):
        fractions = np.concatenate([piece.read(slice(at, at + 1))[0] for piece in pieces])[order]
        usable = ~np.isnan(fractions)
        yield Sample(sites[usable], fractions[usable])


def _fractions(column: pd.Series, sample: str, path: Path) -> np.ndarray:
    values = number_column(column, path)
    complaint = f"(sample '{sample}') is not a fraction from 0 to 1. Divide percentages by 100."
    refuse(column, pd.Series((values < 0) | (values > 1)), path, complaint)
    return values[None]
