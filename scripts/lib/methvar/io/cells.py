"""The text cells of a table that a person or an instrument saved, and matching names to them."""

import datetime
import io
import re
import warnings
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import pandas as pd
import yaml

from methvar.errors import InputError, listing
from methvar.io import text

MAX_SAMPLES = 100_000
_MAX_CHARACTERS = 2**26
_SECTION = re.compile(r'[\s"]*\[(\w[\w ]*)\][\s",;|]*')

Level = str | int | float | bool


def matching(wanted: Level, present: Iterable[str]) -> list[str]:
    """YAML turns an unquoted `yes` or `01` into a value: find the text that gives that value."""
    names = list(present)
    if isinstance(wanted, str):
        same = [name for name in names if text.folded(name) == text.folded(wanted)]
        return [wanted] if wanted in same else same
    return [name for name in names if _reads_as(name, wanted)]


def _reads_as(cell: str, wanted: Level) -> bool:
    if not isinstance(wanted, bool) and text.as_number(cell) == wanted:
        return True
    try:
        value = yaml.safe_load(cell.lower()) if len(cell) < 30 else None
    except (yaml.YAMLError, ValueError):
        return False
    return isinstance(value, bool) == isinstance(wanted, bool) and value == wanted


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else text.tidy(str(value))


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
    from openpyxl import load_workbook  # slow to import

    text.require_file(path)
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as stream:
            worksheets = load_workbook(stream, read_only=True, data_only=True).worksheets
            for worksheet in sorted(worksheets, key=lambda own: text.folded(own.title) != part):
                worksheet.reset_dimensions()  # some programs record them wrongly
                cells = islice(worksheet.iter_rows(values_only=True), 2 * MAX_SAMPLES)
                rows = [[_cell_text(value) for value in row] for row in cells]
                data = _data_section([",".join(row) for row in rows], part)
                rows = [row if at in data else [] for at, row in enumerate(rows)]
                if text.find_header(rows) is not None:
                    return rows
    except Exception as error:  # openpyxl lets zip, XML and key errors through
        raise InputError(f"{path} cannot be read as xlsx: {error}. Save it again.") from error
    return []


def _text_rows(path: Path, part: str | None) -> list[text.Row]:
    content = ""
    for block in text.text_blocks(path):
        content += block
        if len(content) > _MAX_CHARACTERS:
            raise InputError(f"{path} is over 64 MB, too large for a sample sheet. Is it one?")
    lines = io.StringIO(content).readlines()
    data = _data_section(lines, part)
    lines = [line if at in data else "\n" for at, line in enumerate(lines)]  # keeps line numbers
    return text.split_rows(lines, text.find_separator(lines), path)


def _body(rows: list[text.Row], path: Path) -> pd.DataFrame:
    """The named columns, indexed by line number."""
    start = text.find_header(rows)
    if start is None:
        raise InputError(
            f"{path} holds no table. A sample sheet has a header row, then a row per sample with "
            "its id first and at least one more column."
        )
    header = rows[start]
    body = {
        line: row
        for line, row in enumerate(rows[start + 1 :], start + 2)
        if not text.is_blank_or_comment(row)
    }
    if text.lacks_corner(header, list(body.values())):
        header = ["", *header]
    if not 0 < len(body) <= MAX_SAMPLES:
        raise InputError(f"{path} has {len(body):,} samples; it needs 1 to {MAX_SAMPLES:,}.")
    for line, row in body.items():
        if any(row[len(header) :]):
            raise InputError(
                f"{path}, line {line}: {len(row)} cells under {len(header)} headings. "
                "Name every column, and quote cells that hold the separator."
            )
    cells = [(row + [""] * len(header))[: len(header)] for row in body.values()]
    table = pd.DataFrame(cells, index=list(body), dtype="str")
    used = [at for at, name in enumerate(header) if name or (table[at] != "").any()]
    names = [header[at] or ("sample" if at == used[0] else f"column {at + 1}") for at in used]
    if not header[used[0]] and "sample" in names[1:]:
        names[0] = "row"
    table = table[used].set_axis(names, axis=1)
    if table.columns.has_duplicates:
        repeated = listing(table.columns[table.columns.duplicated()])
        raise InputError(f"{path}, line {start + 1}: repeated headings {repeated}. Rename them.")
    return table


def read_cells(path: Path, part: str | None = None) -> pd.DataFrame:
    """TSV, CSV or xlsx. Of several worksheets or `[sections]`, the one named `part` comes first."""
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    return _body(_workbook_rows(path, part) if is_workbook else _text_rows(path, part), path)
