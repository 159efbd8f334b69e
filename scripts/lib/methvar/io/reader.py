"""The table reader: any table file as blocks of lines, its header, and its rows as cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
from charset_normalizer import from_bytes
from pyarrow import csv as arrow_csv

from methvar.errors import InputError
from methvar.io import text
from methvar.io.formats import opening, workbook
from methvar.io.formats.frames import Frame
from methvar.io.formats.parquet import open_parquet
from methvar.io.formats.r_data import open_r_data
from methvar.io.numbers import as_number
from methvar.io.text import HEAD_LINES, Row, is_blank_or_comment

MAX_LINE = 2**25  # with samples in rows, a line holds a million values of 17 digits
MAX_ROWS = 30_000_000
_BLOCK, _HEAD_CHARACTERS = 2**22, 2**22
_WORKBOOK_ROWS = 2000
_SUMMARY = rf" *{text.SUMMARY_ROW} *"

Convert = Callable[[pd.DataFrame], pd.DataFrame]


def open_frame(path: Path, is_sheet: bool = False) -> Frame | None:
    """The table of an R or Parquet file, or None for text and workbooks."""
    kind = opening.format_of(path)
    if kind == "r":
        return open_r_data(path, is_sheet)
    return open_parquet(path) if kind == "parquet" else None


def is_workbook(path: Path) -> bool:
    return opening.format_of(path) in ("xlsx", "xls")


def text_blocks(path: Path, largest: bool = False) -> Iterator[str]:
    """Whole lines, a few megabytes at a time. A table in another format comes tab-separated.

    With `largest`, a zip may hold several tables, as Illumina's manifests do. The largest is read.
    """
    with opening.reading(path, "save it as tab- or comma-separated UTF-8 text, plain or gzipped"):
        if largest and path.suffix.lower() == ".zip":
            opening.require_file(path)
            yield from _plain_blocks(path, largest)
        elif frame := open_frame(path):
            yield from frame.text_blocks()
        else:
            yield from _workbook_blocks(path) if is_workbook(path) else _plain_blocks(path)


def _plain_blocks(path: Path, largest: bool = False) -> Iterator[str]:
    with opening.unpacked(path, largest) as (raw, _):
        head = raw.read(_BLOCK)
    matches = from_bytes(head, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    match = min(matches, key=lambda m: m.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise UnicodeError("it is not text")
    expanded = 0
    with opening.unpacked(path, largest) as (raw, file):
        stream = io.TextIOWrapper(raw, match.encoding, "replace" if largest else "strict")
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
        if line in unsaved and line > header and not text.is_summary(row):
            raise InputError(
                f"{path}, worksheet '{worksheet.title}', cell {unsaved[line]}: a formula has no "
                "saved value. Open the file in a spreadsheet, recalculate it and save it again."
            )
        yield row


def numbered_blocks(
    path: Path, first_line: int = 1, largest: bool = False
) -> Iterator[tuple[int, str]]:
    """The blocks from `first_line` on, each with the number of its first line."""
    line = 1
    for block in text_blocks(path, largest):
        skipped = max(first_line - line, 0)
        if rest := "".join(block.split("\n", skipped)[skipped:]):
            yield line + skipped, rest
        line += block.count("\n")


def lines(path: Path, first_line: int = 1, largest: bool = False) -> Iterator[str]:
    for _, block in numbered_blocks(path, first_line, largest):
        yield from block.removesuffix("\n").split("\n")


def _find_mark(block: str, mark: str) -> int | None:
    """Where the first line that starts with `mark` starts."""
    if not mark or mark[0] not in block:  # far quicker than the search
        return None
    found = re.search(rf'(?i)\n"?{re.escape(mark)}', f"\n{block}")
    return found.start() if found else None


def line_after(path: Path, mark: str, largest: bool = False) -> int:
    """The number of the line below the first that starts with `mark`, or 0 if none does."""
    for line, block in numbered_blocks(path, 1, largest):
        if (at := _find_mark(block, mark)) is not None:
            return line + block.count("\n", 0, at) + 1
    return 0


def first_lines(path: Path, first_line: int = 1, end: str = "", largest: bool = False) -> list[str]:
    """Enough lines to find the separator and the header, above any that starts with `end`."""
    taken, size = [], 0
    for line in islice(lines(path, first_line, largest), HEAD_LINES):
        if _find_mark(line, end) is not None:
            break
        taken.append(line)
        size += len(line)
        if size > _HEAD_CHARACTERS and len(taken) > 5:
            break
    return taken


def head_rows(lines: Mapping[int, str], path: Path) -> tuple[str, dict[int, Row]]:
    """The separator of a file's first lines, and their cells by line number."""
    separator = text.find_separator(list(lines.values()))
    return separator, {at: text.split_rows([lines[at]], separator, path)[0] for at in lines}


def cut_short(path: Path, mark: str) -> InputError:
    return InputError(f"{path} is cut short: it has no {mark} line. Get a whole copy.")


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
    """Whether the header is one cell short, as R's write.table does not head the row names."""
    longer = [row for row in below if len(row) == len(header) + 1]
    return 2 * len(longer) > len(below) and any(row[-1] for row in longer)


def with_corner(header: Row, below: list[Row]) -> Row:
    return ["", *header] if lacks_corner(header, below) else header


def _looks_like_data(rows: list[Row]) -> bool:
    """Whether the first row holds a number or repeats a later cell, as a header would not."""
    return any(
        as_number(cell) is not None or any(row[at : at + 1] == [cell] for row in rows[1:])
        for at, cell in enumerate(rows[0])
        if at and cell
    )


