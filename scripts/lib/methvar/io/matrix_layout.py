"""Where a matrix file keeps its header, its probe ids and each sample of the sheet."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.matrix_columns import (
    Aliases,
    Column,
    as_r_name,
    known_names,
    match_samples,
    read_columns,
    split_heading,
)
from methvar.io.matrix_head import Form, Head, read_head
from methvar.io.parts import Source
from methvar.io.sheet import Sheet

_SIGNALS = ("methylated", "unmethylated")
_OPTIONAL = ("detection", "score", "beads", "beads_b")
_PLANES = {"values": "betas", "score": "detection", "beads_b": "beads"}
_CLEARLY_M = 1.5


@dataclass(frozen=True)
class MatrixLayout:
    path: Path
    source: Source
    form: Form
    separator: str
    decimal: str
    header_line: int
    header: list[str]  # one name per field of a data row
    probe_column: int
    columns: dict[str, list[int]]  # by measure, in the sheet's order; a `score` is 1 - p
    left_out: list[str]  # the file's other samples, and its annotation

    @property
    def planes(self) -> list[str]:
        return list(dict.fromkeys(_PLANES.get(measure, measure) for measure in self.columns))


@dataclass(frozen=True)
class _Table:
    path: Path
    head: Head
    header_line: int
    header: text.Row
    rows: list[text.Row]
    probe_column: int
    columns: dict[int, Column]

    def match(self, measure: str, samples: list[str], aliases: Aliases) -> dict[str, int]:
        names = {at: name for at, (name, held) in self.columns.items() if held == measure}
        return match_samples(names, samples, aliases, self.path) if names else {}

    def cells(self, columns: Iterable[int]) -> Iterable[str]:
        return (row[at] for at in columns for row in self.rows if at < len(row))

    def numbers(self, columns: Iterable[int]) -> np.ndarray:
        numbers = map(text.as_number, self.cells(columns))
        return np.array([number for number in numbers if number is not None])


def read_layout(
    path: Path, sheet: Sheet, source: Source = "betas", aliases: Aliases | None = None
) -> MatrixLayout:
    """Reads only the file's start, so it is quick enough to run before any job.

    `aliases` gives samples' other names. It may cover samples that the sheet leaves out.
    """
    samples, aliases = list(sheet.table.index), aliases or {}
    table = table_start(path, known_names(samples, aliases))
    columns = {}
    for measure in _SIGNALS if source == "signals" else ("values",):
        found = table.match(measure, samples, aliases)
        if absent := [sample for sample in samples if sample not in found]:
            _refuse_other_source(table, source, absent, aliases)
            which = f"{measure} " if source == "signals" else ""
            raise InputError(
                f"{len(absent):,} of the {len(samples):,} samples in {sheet.path} have no {which}"
                f"column in {path}: {listing(absent)}. {_why_absent(absent, table, sheet, aliases)}"
            )
        columns[measure] = list(found.values())
    if source == "signals":
        _refuse_grouped_digits(table, [at for places in columns.values() for at in places])
    columns |= _optional_columns(table, samples, aliases)
    used = [at for places in columns.values() for at in places]
    names = {table.columns[at].name for at in used}
    return MatrixLayout(
        path=path,
        source=source,
        form=table.head.form,
        separator=table.head.separator,
        decimal="," if any("," in cell for cell in table.cells(used)) else ".",
        header_line=table.header_line,
        header=table.header,
        probe_column=table.probe_column,
        columns=columns,
        left_out=list(dict.fromkeys(n for n, _ in table.columns.values() if n not in names)),
    )


def source_of(path: Path, aliases: Aliases) -> Source:
    """What a file holds, where no user says so: by its headings, then by its first values."""
    known = known_names([], aliases)
    table = table_start(path, known)
    signals = {name for name, measure in table.columns.values() if measure == "methylated"}
    values = {at: name for at, (name, measure) in table.columns.items() if measure == "values"}
    named = [at for at, name in values.items() if name.casefold() in known or name in signals]
    if len(signals) > len(named):
        return "signals"
    numbers = table.numbers(named or values)
    both_signs = numbers.size and numbers.min() < -_CLEARLY_M and numbers.max() > _CLEARLY_M
    return "m_values" if both_signs else "betas"


def table_start(path: Path, known: set[str]) -> _Table:
    head = read_head(path)
    start = _header_row(head.rows, known)
    below = [] if start is None else head.rows[start + 1 :]
    below = [row for row in below if not text.is_blank_or_comment(row)]
    if start is None or not below:
        raise InputError(
            f"{path} holds no table. A matrix has a header row of sample ids, then a row per "
            "probe with its id first."
        )
    header = head.rows[start]
    if text.lacks_corner(header, below):
        header = ["", *header]
    probe_column = _probe_column(header, below, known)
    columns = read_columns(header, probe_column, known, path)
    return _Table(path, head, head.skipped + start + 1, header, below, probe_column, columns)


def _header_row(rows: list[text.Row], known: set[str]) -> int | None:
    """The row that names most samples; failing that, the first that looks like a header."""

    def named(row: text.Row) -> int:
        stems = (split_heading(cell).name for cell in row if cell[-1:].isalpha())
        return len(known.intersection(name.casefold() for name in (*row, *stems)))

    matches = [named(row) for row in rows]
    return matches.index(max(matches)) if max(matches, default=0) > 1 else text.find_header(rows)


def _probe_column(header: text.Row, rows: list[text.Row], known: set[str]) -> int:
    """The first column that is no sample and holds more than numbers; else the very first."""
    for at, name in enumerate(header):
        cells = (row[at] for row in rows if at < len(row) and not text.is_missing(row[at]))
        is_sample = name.casefold() in known or split_heading(name).name != name
        if not is_sample and any(text.as_number(cell) is None for cell in cells):
            return at
    return 0


def _optional_columns(table: _Table, samples: list[str], aliases: Aliases) -> dict[str, list[int]]:
    columns = {}
    for measure in _OPTIONAL:
        found = table.match(measure, samples, aliases)
        if 0 < len(found) < len(samples):
            raise InputError(
                f"{table.path} has {_PLANES.get(measure, measure)} columns for some samples but "
                f"not for {listing(sample for sample in samples if sample not in found)}. Give "
                "every sample one, or none."
            )
        if found:
            columns[measure] = list(found.values())
    if "detection" in columns:
        columns.pop("score", None)
        _refuse_scores_called_p(table, columns["detection"])
    elif "score" in columns and not _holds_scores(table):
        columns["detection"] = columns.pop("score")
    return columns


def _holds_scores(table: _Table) -> bool:
    """GenomeStudio's `Detection` is 1 - p, other programs' is p. Most probes are detected."""
    places = [at for at, column in table.columns.items() if column.measure == "score"]
    numbers = table.numbers(places)
    says_score = "score" in table.header[places[0]].lower()
    return says_score or 2 * int((numbers > 0.5).sum()) > numbers.size


def _refuse_scores_called_p(table: _Table, columns: list[int]) -> None:
    numbers = table.numbers(columns)
    if numbers.size >= 50 and (numbers > 0.95).mean() > 0.9:
        raise InputError(
            f"{table.path}: nearly all of the first detection p-values are near 1, so either the "
            "arrays failed or these are GenomeStudio's scores, 1 - p. If they are scores, head "
            "the columns 'Detection Score'."
        )


def _refuse_grouped_digits(table: _Table, columns: list[int]) -> None:
    """A spreadsheet's 5,001 or 5.001 would pass for a signal of about five."""
    marked = [cell for cell in table.cells(columns) if re.search(r"\d[.,]\d|\d{4}", cell)]
    if marked and all(re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell) for cell in marked):
        raise InputError(
            f"{table.path}: signals such as '{marked[0]}' seem to have thousands separators. Save "
            "the file without them."
        )


