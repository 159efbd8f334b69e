"""Delimited text as people save it: finding the separator and the header."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from methvar.errors import InputError
from methvar.io import formats, workbook
from methvar.io.formats import require_file as require_file
from methvar.io.frames import Frame
from methvar.io.parquet import open_parquet
from methvar.io.r_data import open_r_data

MAX_LINE = 2**25  # with samples in rows, a line holds a million values of 17 digits
MISSING_CELLS = ("", "NA", "N/A", "#N/A", "NaN", "<NA>", "null", ".", "-")
COMMENT_MARKS = ("#", "!", "```", "\x1a")  # also a pasted code fence, and DOS's end of file
SUMMARY_ROW = r"(?i:(grand )?(totals?|sums?|means?|averages?|medians?)):?"
SENTENCE = r"[*(]? ?([A-Za-z]+[:.,]? ){2}[A-Za-z]+\b"
HEAD_LINES = 300
_BLOCK = 2**22
_MISSING = {cell.lower() for cell in MISSING_CELLS}
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_AS_TYPED = str.maketrans("\u2018’“”–—\u2010−", "''\"\"----")  # what autocorrect replaces
_WORKBOOK_ROWS = 2000

Row = list[str]


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def tidy(cell: str) -> str:
    """Without the differences that a reader cannot see."""
    if cell.isascii():
        return " ".join(cell.split())
    return unicodedata.normalize("NFC", " ".join(cell.translate(_INVISIBLE).split()))


def folded(cell: str) -> str:
    """The same for spellings of one label: `Stage II`, `stage_ii` and `stage-II.`"""
    plain = unicodedata.normalize("NFKC", tidy(cell)).translate(_AS_TYPED)
    plain = plain.casefold().removesuffix(".")
    return re.sub(r"(?<=[^\W_])[ _-](?=[^\W_])", " ", plain)


def as_number(cell: str) -> float | None:
    """A finite number, written with a decimal point or comma."""
    text = cell.replace("−", "-").replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?", text) else None


def open_frame(path: Path, is_sheet: bool = False) -> Frame | None:
    """None for text and workbooks."""
    kind = formats.format_of(path)
    if kind == "r":
        return open_r_data(path, is_sheet)
    return open_parquet(path) if kind == "parquet" else None


def is_workbook(path: Path) -> bool:
    return formats.format_of(path) in ("xlsx", "xls")


def text_blocks(path: Path) -> Iterator[str]:
    """Whole lines, a few megabytes at a time. A table in another format comes tab-separated."""
    with formats.reading(path, "save it as tab- or comma-separated UTF-8 text, plain or gzipped"):
        if frame := open_frame(path):
            yield from frame.text_blocks()
        else:
            yield from _workbook_blocks(path) if is_workbook(path) else _plain_blocks(path)


def _plain_blocks(path: Path) -> Iterator[str]:
    with formats.unpacked(path) as (raw, _):
        head = raw.read(_BLOCK)
    matches = from_bytes(head, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    match = min(matches, key=lambda m: m.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise UnicodeError("it is not text")
    expanded = 0
    with formats.unpacked(path) as (raw, file), io.TextIOWrapper(raw, match.encoding) as stream:
        while block := stream.read(_BLOCK):
            rest = stream.readline(MAX_LINE)
            if len(rest) == MAX_LINE:
                raise ValueError(f"a line is longer than {MAX_LINE:,} characters")
            formats.require_modest(expanded := expanded + len(block) + len(rest), file.tell())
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
            formats.require_modest(size := size + block.tell(), path.stat().st_size)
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


def split_rows(lines: Iterable[str], separator: str, path: Path) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return [[tidy(cell) for cell in row] for row in reader]
    except csv.Error as error:
        raise InputError(f"{path} cannot be read: {error}. Look for an unclosed quote.") from error


def find_separator(lines: list[str]) -> str:
    """Tab if it splits most lines, else the mark that splits them most evenly, else a space."""
    sample = [re.sub(r'"[^"]*"', "x", line) for line in lines[:HEAD_LINES]]
    sample = [line for line in sample if line.strip() and not line.startswith(COMMENT_MARKS)]

    def evenness(mark: str) -> int:
        counts = Counter(line.count(mark) for line in sample if mark in line)
        return max(counts.values()) if 2 * counts.total() >= len(sample) > 0 else 0

    best = "\t" if evenness("\t") else max(";|,", key=evenness)
    return best if evenness(best) else " "


def is_blank_or_comment(row: Row) -> bool:
    return not any(row) or (row[0].startswith(COMMENT_MARKS) and not any(row[1:]))


def is_note(row: Row, separator: str = "\t") -> bool:
    """A sentence alone in its row, as under a published table."""
    alone = separator == " " or not any(row[1:])
    return alone and re.match(SENTENCE, " ".join(row)) is not None


def is_placeholder_header(row: Row) -> bool:
    """V1, V2, V3 or 0, 1, 2, which R and pandas write above a table that had no header."""
    names = [cell for cell in row if cell]
    return len(names) > 2 and any(
        all(name == f"{prefix}{number}" for number, name in enumerate(names, first))
        for prefix, first in [("V", 1), ("X", 1), ("", 0)]
    )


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
