"""The worksheets of an xlsx file, as rows of text."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from methvar.errors import InputError

_MAX_XML = 2**26


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


@contextmanager
def worksheets(path: Path) -> Iterator[list[Any]]:
    """Those that a user sees come first."""
    from openpyxl import load_workbook  # slow to import

    try:
        with path.open("rb") as stream:
            with warnings.catch_warnings(action="ignore"):
                found = load_workbook(stream, read_only=True, data_only=True).worksheets
            yield sorted(found, key=lambda worksheet: worksheet.sheet_state != "visible")
    except Exception as error:  # openpyxl lets zip, XML and key errors through
        raise InputError(f"{path} cannot be read as xlsx: {error}. Save it again.") from error


def rows(worksheet: Any) -> Iterator[list[str]]:
    worksheet.reset_dimensions()  # some programs record them wrongly
    cells = worksheet.iter_rows(values_only=True)
    while True:
        with warnings.catch_warnings(action="ignore"):  # of formats and drop-down lists
            row = next(cells, None)
        if row is None:
            return
        yield [_cell_text(value) for value in row]


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else " ".join(str(value).split())


def fill_merged(worksheet: Any, table: list[list[str]], header_line: int) -> None:
    """A label merged down several rows belongs to each, but is stored only in the first."""
    from openpyxl.utils import range_boundaries

    with worksheet._get_source() as source:  # openpyxl's streaming mode drops merged ranges
        ranges = re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', source.read(_MAX_XML))
    for cells in ranges:
        column, top, _, bottom = range_boundaries(cells.decode())
        if header_line < top <= len(table) and column <= len(table[top - 1]):
            for row in filter(any, table[top:bottom]):
                row += [""] * (column - len(row))
                row[column - 1] = table[top - 1][column - 1]