def _refuse_other_source(
    table: _Table, source: Source, absent: list[str], aliases: Aliases
) -> None:
    def all_have(measure: str) -> bool:
        return len(table.match(measure, absent, aliases)) == len(absent)

    if source != "signals" and all(map(all_have, _SIGNALS)):
        raise InputError(
            f"{table.path} holds methylated and unmethylated signals, not `{source}`. Give the "
            "file as `signals`."
        )
    if source == "signals" and all_have("values"):
        raise InputError(
            f"{table.path} holds one value for each sample, not a methylated and an unmethylated "
            "signal. Give the file as `betas` or `m_values`."
        )


def _why_absent(absent: list[str], table: _Table, sheet: Sheet, aliases: Aliases) -> str:
    ids = sheet.table.index
    unused = dict.fromkeys(name for name, _ in table.columns.values() if name not in ids)
    if aliases:
        return (
            f"No heading is {listing([absent[0], *aliases.get(absent[0], [])])}; the file has "
            f"{listing(unused)}. Columns are never matched by position: choose another file, "
            "leave these samples out, or use a copy of the file with a sheet of your own."
        )
    if renamed := [sample for sample in absent if as_r_name(sample) in unused]:
        return (
            f"R has renamed the columns, '{renamed[0]}' to '{as_r_name(renamed[0])}': it puts X "
            "before a digit and turns other signs into dots. Read the matrix in R with "
            "check.names = FALSE and save it again, or use the renamed ids in the sheet."
        )
    if sum(row[0] in ids for row in table.rows) > 1:
        return "The matrix has samples in rows. Transpose it, so that each row is a probe."
    for column, cells in sheet.table.items():
        if 2 * cells.isin(unused).sum() > len(cells):
            return f"The sheet's column '{column}' fits the matrix: set `sample_id: {column}`."
    others = f" Columns that the sheet does not list: {listing(unused)}." if unused else ""
    return f"Ids are compared as text. Correct them, or remove these rows from the sheet.{others}"
