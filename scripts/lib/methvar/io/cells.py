"""Small tables, such as sample sheets, read whole as text; and finding a heading or a level."""

import io
import re
from collections.abc import Iterable
from itertools import islice, takewhile
from pathlib import Path

import pandas as pd
import yaml

from methvar.errors import InputError, choices, listing
from methvar.io import reader, text
from methvar.io.formats import opening, workbook
from methvar.io.formats.frames import Frame
from methvar.io.numbers import as_number, without_thousands_marks
from methvar.io.quotes import with_stray_quotes_as_text

MAX_SAMPLES = 100_000
_MAX_CHARACTERS, _MAX_CELLS = 2**26, 2**23
_DITTO = ('"', "''", "“", "”", "〃")
_CBIOPORTAL_TYPES = {"STRING", "NUMBER", "BOOLEAN", ""}
_SECTION = re.compile(r'[\s"]*\[(\w[\w ]*)\][\s",;|]*')
_ID_HEADING = re.compile(r"(sample|probe|cpg)s? ?(id|name)?|id|id ref|row")
_NO_HEADING = ("", "X", "...1", "Unnamed: 0")  # as R and pandas name it on reading it back

Level = str | int | float | bool


def matching(wanted: Level, present: Iterable[str]) -> list[str]:
    """YAML turns an unquoted `yes` or `01` into a value: find the text that gives that value."""
    names = list(present)
    if isinstance(wanted, str):
        same = [name for name in names if text.folded(name) == text.folded(wanted)]
        return [wanted] if wanted in same else same
    return [name for name in names if _reads_as(name, wanted)]


def find(wanted: Level, present: Iterable[str], what: str) -> str:
    """The one match of `wanted`. `what` starts the error, as in "plate.csv has no column"."""
    names = list(present)
    found = matching(wanted, names)
    if len(found) != 1:
        raise InputError(f"{what} '{wanted}'. {choices(wanted, names)}")
    return found[0]


def heads_ids(heading: str) -> bool:
    return _ID_HEADING.fullmatch(text.folded(heading)) is not None


def _reads_as(cell: str, wanted: Level) -> bool:
    if not isinstance(wanted, bool) and as_number(cell) == wanted:
        return True
    try:
        value = yaml.safe_load(cell.lower()) if len(cell) < 30 else None
    except (yaml.YAMLError, ValueError):
        return False
    return isinstance(value, bool) == isinstance(wanted, bool) and value == wanted


def _data_section(lines: list[str], part: str | None) -> range:
    """The lines under `[part]`, or under `[Data]` as in an Illumina sheet; else all lines."""
    sections = {
        at: found[1].lower() for at, line in enumerate(lines) if (found := _SECTION.fullmatch(line))
    }
    wanted = part if part in sections.values() else "data"
    start = next((at + 1 for at, name in sections.items() if name == wanted), None)
    if start is None:
        return range(len(lines))
    return range(start, next((at for at in sections if at >= start), len(lines)))


def _workbook_rows(path: Path, part: str | None) -> list[text.Row]:
    """The worksheet named `part`, or else the first that holds a table."""
    with workbook.worksheets(path) as worksheets:
        for worksheet in sorted(worksheets, key=lambda own: text.folded(own.title) != part):
            cells = islice(worksheet.rows(), 2 * MAX_SAMPLES)
            rows = [[text.tidy(cell) for cell in row] for row in cells]
            data = _data_section([",".join(row) for row in rows], part)
            rows = [row if at in data else [] for at, row in enumerate(rows)]
            if (start := reader.find_header(rows)) is not None:
                workbook.fill_merged(worksheet, rows, start + 1)
                return list(reader.worked_out(worksheet, rows, start, path))
    return []


def _frame_rows(frame: Frame, path: Path) -> list[text.Row]:
    if frame.height > MAX_SAMPLES or frame.height * len(frame.names) > _MAX_CELLS:
        raise InputError(
            f"{path} has {frame.height:,} rows and {len(frame.names):,} columns, too many for a "
            "sample sheet. Is it one?"
        )
    with opening.reading(path, "save it as CSV"):
        return [[text.tidy(cell) for cell in row] for row in frame.rows()]


def _text_rows(path: Path, part: str | None) -> list[text.Row]:
    content = ""
    for block in reader.text_blocks(path):
        content += block
        if len(content) > _MAX_CHARACTERS:
            raise InputError(f"{path} is over 64 MB, too large for a sample sheet. Is it one?")
    lines = io.StringIO(content).readlines()
    data = _data_section(lines, part)
    lines = [line if at in data else "\n" for at, line in enumerate(lines)]  # keeps line numbers
    separator = text.find_separator(lines)
    content = with_stray_quotes_as_text("".join(lines), separator, path)
    return text.split_rows(io.StringIO(content), separator, path)


def _with_one_header(rows: list[text.Row]) -> list[text.Row]:
    """Blanks the rows in which cBioPortal and TCGA's clinical tables describe their columns."""
    marked = list(takewhile(lambda row: row and row[0].startswith("#"), rows))
    if any({cell.lstrip("#") for cell in row} <= _CBIOPORTAL_TYPES for row in marked if row[1:]):
        return [[]] * len(marked) + rows[len(marked) :]
    for at, row in enumerate(rows[1:3], 1):
        if 2 * sum(cell.startswith("CDE_ID:") for cell in row) > len(row):
            return [rows[0], *[[]] * at, *rows[at + 1 :]]
    return rows


