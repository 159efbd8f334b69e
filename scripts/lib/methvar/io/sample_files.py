"""Each sample's file in a folder: tables of values, as from the GDC, or coverage files."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.matrix.headings import match_samples
from methvar.io.numbers import without_point
from methvar.io.sheet import Sheet
from methvar.io.text import key

_FILE_HEADINGS = ("file", "filename", "coveragefile")
_ENDING = re.compile(r"(?i)(\.methylation_array\.sesame\.level3betas)?\.(txt|tsv|csv)(\.gz)?$")
_NOT_VALUES = re.compile(r"(?i)manifest\.|annotations\.|gdc_(sample_sheet|manifest)")
_HIDDEN_OR_ABOUT = re.compile(r"(?i)[.~]|read_?me|samples\.|sample_?sheet")
_BISMARK = re.compile(r"(?i)\.cov(\.txt|\.tsv)?(\.gz)?$")
_MODKIT = re.compile(r"(?i)\.bed(methyl)?(\.b?gz)?$")


def sample_name(file: Path) -> str:
    return _ENDING.sub("", file.name)


def is_gdc_record(file: Path) -> bool:
    return _NOT_VALUES.match(file.name) is not None


def value_files(folder: Path) -> list[Path]:
    """At any depth, without a sample sheet and what the GDC sends along."""
    tables = (file for file in sorted(folder.rglob("*")) if _ENDING.search(file.name))
    return [f for f in tables if not (_HIDDEN_OR_ABOUT.match(f.name) or is_gdc_record(f))]


def _named_files(
    folder: Path, cells: pd.Series, sheet: str, elsewhere: Mapping[str, Path] | None = None
) -> dict[str, Path]:
    """The files that a sheet's column names. `elsewhere` has those that lie in subfolders."""
    files = {str(sample): folder / cell for sample, cell in cells.fillna("").items()}
    files |= {
        sample: file for sample, file in (elsewhere or {}).items() if not files[sample].is_file()
    }
    place = f"column '{cells.name}' of {sheet}"
    if absent := [sample for sample, file in files.items() if not file.is_file()]:
        raise InputError(
            f"{place} names no file in {folder} for {listing(absent)} (it has "
            f"{listing(cells[absent].dropna())}). Write each file's whole name."
        )
    if (repeated := pd.Series(files).duplicated()).any():
        raise InputError(
            f"{place} repeats {listing(cells[repeated])}. Give each sample its own file."
        )
    return files


def find_value_files(folder: Path, sheet: Sheet) -> dict[str, Path]:
    """By the sheet's `File Name` or `File ID`, or else by the sample's id."""
    files, by_name = value_files(folder), defaultdict(list)
    for file in files:
        for name in {file.name, file.parent.name}:
            by_name[name].append(file)
    if heading := sheet.headed(*_FILE_HEADINGS, "fileid"):
        cells = sheet.cells(heading)
        nested = {str(s): by_name[name][0] for s, name in cells.items() if len(by_name[name]) == 1}
        return _named_files(folder, cells, sheet.path, nested)
    samples = list(sheet.table.index)
    places = match_samples(dict(enumerate(map(sample_name, files))), samples, {}, folder)
    found = {sample: by_name[sample][0] for sample in samples if len(by_name[sample]) == 1}
    found |= {sample: files[at] for sample, at in places.items()}
    if absent := [sample for sample in samples if sample not in found]:
        raise InputError(
            f"{folder} has no file for {listing(absent)}; it holds "
            f"{listing(file.name for file in files)}. Name the files like '{absent[0]}.txt', or "
            "name each sample's file in a sheet column `File Name`, as the GDC's sample sheet does."
        )
    return {sample: found[sample] for sample in samples}


def coverage_names(folder: Path) -> list[str]:
    """Beside Bismark's files, a .bed is something else, such as the targeted regions."""
    names = sorted(file.name for file in folder.glob("[!.]*"))
    return list(filter(_BISMARK.search, names)) or list(filter(_MODKIT.search, names))


def find_coverage_files(folder: Path, listed: Sheet, samples: list[str]) -> dict[str, Path]:
    """`listed` includes the excluded samples, so that their files go to nobody else."""
    for heading, cells in listed.table.loc[samples].items():
        are_files = (all(map(own.search, cells.fillna(""))) for own in (_BISMARK, _MODKIT))
        if key(str(heading)) in _FILE_HEADINGS or any(are_files):
            return _named_files(folder, cells, listed.path)
    return _by_name(folder, list(listed.table.index), samples)


def _by_name(folder: Path, listed: list[str], samples: list[str]) -> dict[str, Path]:
    found: dict[str, list[str]] = {sample: [] for sample in listed}
    ids = {without_point(sample): sample for sample in listed} | {own: own for own in listed}
    for name in coverage_names(folder):
        starts = [name[: mark.start()] for mark in re.finditer(r"[._-]", name)]
        if owners := [ids[start] for start in starts if start in ids]:
            found[owners[-1]].append(name)
    remedy = "or name each sample's file in a sheet column `file`."
    if absent := [sample for sample in samples if not found[sample]]:
        names = sorted(file.name for file in folder.glob("[!.]*"))
        graphs = any("bedgraph" in name.lower() for name in names)
        raise InputError(
            f"{folder} has no coverage file for {listing(absent)}; it holds {listing(names)}. "
            + "A bedGraph has no read counts. " * graphs
            + f"Name the files like '{absent[0]}.bismark.cov.gz' or '{absent[0]}.bed.gz', {remedy}"
        )
    for sample in samples:
        if len(found[sample]) > 1:
            raise InputError(
                f"{folder} has several files for '{sample}': {listing(found[sample])}. "
                f"Keep one, {remedy}"
            )
    return {sample: folder / found[sample][0] for sample in samples}
