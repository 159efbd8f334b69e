"""Where a matrix file keeps its header, its probe ids and each sample of the sheet."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from methvar.errors import InputError, listing
from methvar.io import reader, text
from methvar.io.cells import heads_ids
from methvar.io.formats.frames import CPG, PROBE
from methvar.io.matrix.head import TURN_IT, MatrixTable, read_head
from methvar.io.matrix.headings import (
    Aliases,
    Column,
    as_r_name,
    known_names,
    match_samples,
    read_columns,
    split_heading,
    two_row_columns,
)
from methvar.io.numbers import AMBIGUOUS, BELOW, as_number
from methvar.io.parts import Source
from methvar.io.sample_files import find_value_files, sample_name, value_files
from methvar.io.sheet import Sheet

_SIGNALS = ("methylated", "unmethylated")
_OPTIONAL = ("detection", "score", "beads", "beads_b")
_PLANES = {"values": "betas", "score": "detection", "beads_b": "beads"}
_CLEARLY_M = 1.5
_PROBE_HEADING = re.compile(r"(probe|cpg|ilmn|target) ?(id|name)?s?|(id|composite element) ref")


@dataclass(frozen=True, kw_only=True)
class MatrixLayout(MatrixTable):
    source: Source
    decimal: str
    columns: dict[str, list[int]]  # by measure, in the sheet's order; a `score` is 1 - p
    left_out: list[str]  # the file's other samples, and its annotation
    files: list[Path] = field(default_factory=list)  # of a folder, one for each name of `header`

    @property
    def wanted(self) -> list[int]:
        return [at for columns in self.columns.values() for at in columns]

    @property
    def p_values(self) -> list[int]:
        return self.columns.get("detection", [])

    @property
    def planes(self) -> list[str]:
        return list(dict.fromkeys(_PLANES.get(measure, measure) for measure in self.columns))


def _match(
    table: MatrixTable, measure: str, samples: list[str], aliases: Aliases
) -> dict[str, int]:
    names = {at: name for at, (name, held) in table.headings.items() if held == measure}
    return match_samples(names, samples, aliases, table.path) if names else {}


def _first_numbers(table: MatrixTable, columns: Iterable[int]) -> np.ndarray:
    numbers = (as_number(cell.lstrip(BELOW)) for cell in table.cells(*columns))
    return np.array([number for number in numbers if number is not None])


def read_layout(
    path: Path, sheet: Sheet, source: Source = "betas", aliases: Aliases | None = None
) -> MatrixLayout:
    """Reads only the file's start, so it is quick enough to run before any job.

    `aliases` gives samples' other names. It may cover samples that the sheet leaves out.
    """
    if path.is_dir():
        return _folder_layout(path, find_value_files(path, sheet), source)
    table = table_start(path, known_names(sheet.table.index, aliases or {}))
    return _layout(table, sheet, source, aliases or {})


def own_layout(path: Path, source: Source) -> tuple[list[str], MatrixLayout]:
    """The samples of a matrix or a folder that has no sheet, and where they are."""
    if path.is_dir():
        files = value_files(path)
        names = pd.Index(map(sample_name, files))
        if not files or names.has_duplicates:
            raise InputError(
                f"{path} must hold one text file for each sample, each under a name of its own. "
                f"It holds {listing(file.name for file in files)}."
            )
        return list(names), _folder_layout(path, dict(zip(names, files, strict=True)), source)
    table = table_start(path, set())
    samples = _own_samples(table)
    layout = _layout(table, Sheet(pd.DataFrame(index=samples), str(path)), source, {})
    is_unnamed = len(samples) == 1 and not split_heading(samples[0]).name  # headed `Beta_value`
    return [sample_name(path)] if is_unnamed else samples, layout


def one_sample_layout(file: Path, source: Source) -> MatrixLayout:
    samples, layout = own_layout(file, source)
    if len(samples) > 1 or layout.turned:
        raise InputError(
            f"{file} has the columns {listing(samples)}, but each file of a folder must hold the "
            "probes of one sample. Move it, or name the matrix itself."
        )
    return layout


def _folder_layout(folder: Path, files: dict[str, Path], source: Source) -> MatrixLayout:
    first = one_sample_layout(next(iter(files.values())), source)
    return replace(
        first,
        path=folder,
        header=list(files),
        columns={measure: list(range(len(files))) for measure in first.columns},
        left_out=[],
        files=list(files.values()),
    )


def _own_samples(table: MatrixTable) -> list[str]:
    """The columns of numbers; only those headed as betas, if any are."""

    def holds_values(at: int) -> bool:
        cells = table.cells(at)
        if at < table.probe_column and all(cell.isdigit() for cell in cells):  # row numbers
            return False
        return 2 * sum(as_number(cell.rstrip("%")) is None for cell in cells) <= len(cells)

    names = {at: name for at, (name, measure) in table.headings.items() if measure == "values"}
    headed = [at for at in names if split_heading(table.header[at]).name != table.header[at]]
    plain = [at for at in names if holds_values(at)]
    if not headed and not plain:
        raise InputError(
            f"{table.path} has no column of beta values. A matrix has a header row of sample ids, "
            "then a row per probe with its id first."
        )
    return list(dict.fromkeys(names[at] for at in headed or plain))


def _layout(table: MatrixTable, sheet: Sheet, source: Source, aliases: Aliases) -> MatrixLayout:
    samples, path, turned = list(sheet.table.index), table.path, table.turned
    columns = {}
    for measure in _SIGNALS if source == "signals" else ("values",):
        found = _match(table, measure, samples, aliases)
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
    names = {table.headings[at].name for at in used}
    return MatrixLayout(
        **vars(replace(table, sample=[])),  # which can be large, and is no longer needed
        source=source,
        decimal="," if any("," in cell for cell in table.cells(*used)) else ".",
        columns=columns,
        left_out=list(dict.fromkeys(n for n, _ in table.headings.values() if n not in names))
        + [n for n in (turned.left_out if turned else []) if not heads_ids(n)],
    )


def source_of(path: Path, aliases: Aliases) -> Source:
    """What a file holds, where no user says so: by its headings, then by its first values."""
    known = known_names([], aliases)
    table = table_start(path, known)
    signals = {name for name, measure in table.headings.values() if measure == "methylated"}
    values = {at: name for at, (name, measure) in table.headings.items() if measure == "values"}
    named = [at for at, name in values.items() if name.casefold() in known or name in signals]
    if len(signals) > len(named):
        return "signals"
    numbers = _first_numbers(table, named or values)
    both_signs = numbers.size and numbers.min() < -_CLEARLY_M and numbers.max() > _CLEARLY_M
    return "m_values" if both_signs else "betas"


def table_start(path: Path, known: set[str]) -> MatrixTable:
    head = read_head(path, known)
    first = _first_probe(head.sample, known)
    start = 0 if head.turned else _header_row(head.sample, known, first)
    if first is not None and (start is None or start >= first):
        return _headerless(head, first)
    below = [] if start is None else head.sample[start + 1 :]
    below = [row for row in below if not text.is_blank_or_comment(row)]
    if start is None or not below:
        raise InputError(
            f"{path} holds no table. A matrix has a header row of sample ids, then a row per "
            "probe with its id first."
        )
    header, line = reader.with_corner(head.sample[start], below), head.first_line + start
    table = replace(head, header=header, first_line=line + 1, sample=below)
    if text.folded(below[0][0]) == "composite element ref":
        line = head.first_line + head.sample.index(below[0])
        headings = two_row_columns(header, below[0])
        return replace(table, first_line=line + 1, sample=below[1:], headings=headings)
    probe_column = _probe_column(table, known)
    if CPG.fullmatch(header[probe_column]):
        raise InputError(
            f"{path} has no whole header: line {line} is the probe '{header[probe_column]}'. Put "
            "a row above the probes that names every column."
        )
    headings = read_columns(header, probe_column, known, path)
    return replace(table, probe_column=probe_column, headings=headings)


def _first_probe(rows: list[text.Row], known: set[str]) -> int | None:
    for at, row in enumerate(rows):
        if len(row) > 1 and PROBE.fullmatch(row[0]) and row[0].casefold() not in known:
            is_value = text.is_missing(row[1]) or as_number(row[1]) is not None
            return at if is_value else None
    return None


def _headerless(head: MatrixTable, first: int) -> MatrixTable:
    """The GDC's files hold a probe and its beta value. The sample takes the file's name."""
    rows = [row for row in head.sample[first:] if not text.is_blank_or_comment(row)]
    line, name = head.first_line + first, sample_name(head.path)
    if any(any(row[2:]) for row in rows):
        raise InputError(
            f"{head.path} has no header: line {line} is the probe '{rows[0][0]}'. Put a row of "
            "sample ids above it."
        )
    headings = {1: Column(name, "values")}
    return replace(head, header=["", name], first_line=line, sample=rows, headings=headings)


def _header_row(rows: list[text.Row], known: set[str], first_probe: int | None) -> int | None:
    """The row that names most samples; failing that, the first that looks like a header."""

    def named(row: text.Row) -> int:
        stems = (split_heading(cell).name for cell in row if cell[-1:].isalpha())
        return len(known.intersection(name.casefold() for name in (*row, *stems)))

    matches = [named(row) for row in rows[:first_probe]]
    return matches.index(max(matches)) if max(matches, default=0) > 1 else reader.find_header(rows)


def _probe_column(table: MatrixTable, known: set[str]) -> int:
    """The first column of CpGs; or one headed as probes; or the first with more than numbers."""
    headed, worded, height = [], [], len(table.sample)
    for at, name in enumerate(table.header):
        if name.casefold() in known or split_heading(name).name != name:
            continue
        cells = table.cells(at)
        if 2 * sum(bool(CPG.fullmatch(cell)) for cell in cells) > height:
            return at
        if _PROBE_HEADING.fullmatch(text.folded(name)) and 2 * len(set(cells)) > height:
            headed.append(at)
        elif any(as_number(cell) is None for cell in cells):
            worded.append(at)
    return next(iter(headed + worded), 0)


def _optional_columns(
    table: MatrixTable, samples: list[str], aliases: Aliases
) -> dict[str, list[int]]:
    columns = {}
    for measure in _OPTIONAL:
        found = _match(table, measure, samples, aliases)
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


def _holds_scores(table: MatrixTable) -> bool:
    """GenomeStudio's `Detection` is 1 - p, other programs' is p. Most probes are detected."""
    places = [at for at, column in table.headings.items() if column.measure == "score"]
    numbers = _first_numbers(table, places)
    says_score = "score" in table.header[places[0]].lower()
    return says_score or 2 * int((numbers > 0.5).sum()) > numbers.size


def _refuse_scores_called_p(table: MatrixTable, columns: list[int]) -> None:
    numbers = _first_numbers(table, columns)
    if numbers.size >= 50 and (numbers > 0.95).mean() > 0.9:
        raise InputError(
            f"{table.path}: nearly all of the first detection p-values are near 1, so either the "
            "arrays failed or these are GenomeStudio's scores, 1 - p. If they are scores, head "
            "the columns 'Detection Score'."
        )


def _refuse_grouped_digits(table: MatrixTable, columns: list[int]) -> None:
    """A spreadsheet's 5,001 or 5.001 would be misread as a signal of about five."""
    marked = [cell for cell in table.cells(*columns) if re.search(r"\d[.,]\d|\d{4}", cell)]
    if marked and all(re.fullmatch(AMBIGUOUS, cell) for cell in marked):
        raise InputError(
            f"{table.path}: signals such as '{marked[0]}' seem to have thousands separators. Save "
            "the file without them."
        )


def _refuse_other_source(
    table: MatrixTable, source: Source, absent: list[str], aliases: Aliases
) -> None:
    def all_have(measure: str) -> bool:
        return len(_match(table, measure, absent, aliases)) == len(absent)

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


def _why_absent(absent: list[str], table: MatrixTable, sheet: Sheet, aliases: Aliases) -> str:
    ids = sheet.table.index
    unused = dict.fromkeys(name for name, _ in table.headings.values() if name not in ids)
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
    if sum(row[0] in ids for row in table.sample) > 1:
        return f"The matrix has samples in rows. {TURN_IT}"
    if table.header[table.probe_column] in absent:
        return "The matrix has no column of probe ids, as when R's row names are not saved. Add it."
    for column, cells in sheet.table.items():
        if 2 * cells.isin(unused).sum() > len(cells):
            return f"The sheet's column '{column}' fits the matrix: set `sample_id: {column}`."
    others = f" Columns that the sheet does not list: {listing(unused)}." if unused else ""
    return f"Ids are compared as text. Correct them, or remove these rows from the sheet.{others}"
