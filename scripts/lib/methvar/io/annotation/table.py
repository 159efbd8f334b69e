"""Chosen columns of a large table, found among a manifest's or GEO record's other sections."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from methvar.errors import InputError
from methvar.io import reader, text
from methvar.io.annotation import spellings
from methvar.io.formats.opening import require_file

MAX_ROWS = 30_000_000
_SOFT_BEGIN = "!platform_table_begin"
_TABLE_END = re.compile(r'\n"?(\[Controls\]|!platform_table_end)', re.IGNORECASE)
_SUMMARY = rf" *{text.SUMMARY_ROW} *"

Convert = Callable[[pd.DataFrame], pd.DataFrame]


@dataclass(frozen=True)
class Table:
    """What a file's start shows."""

    path: Path
    separator: str
    header: list[str]  # one name per field of a row, empty where the file gives none
    first_line: int
    sample: list[text.Row]
    is_manifest: bool  # Illumina's, in which a [Controls] section follows the probes

    def named(self, field: str) -> list[int]:
        """The columns that could hold a field, the likeliest first."""
        keys = [spellings.key(name) for name in self.header]
        return [keys.index(name) for name in spellings.FIELDS[field] if name in keys]

    def find(self, *fields: str) -> dict[str, int]:
        return {field: found[0] for field in fields if (found := self.named(field))}

    def cells(self, column: int) -> list[str]:
        """The first few cells of a column that are not missing."""
        cells = (row[column] for row in self.sample if column < len(row))
        return [cell for cell in cells if not text.is_missing(cell)]

    def probe_column(self) -> int | None:
        """Contents count for more than headings: `ID` and `Name` can head anything."""
        unnamed = [0] if not self.header[0] else []
        candidates = [*self.named("probe"), *range(len(self.header))]
        with_ids = [at for at in candidates if any(map(spellings.CPG_ID.match, self.cells(at)))]
        return next(iter(with_ids + self.named("probe") + unnamed), None)

    def read(
        self, columns: Mapping[str, int], convert: Convert = lambda cells: cells
    ) -> tuple[pd.DataFrame, list[text.Row]]:
        """The columns, indexed by line number, and the rows of any [Controls] section.

        `convert` turns each block of text cells into something smaller, which bounds the memory.
        """
        parts, blocks, rest = [], any_blocks(self.path), None
        for line, block in blocks:
            if (before := self.first_line - line) > 0:
                line, block = self.first_line, "".join(block.split("\n", before)[before:])
            if end := _TABLE_END.search(f"\n{block}"):
                block, rest = block[: end.start()], block[end.start() :]
            if block and len(cells := self._cells(block, line, columns)):
                parts.append(convert(cells))
            if line > MAX_ROWS:
                raise InputError(f"{self.path} has over {MAX_ROWS:,} rows. Filter it.")
            if rest is not None:
                break
        if not parts:
            raise InputError(f"{self.path} has no rows under its header.")
        if rest is None or rest.startswith("!"):
            return pd.concat(parts), []
        lines = (rest + "".join(block for _, block in blocks)).split("\n")[1:]
        rows = text.split_rows(lines, self.separator, self.path)
        return pd.concat(parts), [row for row in rows if not text.is_blank_or_comment(row)]

    def _cells(self, block: str, line: int, columns: Mapping[str, int]) -> pd.DataFrame:
        wanted = sorted({0, *columns.values()})
        raw = self._parse_quickly(block, line, wanted)
        if raw is None:
            raw = self._parse_by_line(block, line, wanted)
        cells = pd.DataFrame({name: raw[at].str.strip() for name, at in columns.items()})
        is_remark = raw[0].str.startswith(text.COMMENT_MARKS) | raw[0].str.fullmatch(_SUMMARY)
        if columns.get("probe"):  # and not in the first column
            is_remark |= cells["probe"].str.fullmatch(_SUMMARY)
        return cells[(cells != "").any(axis=1) & ~is_remark]

    def _parse_quickly(self, block: str, line: int, wanted: list[int]) -> pd.DataFrame | None:
        """None where a line needs a closer look."""
        names = [str(at) for at in range(len(self.header))]
        try:
            table = csv.read_csv(
                pa.BufferReader(block.encode()),
                csv.ReadOptions(
                    column_names=names, use_threads=False, block_size=4 * reader.MAX_LINE
                ),
                csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    include_columns=[names[at] for at in wanted],
                ),
            )
        except pa.ArrowInvalid:
            return None
        lines = range(line, line + block.count("\n") + (not block.endswith("\n")))
        if len(table) != len(lines):
            return None
        return table.to_pandas().set_axis(wanted, axis=1).set_axis(lines)

    def _parse_by_line(self, block: str, first: int, wanted: list[int]) -> pd.DataFrame:
        rows, width = {}, len(self.header)
        contents = block.split("\n")
        for line, content in enumerate(contents, first):
            row = text.split_rows([content], self.separator, self.path)[0]
            if (
                text.is_blank_or_comment(row)
                or content.startswith(text.COMMENT_MARKS)
                or _is_summary(row)
            ):
                continue
            if text.is_note(row, self.separator) and len(row) != width:
                continue
            if content.count('"') % 2:
                raise InputError(
                    f"{self.path}, line {line}: a quote is not closed. Keep each row on one line."
                )
            is_cut = len(row) < width and line == first + len(contents) - 1
            if is_cut or any(row[width:]):
                raise InputError(
                    f"{self.path}, line {line}: {len(row)} cells where the table has {width}. "
                    "Check that the file is whole, and quote cells that hold the separator."
                )
            rows[line] = [row[at] if at < len(row) else "" for at in wanted]
        return pd.DataFrame(list(rows.values()), index=list(rows), columns=wanted, dtype="str")


