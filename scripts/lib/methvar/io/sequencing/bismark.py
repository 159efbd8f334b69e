"""Bismark's coverage files: chromosome, start, end, percent, methylated and unmethylated reads."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from methvar.errors import InputError
from methvar.io import text
from methvar.io.matrix.head import read_head
from methvar.io.numbers import as_number
from methvar.io.reader import Table
from methvar.io.sequencing.bedmethyl import BedMethyl, is_bedmethyl, open_bedmethyl
from methvar.io.sequencing.sites import Axis, Sample, covered, number_column, whole
from methvar.io.text import refuse

_COLUMNS = ("chrom", "start", "end", "percent", "methylated", "unmethylated")
_LAYOUT = (
    "A coverage file has six columns: chromosome, start, end, percent, methylated reads and "
    "unmethylated reads."
)
_ROUNDING = 0.01


@dataclass(frozen=True)
class CoverageFile:
    table: Table
    span: int  # end minus start, the same in every row
    merged: bool  # a row is a CpG's two strands, not one cytosine

    @property
    def form(self) -> str:
        return f"Bismark's counts with the strands {'merged' if self.merged else 'apart'}"


def open_coverage(path: Path) -> CoverageFile | BedMethyl:
    """Reads only the file's start, whose columns tell Bismark's from modkit's."""
    head = read_head(path)
    for line, row in enumerate(head.sample, 1):
        numbers = [as_number(cell) for cell in row[1:]]
        if sum(number is not None for number in numbers) > 1 and not row[0].startswith("#"):
            if is_bedmethyl(row):
                return open_bedmethyl(path, head.sample[line - 1 :], line, head.separator)
            _require_six_columns(row, f"{path}, line {line}")
            start, end = (whole(pd.Series([cell], [line]), path, "a position") for cell in row[1:3])
            table = Table(path, head.separator, [""] * len(row), line, [row])
            return _with_coordinates(table, int((end - start).iloc[0]))
    raise InputError(
        f"{path} holds no sites. {_LAYOUT} Make the file again, or list its sample under `exclude`."
    )


def _require_six_columns(row: text.Row, place: str) -> None:
    width = max(at for at, cell in enumerate(row, 1) if cell)
    if width != len(_COLUMNS):
        likely = {4: ", as in a bedGraph, which has no read counts", 7: ", as in a cytosine report"}
        raise InputError(
            f"{place}: {width} columns{likely.get(width, '')}. {_LAYOUT} Give the .cov file that "
            "bismark2bedGraph writes."
        )


def _with_coordinates(table: Table, span: int) -> CoverageFile:
    """Zero-based files and merged CpGs look alike, so only Bismark's file names tell them apart."""
    name = table.path.name.lower()
    merged, from_zero = "merged_cpg" in name, ".zero.cov" in name
    if span != 0 and (span != 1 or merged == from_zero):
        raise InputError(
            f"{table.path}, line {table.first_line}: the end is {span:,} past the start, where a "
            "1-based coverage file has them equal. If the file is zero-based, end its name in "
            ".zero.cov; if it is 1-based with merged strands, in .merged_CpG_evidence.cov "
            "(before any .gz). Wider intervals are not read."
        )
    return CoverageFile(table, span, merged and span == 1)


def check_coverage_files(paths: list[Path]) -> None:
    forms = {open_coverage(path).form: path for path in paths}
    if len(forms) > 1:
        each = ", and ".join(f"{path} has {form}" for form, path in forms.items())
        raise InputError(f"{each}, so their values differ. Give every file in one form.")


def read_coverage(path: Path, min_coverage: int, axis: Axis) -> Sample:
    file = open_coverage(path)
    if isinstance(file, BedMethyl):
        return file.read(min_coverage, axis)

    def convert(block: pd.DataFrame) -> pd.DataFrame:
        start, end = (whole(block[name], path, "a position") for name in ("start", "end"))
        complaint = f"is not {file.span} past its start, as the first row's end is. Correct it."
        refuse(block["end"], end - start != file.span, path, complaint)
        sites = axis.read(block["chrom"], start if file.merged else end, path)
        fractions, reads = _fractions(block, path)
        return pd.DataFrame({"site": sites, "fraction": fractions, "reads": reads})

    rows = file.table.read({name: at for at, name in enumerate(_COLUMNS)}, convert)
    return covered(rows, min_coverage, axis, path)


def _fractions(block: pd.DataFrame, path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Methylated fractions and read counts. The stated percent only checks the column order."""
    high, low = (whole(block[name], path, "a count of reads") for name in _COLUMNS[4:])
    fractions, stated = high / (high + low), number_column(block["percent"], path)
    gap = np.minimum(abs(fractions - stated / 100), abs(fractions - stated))
    complaint = (
        f"is not the share of methylated reads in its row. {_LAYOUT} Put them in that order."
    )
    refuse(block["percent"], gap > _ROUNDING, path, complaint)
    return fractions.to_numpy(np.float32), (high + low).to_numpy(np.float32)
