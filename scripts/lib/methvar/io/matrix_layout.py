"""Where a matrix file keeps its header, its probe ids and each sample of the sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.sheet import Sheet


@dataclass(frozen=True)
class MatrixLayout:
    path: Path
    separator: str
    decimal: str
    header_line: int
    header: list[str]  # one name per field of a data row
    probe_column: int
    sample_columns: list[int]  # in the sheet's order

    @property
    def left_out(self) -> list[str]:
        used = {self.probe_column, *self.sample_columns}
        return [name for at, name in enumerate(self.header) if name and at not in used]


def read_layout(path: Path, sheet: Sheet) -> MatrixLayout:
    """Reads only the file's start, so it is quick enough to run before any job."""
    lines = next(text.text_blocks(path), "").split("\n", text.HEAD_LINES)[: text.HEAD_LINES]
    separator = text.find_separator(lines)
    rows = [text.split_rows([line], separator, path)[0] for line in lines]
    ids = {sample.casefold() for sample in sheet.table.index}
    matches = [len(ids.intersection(cell.casefold() for cell in row)) for row in rows]
    start = matches.index(max(matches)) if max(matches) > 1 else text.find_header(rows)
    below = [] if start is None else rows[start + 1 :]
    below = [row for row in below if not text.is_blank_or_comment(row)]
    if start is None or not below:
        raise InputError(
            f"{path} holds no table. A matrix has a header row of sample ids, then a row per "
            "probe with its id first."
        )
    header = ["", *rows[start]] if text.lacks_corner(rows[start], below) else rows[start]
    probe_column = _probe_column(header, below, ids)
    columns = _sample_columns(header, probe_column, below, sheet, path)
    cells = (row[at] for row in below for at in columns if at < len(row))
    decimal = "," if any("," in cell for cell in cells) else "."
    return MatrixLayout(path, separator, decimal, start + 1, header, probe_column, columns)


def _probe_column(header: text.Row, rows: list[text.Row], ids: set[str]) -> int:
    """The first column that is no sample and holds more than numbers; else the very first."""
    for at, name in enumerate(header):
        cells = (row[at] for row in rows if at < len(row) and not text.is_missing(row[at]))
        if name.casefold() not in ids and any(text.as_number(cell) is None for cell in cells):
            return at
    return 0


def _sample_columns(
    header: text.Row, probe_column: int, rows: list[text.Row], sheet: Sheet, path: Path
) -> list[int]:
    samples = list(sheet.table.index)
    spellings = Counter(sample.casefold() for sample in samples)
    places = defaultdict(list)
    for at, name in enumerate(header):
        if at != probe_column:
            places[name.casefold()].append(at)
    found = {}
    for sample in samples:
        near = places[sample.casefold()]
        exact = [at for at in near if header[at] == sample]
        found[sample] = exact if exact or spellings[sample.casefold()] > 1 else near
    if repeated := [sample for sample in samples if len(found[sample]) > 1]:
        raise InputError(f"{path} repeats the columns {listing(repeated)}. Keep one of each.")
    if absent := [sample for sample in samples if not found[sample]]:
        names = [name for at, name in enumerate(header) if at != probe_column]
        raise InputError(
            f"{len(absent):,} of the {len(samples):,} samples in {sheet.path} have no column in "
            f"{path}: {listing(absent)}. {_why_absent(absent, names, rows, sheet)}"
        )
    return [found[sample][0] for sample in samples]


def _as_r_name(sample: str) -> str:
    name = re.sub(r"[^\w.]", ".", sample)
    return name if re.match(r"[^\W\d_]|\.(?!\d)", sample) else f"X{name}"


def _why_absent(absent: list[str], names: Iterable[str], rows: list[text.Row], sheet: Sheet) -> str:
    unused = dict.fromkeys(name for name in names if name and name not in sheet.table.index)
    if renamed := [sample for sample in absent if _as_r_name(sample) in unused]:
        return (
            f"R has renamed the columns, '{renamed[0]}' to '{_as_r_name(renamed[0])}': it puts X "
            "before a digit and turns other signs into dots. Read the matrix in R with "
            "check.names = FALSE and save it again, or use the renamed ids in the sheet."
        )
    if sum(row[0] in sheet.table.index for row in rows) > 1:
        return "The matrix has samples in rows. Transpose it, so that each row is a probe."
    for column, cells in sheet.table.items():
        if 2 * cells.isin(unused).sum() > len(cells):
            return f"The sheet's column '{column}' fits the matrix: set `sample_id: {column}`."
    others = f" Columns that the sheet does not list: {listing(unused)}." if unused else ""
    return f"Ids are compared as text. Correct them, or remove these rows from the sheet.{others}"
