"""Which coverage file of a folder belongs to each sample."""

import re
from pathlib import Path

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.annotation.spellings import key
from methvar.io.sheet import Sheet

_ENDING = re.compile(r"(?i)(\.bismark)?(\.zero)?\.cov(\.txt|\.tsv)?(\.gz)?$")
_FILE_HEADINGS = ("file", "filename", "coveragefile")


def find_coverage_files(folder: Path, listed: Sheet, samples: list[str]) -> dict[str, Path]:
    """`listed` includes the excluded samples, so that their files go to nobody else."""
    for heading, cells in listed.table.loc[samples].items():
        if key(str(heading)) in _FILE_HEADINGS or all(map(_ENDING.search, cells.fillna(""))):
            return _by_column(folder, cells, listed.path)
    return _by_name(folder, list(listed.table.index), samples)


def _by_column(folder: Path, cells: pd.Series, sheet: str) -> dict[str, Path]:
    files = {str(sample): folder / cell for sample, cell in cells.fillna("").items()}
    place = f"column '{cells.name}' of {sheet}"
    if absent := [sample for sample, file in files.items() if not file.is_file()]:
        raise InputError(
            f"{place} names no file in {folder} for {listing(absent)} (it has "
            f"{listing(cells[absent].dropna())}). Write each file's whole name."
        )
    if cells.duplicated().any():
        raise InputError(
            f"{place} repeats {listing(cells[cells.duplicated()])}. Give each sample its own file."
        )
    return files


def _by_name(folder: Path, listed: list[str], samples: list[str]) -> dict[str, Path]:
    names = sorted(file.name for file in folder.iterdir() if not file.name.startswith("."))
    found: dict[str, list[str]] = {sample: [] for sample in listed}
    for name in filter(_ENDING.search, names):
        starts = [name[: mark.start()] for mark in re.finditer(r"[._-]", name)]
        if owners := [start for start in starts if start in found]:
            found[owners[-1]].append(name)
    remedy = "or name each sample's file in a sheet column `file`."
    if absent := [sample for sample in samples if not found[sample]]:
        graphs = any("bedgraph" in name.lower() for name in names)
        raise InputError(
            f"{folder} has no coverage file for {listing(absent)}; it holds {listing(names)}. "
            + "A bedGraph has no read counts. " * graphs
            + f"Name the files like '{absent[0]}.bismark.cov.gz', {remedy}"
        )
    for sample in samples:
        if len(found[sample]) > 1:
            raise InputError(
                f"{folder} has several files for '{sample}': {listing(found[sample])}. "
                f"Keep one, {remedy}"
            )
    return {sample: folder / found[sample][0] for sample in samples}
