"""The worksheets of an xlsx or xls file, as rows of text."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from methvar.io.formats import opening

_MAX_BYTES, _MAX_XML = 2**31, 2**26
_FORMULA = re.compile(
    rb'<c ([^>]*?)r="([A-Z]+(\d+))"([^>]*)>\s*<f\b(?:[^>]*/>|[^<]*</f>)\s*(?:<v\b[^>]*>([^<]*))?'
)


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else " ".join(str(value).split())


class _Xlsx:
    def __init__(self, sheet: Any) -> None:
        self._sheet, self.title, self.hidden = sheet, sheet.title, sheet.sheet_state != "visible"

    def rows(self) -> Iterator[list[str]]:
        self._sheet.reset_dimensions()  # some programs record them wrongly
        cells = self._sheet.iter_rows(values_only=True)
        while True:
            with warnings.catch_warnings(action="ignore"):  # of formats and drop-down lists
                row = next(cells, None)
            if row is None:
                return
            yield [_cell_text(value) for value in row]

    def merged(self) -> list[tuple[int, int, int]]:
        """The first column, top row and bottom row of each range, counted from 1."""
        from openpyxl.utils import range_boundaries

        with self._sheet._get_source() as source:  # openpyxl's streaming mode drops merged ranges
            ranges = re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', source.read(_MAX_XML))
        bounds = (range_boundaries(cells.decode()) for cells in ranges)
        return [(column, top, bottom) for column, top, _, bottom in bounds]

    def unsaved(self) -> dict[int, str]:
        """By row, a formula that no spreadsheet has worked out. openpyxl takes these for empty."""
        # XlsxWriter saves 0 for every formula, and asks for all to be worked out on opening.
        settings = self._sheet.parent._archive.read("xl/workbook.xml")
        stand_in = b"0" if re.search(rb'fullCalcOnLoad="(1|true)"', settings) else None
        found: dict[int, str] = {}
        with self._sheet._get_source() as source:
            rest, size = b"", 0
            while piece := source.read(_MAX_XML // 16):
                opening.require_modest(size := size + len(piece), _MAX_BYTES // 100)
                rows, _, rest = (rest + piece).rpartition(b"</row>")
                for cell in _FORMULA.finditer(rows) if b"<f" in rows else ():
                    is_empty_text = cell[5] is not None and b't="str"' in cell[1] + cell[4]
                    if cell[5] in (None, b"", stand_in) and not is_empty_text:
                        found.setdefault(int(cell[3]), cell[2].decode())
        return found


class _Xls:
    def __init__(self, sheet: Any) -> None:
        self._sheet, self.title, self.hidden = sheet, sheet.name, sheet.visibility != 0

    def rows(self) -> Iterator[list[str]]:
        import xlrd

        readers = {
            xlrd.XL_CELL_DATE: lambda days: xlrd.xldate_as_datetime(
                days, self._sheet.book.datemode
            ),
            xlrd.XL_CELL_BOOLEAN: bool,
            xlrd.XL_CELL_ERROR: xlrd.error_text_from_code.get,
        }
        for row in self._sheet.get_rows():
            yield [_cell_text(readers.get(cell.ctype, lambda x: x)(cell.value)) for cell in row]

    def merged(self) -> list[tuple[int, int, int]]:
        return [(left + 1, top + 1, bottom) for top, bottom, left, _ in self._sheet.merged_cells]

    def unsaved(self) -> dict[int, str]:
        return {}  # xlwt saves empty text for them, which a formula may also give


Worksheet = _Xlsx | _Xls


@contextmanager
def worksheets(path: Path) -> Iterator[list[Worksheet]]:
    """The file's worksheets, hidden ones last."""
    with opening.reading(path, "save it again as xlsx, without a password"):
        content = opening.whole(path, _MAX_BYTES, "too much for a workbook. Save it as text")
        found: list[Worksheet]
        if opening.format_of(path) == "xlsx":
            from openpyxl import load_workbook  # slow to import

            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(content, read_only=True, data_only=True)
            found = list(map(_Xlsx, book.worksheets))
        else:
            from xlrd import open_workbook

            book = open_workbook(
                file_contents=content.getvalue(), formatting_info=True, logfile=io.StringIO()
            )
            found = list(map(_Xls, book.sheets()))
        yield sorted(found, key=lambda worksheet: worksheet.hidden)


def fill_merged(worksheet: Worksheet, table: list[list[str]], header_line: int) -> None:
    """A label merged down several rows belongs to each, but is stored only in the first."""
    for column, top, bottom in worksheet.merged():
        if header_line < top <= len(table) and column <= len(table[top - 1]):
            for row in filter(any, table[top:bottom]):
                row += [""] * (column - len(row))
                row[column - 1] = table[top - 1][column - 1]
