"""Any table file as blocks of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from methvar.errors import InputError
from methvar.io.formats import opening, workbook
from methvar.io.formats.frames import Frame
from methvar.io.formats.parquet import open_parquet
from methvar.io.formats.r_data import open_r_data
from methvar.io.numbers import as_number
from methvar.io.text import HEAD_LINES, SUMMARY_ROW, Row, is_blank_or_comment

MAX_LINE = 2**25  # with samples in rows, a line holds a million values of 17 digits
_BLOCK = 2**22
_WORKBOOK_ROWS = 2000


def open_frame(path: Path, is_sheet: bool = False) -> Frame | None:
    """None for text and workbooks."""
    kind = opening.format_of(path)
    if kind == "r":
        return open_r_data(path, is_sheet)
    return open_parquet(path) if kind == "parquet" else None


def is_workbook(path: Path) -> bool:
    return opening.format_of(path) in ("xlsx", "xls")


def text_blocks(path: Path) -> Iterator[str]:
    """Whole lines, a few megabytes at a time. A table in another format comes tab-separated."""
    with opening.reading(path, "save it as tab- or comma-separated UTF-8 text, plain or gzipped"):
        if frame := open_frame(path):
            yield from frame.text_blocks()
        else:
            yield from _workbook_blocks(path) if is_workbook(path) else _plain_blocks(path)


def _plain_blocks(path: Path) -> Iterator[str]:
    with opening.unpacked(path) as (raw, _):
        head = raw.read(_BLOCK)
    matches = from_bytes(head, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    match = min(matches, key=lambda m: m.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise UnicodeError("it is not text")
    expanded = 0
    with opening.unpacked(path) as (raw, file), io.TextIOWrapper(raw, match.encoding) as stream:
        while block := stream.read(_BLOCK):
            rest = stream.readline(MAX_LINE)
            if len(rest) == MAX_LINE:
                raise ValueError(f"a line is longer than {MAX_LINE:,} characters")
            opening.require_modest(expanded := expanded + len(block) + len(rest), file.tell())
            yield (block + rest).removeprefix("\ufeff")


def _workbook_blocks(path: Path) -> Iterator[str]:
    """The first worksheet that holds a table, or else the longest list."""
    with workbook.worksheets(path) as worksheets:
        heads = {own: list(islice(own.rows(), HEAD_LINES)) for own in worksheets}
        tables = (own for own, head in heads.items() if find_header(head) is not None)
        chosen = next(tables, None) or max(heads, key=lambda own: sum(map(any, heads[own])))
        # A worksheet does not store the empty cells at a row's end.
        width = max(map(len, heads[chosen]), default=0)
        rows, size = worked_out(chosen, chosen.rows(), find_header(heads[chosen]) or 0, path), 0
        while some := list(islice(rows, _WORKBOOK_ROWS)):
            block = io.StringIO()
            writer = csv.writer(block, delimiter="\t", lineterminator="\n")
            writer.writerows(row + [""] * (width - len(row)) for row in some)
            opening.require_modest(size := size + block.tell(), path.stat().st_size)
            yield block.getvalue()


def worked_out(
    worksheet: workbook.Worksheet, rows: Iterable[Row], header: int, path: Path
) -> Iterator[Row]:
    """Refuses a formula with no value, but not in a title or a total, which nothing reads."""
    unsaved = worksheet.unsaved()
    for line, row in enumerate(rows, 1):
        if line in unsaved and line > header and not re.fullmatch(SUMMARY_ROW, "".join(row[:1])):
            raise InputError(
                f"{path}, worksheet '{worksheet.title}', cell {unsaved[line]}: a formula has no "
                "saved value. Open the file in a spreadsheet, recalculate it and save it again."
            )
        yield row


def lines(path: Path) -> Iterator[str]:
    for block in text_blocks(path):
        yield from block.removesuffix("\n").split("\n")


def find_header(rows: list[Row]) -> int | None:
    """The first row that names every column in common use, skipping titles and comments."""
    table = {at: row for at, row in enumerate(rows[:HEAD_LINES]) if not is_blank_or_comment(row)}
    wide = [row for row in table.values() if sum(map(bool, row)) > 1]
    uses = Counter(column for row in wide for column, cell in enumerate(row) if cell)
    common = sorted(column for column, count in uses.items() if 2 * count > len(wide))
    if len(common) < 2:
        return None
    for at, row in table.items():
        below = [other for index, other in table.items() if index > at]
        if all(column < len(row) and row[column] for column in common[1:]):
            return at
        if all(row) and lacks_corner(row, below) and _looks_like_data(below):
            return at
    return None


def lacks_corner(header: Row, below: list[Row]) -> bool:
    """R's write.table gives the column of row names no header."""
    longer = [row for row in below if len(row) == len(header) + 1]
    return 2 * len(longer) > len(below) and any(row[-1] for row in longer)


def _looks_like_data(rows: list[Row]) -> bool:
    """Whether the first row holds a number or repeats a later cell, as a header would not."""
    return any(
        as_number(cell) is not None or any(row[at : at + 1] == [cell] for row in rows[1:])
        for at, cell in enumerate(rows[0])
        if at and cell
    )