def open_table(path: Path) -> Table:
    """Reads only the file's start, so it is quick enough to run before any job."""
    line, block = next(any_blocks(path), (1, ""))
    lines = _TABLE_END.split(block, 1)[0].split("\n", text.HEAD_LINES)[: text.HEAD_LINES]
    marks = [at for at, content in enumerate(lines) if content.lstrip('"').startswith("[Assay]")]
    start = marks[0] + 1 if marks else 0
    separator = text.find_separator(lines[start:])
    rows = {at: text.split_rows([lines[at]], separator, path)[0] for at in range(start, len(lines))}
    rows = {at: row for at, row in rows.items() if not _is_remark(row, lines[at])}
    header, body_start = _find_header(rows)
    body = [row for at, row in rows.items() if at >= body_start]
    if not body:
        raise InputError(f"{path} holds no table. Check that it is the right file, and whole.")
    if not header:
        header = [""] * max(map(len, body))
    elif reader.lacks_corner(header, body):
        header = ["", *header]
    return Table(path, separator, header, line + body_start, body, bool(marks))


def _is_remark(row: text.Row, line: str) -> bool:
    """UCSC writes its header as `#chrom`, so only a mark before a space makes a whole comment."""
    return text.is_blank_or_comment(row) or line.startswith(("# ", "##")) or _is_summary(row)


def _is_summary(row: text.Row) -> bool:
    return re.fullmatch(_SUMMARY, row[0]) is not None


def _find_header(rows: dict[int, text.Row]) -> tuple[text.Row, int]:
    """The row with the most known headings above the first probe, and where the data begin."""
    with_ids = [at for at, row in rows.items() if any(map(spellings.CPG_ID.match, row))]
    above = [at for at in rows if not with_ids or at < with_ids[0]]
    known = {at: sum(spellings.key(cell) in spellings.KNOWN for cell in rows[at]) for at in above}
    if any(known.values()):
        best = max(known, key=known.__getitem__)
        return rows[best], best + 1
    return [], with_ids[0] if with_ids else next(iter(rows), 0)


def any_blocks(path: Path) -> Iterator[tuple[int, str]]:
    """Blocks with their first line's number. A GEO record starts at its platform table."""
    line, is_soft, has_begun = 1, False, False
    for block in _zip_blocks(path) if path.suffix.lower() == ".zip" else reader.text_blocks(path):
        first, line = line, line + block.count("\n")
        is_soft = is_soft or (first == 1 and (block.startswith("^") or _SOFT_BEGIN in block))
        if is_soft and not has_begun:
            before, found, block = block.partition(f"{_SOFT_BEGIN}\n")
            first, has_begun = first + before.count("\n") + 1, bool(found)
        if block:
            yield first, block
    if has_begun:  # a whole table is never read past its end marker
        raise InputError(f"{path} stops before `!platform_table_end`. Download it again.")


def _zip_blocks(path: Path) -> Iterator[str]:
    """Illumina zips a manifest with its release notes and lists: it is the largest table."""
    require_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            tables = [
                member
                for member in archive.infolist()
                if member.filename.lower().endswith((".csv", ".tsv", ".txt", ".gmt"))
            ]
            if not tables:
                raise ValueError("it holds no .csv, .tsv or .txt file")
            largest = max(tables, key=lambda member: member.file_size)
            with io.TextIOWrapper(archive.open(largest), "utf-8-sig", "replace") as stream:
                while block := stream.read(reader.MAX_LINE):
                    yield block + stream.readline(reader.MAX_LINE)
    except Exception as error:  # zipfile lets its decompressors' errors through
        raise InputError(
            f"{path} cannot be read: {error}. Unzip it and give the table itself."
        ) from error