def _without_ditto_marks(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    dittos = table.isin(_DITTO)
    if dittos.iloc[0].any():
        raise InputError(
            f"{path}, line {table.index[0]}: a ditto mark has no cell above it. Write the value."
        )
    return table.mask(dittos).ffill() if dittos.any(axis=None) else table


def _data_rows(rows: list[text.Row], start: int) -> dict[int, text.Row]:
    """By line number, without totals, rows of nothing but NA, and notes set off below the table."""
    body = {
        line: row
        for line, row in enumerate(rows[start:], start + 1)
        if not (text.is_blank_or_comment(row) or all(map(text.is_missing, row)))
    }
    end = next((line for line in reversed(body) if not text.is_note(body[line])), start)
    # With no gap above it, a line of words could be a sample typed with the wrong separator.
    gap = next((line for line in body if line > end and line - 1 not in body), len(rows) + 1)
    return {line: row for line, row in body.items() if line < gap and not text.is_summary(row)}


def _starts_with_row_names(table: pd.DataFrame, header: text.Row) -> bool:
    """Whether R or pandas put row numbers, or a copy of the ids, before the table's own ids."""
    if len(header) < 3 or header[0] not in _NO_HEADING:
        return False
    first, second = table[0], table[1]
    if not first.str.fullmatch(r"0|[1-9]\d{0,5}").all():
        return first.equals(second) and header[1] != ""
    counts = first.astype(int).tolist() in (list(range(n, n + len(first))) for n in (0, 1))
    could_be_ids = second.is_unique and second.map(as_number).isna().all()
    return heads_ids(header[1]) or (counts and (could_be_ids or any(map(heads_ids, header))))


def _refuse_rival_numbers(table: pd.DataFrame, header: text.Row, path: Path) -> None:
    """Refuses R's row numbers beside ids that also run from 1: a guess could swap samples."""
    if header[0] not in _NO_HEADING:
        return
    ids = set(table[0])
    alike = (at for at in table.columns[1:] if set(table[at]) == ids)
    if rivals := [at for at in alike if any(table[at] != table[0])]:
        raise InputError(
            f"{path}: the ids could be the first column, which has no heading, or "
            f"'{header[rivals[0]]}', which has the same in another order. Name the right one with "
            "`sample_id`, or head the first `sample`."
        )


def _ids_first(table: pd.DataFrame, are_unique: bool) -> pd.DataFrame:
    """Readers take the first column for the ids, but one with fractions, gaps or repeats is not."""
    first, headed = table.iloc[:, 0], list(filter(heads_ids, table.columns))
    repeats = are_unique and not first.is_unique
    if len(headed) == 1 and (repeats or first.str.fullmatch(r"-?\d+[.,]\d*[1-9]0*|").any()):
        return table[[*headed, *table.columns.drop(headed)]]
    return table


def _body(rows: list[text.Row], path: Path, guesses_ids: bool) -> pd.DataFrame:
    """The named columns, indexed by line number."""
    start = reader.find_header(rows)
    if start is None:
        raise InputError(
            f"{path} holds no table. A sample sheet has a header row, then a row per sample with "
            "its id first and at least one more column."
        )
    body = _data_rows(rows, start + 1)
    header = reader.with_corner(rows[start], list(body.values()))
    if not 0 < len(body) <= MAX_SAMPLES:
        raise InputError(f"{path} has {len(body):,} samples; it needs 1 to {MAX_SAMPLES:,}.")
    for line, row in body.items():
        if any(row[len(header) :]):
            raise InputError(
                f"{path}, line {line}: {len(row)} cells under {len(header)} headings. "
                "Name every column, and quote cells that hold the separator."
            )
    cells = [(row + [""] * len(header))[: len(header)] for row in body.values()]
    table = _without_ditto_marks(pd.DataFrame(cells, index=list(body), dtype="str"), path)
    used = [at for at, name in enumerate(header) if name or (table[at] != "").any()]
    if used[0] == 0 and _starts_with_row_names(table, header):
        used = used[1:]
    elif used[0] == 0 and guesses_ids:
        _refuse_rival_numbers(table, header, path)
    names = [header[at] or ("sample" if at == used[0] else f"column {at + 1}") for at in used]
    if not header[used[0]] and "sample" in names[1:]:
        names[0] = "row"
    table = table[used].set_axis(names, axis=1)
    if table.columns.has_duplicates:
        repeated = listing(table.columns[table.columns.duplicated()])
        raise InputError(f"{path}, line {start + 1}: repeated headings {repeated}. Rename them.")
    table = _ids_first(table, guesses_ids)
    return without_thousands_marks(table, [n for n in table.columns[1:] if not heads_ids(n)])


def read_cells(path: Path, part: str | None = None, guesses_ids: bool = False) -> pd.DataFrame:
    """Cells as text, by line number. A worksheet or `[section]` named `part` is preferred."""
    if frame := reader.open_frame(path, is_sheet=True):
        rows = _frame_rows(frame, path)
    else:
        rows = _workbook_rows(path, part) if reader.is_workbook(path) else _text_rows(path, part)
    return _body(_with_one_header(rows), path, guesses_ids)
