"""Which coverage file of a folder belongs to each sample."""

import re
from pathlib import Path

from methvar.errors import InputError, listing
from methvar.io.annotation.spellings import key
from methvar.io.matrix_columns import without_point
from methvar.io.sample_files import FILE_HEADINGS, named_files
from methvar.io.sheet import Sheet

_BISMARK = re.compile(r"(?i)\.cov(\.txt|\.tsv)?(\.gz)?$")
_MODKIT = re.compile(r"(?i)\.bed(methyl)?(\.b?gz)?$")


def coverage_names(folder: Path) -> list[str]:
    """Beside Bismark's files, a .bed is something else, such as the targeted regions."""
    names = sorted(file.name for file in folder.iterdir() if not file.name.startswith("."))
    return list(filter(_BISMARK.search, names)) or list(filter(_MODKIT.search, names))


def find_coverage_files(folder: Path, listed: Sheet, samples: list[str]) -> dict[str, Path]:
    """`listed` includes the excluded samples, so that their files go to nobody else."""
    for heading, cells in listed.table.loc[samples].items():
        are_files = (all(map(own.search, cells.fillna(""))) for own in (_BISMARK, _MODKIT))
        if key(str(heading)) in FILE_HEADINGS or any(are_files):
            return named_files(folder, cells, listed.path)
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
        names = sorted(file.name for file in folder.iterdir() if not file.name.startswith("."))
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