@dataclass(frozen=True)
class Table:
    """Where a file's rows are, as its start shows. They are read a block at a time."""

    path: Path
    separator: str
    header: Row  # one name per field of a row, empty where the file gives none
    first_line: int  # of the rows
    sample: list[Row]  # the first of them
    end: str = ""  # what the line after them starts with, if the file has other sections
    largest: bool = False  # as for `text_blocks`

    @cached_property
    def named_width(self) -> int:
        """The number of columns up to the last that has a heading."""
        return max(at for at, name in enumerate(self.header, 1) if name)

    def cells(self, *columns: int) -> list[str]:
        """The first few cells of these columns that are not missing."""
        cells = (row[at] for at in columns for row in self.sample if at < len(row))
        return [cell for cell in cells if not text.is_missing(cell)]

    def blocks(self, trailer: list[str] | None = None) -> Iterator[tuple[int, str]]:
        """The rows, as `numbered_blocks` gives them. `trailer` receives a [section] after them."""
        blocks = numbered_blocks(self.path, self.first_line, self.largest)
        for line, block in blocks:
            at = _find_mark(block, self.end)
            yield line, block[:at]
            if at is not None:
                if trailer is not None and self.end.startswith("["):
                    trailer += (block[at:] + "".join(rest for _, rest in blocks)).split("\n")[1:]
                return
        if self.end.startswith("!"):  # GEO's, which ends every whole table
            raise cut_short(self.path, self.end)

    def parse_quickly(
        self, block: str, types: Mapping[int, pa.DataType], decimal: str = "."
    ) -> pa.Table | None:
        """The columns of `types`, by Arrow's parser. None if the block needs `parse_by_line`."""
        try:
            table = arrow_csv.read_csv(
                pa.BufferReader(block.encode()),
                arrow_csv.ReadOptions(
                    column_names=[str(at) for at in range(len(self.header))],
                    use_threads=False,
                    block_size=4 * MAX_LINE,
                ),
                arrow_csv.ParseOptions(delimiter=self.separator),
                arrow_csv.ConvertOptions(
                    column_types={str(at): own for at, own in types.items()},
                    include_columns=[str(at) for at in types],
                    null_values=text.MISSING,
                    decimal_point=decimal,
                ),
            )
        except pa.ArrowInvalid:
            return None
        # A stray quote would join the lines up to the next one.
        joined = '"' in block and len(table) <= block.rstrip("\n").count("\n")
        return None if joined else table.combine_chunks()

    def parse_by_line(self, block: str, first_line: int) -> Iterator[tuple[int, str, Row]]:
        """Each row with its line's number and text, without the remarks between the rows."""
        for line, content in enumerate(block.split("\n"), first_line):
            if not content.strip(self.separator):
                continue
            row = text.split_rows([content], self.separator, self.path)[0]
            if is_blank_or_comment(row) or text.is_summary(row):
                continue
            if len(row) == len(self.header) or not text.is_note(row, self.separator):
                yield line, content, row

    def require_width(self, row: Row, line: int, fewest: int) -> None:
        if len(row) < fewest or any(row[len(self.header) :]):
            expected = "the header calls for" if any(self.header) else "the table has"
            raise InputError(
                f"{self.path}, line {line}: {len(row):,} cells where {expected} "
                f"{len(self.header):,}. Check that the file is whole and no row is cut, close any "
                "quote, quote cells that hold the separator, and write NA for a missing value."
            )

    def read(
        self,
        columns: Mapping[str, int],
        convert: Convert = lambda cells: cells,
        trailer: list[str] | None = None,
    ) -> pd.DataFrame:
        """The columns as text, indexed by line number. A row may lack its last cells.

        `convert` turns each block of cells into something smaller, which bounds the memory.
        """
        parts = []
        for line, block in self.blocks(trailer):
            if line > MAX_ROWS:
                raise InputError(f"{self.path} has over {MAX_ROWS:,} rows. Filter it.")
            raw = self._text_columns(block, line, sorted({0, *columns.values()}))
            cells = pd.DataFrame({name: raw[at].str.strip() for name, at in columns.items()})
            is_remark = raw[0].str.startswith(text.COMMENT_MARKS) | raw[0].str.fullmatch(_SUMMARY)
            if columns.get("probe"):  # and not in the first column
                is_remark |= cells["probe"].str.fullmatch(_SUMMARY)
            if len(cells := cells[(cells != "").any(axis=1) & ~is_remark]):
                parts.append(convert(cells))
        if not parts:
            raise InputError(f"{self.path} has no rows under its header.")
        return pd.concat(parts)

    def _text_columns(self, block: str, first_line: int, wanted: list[int]) -> pd.DataFrame:
        last = first_line + block.count("\n")  # which is empty unless the file lacks its line end
        numbers = range(first_line, last + (not block.endswith("\n")))
        table = self.parse_quickly(block, dict.fromkeys(wanted, pa.string()))
        if table is not None and len(table) == len(numbers):
            return table.to_pandas().set_axis(wanted, axis=1).set_axis(numbers)
        rows = {}
        for line, content, row in self.parse_by_line(block, first_line):
            if content.startswith(text.COMMENT_MARKS):
                continue
            if content.count('"') % 2:
                raise InputError(
                    f"{self.path}, line {line}: a quote is not closed. Keep each row on one line."
                )
            self.require_width(row, line, len(self.header) if line == last else 0)
            rows[line] = [row[at] if at < len(row) else "" for at in wanted]
        return pd.DataFrame(list(rows.values()), index=list(rows), columns=wanted, dtype="str")
