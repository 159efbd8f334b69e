"""Parses the rows of a matrix file's table into numbers, a few megabytes at a time."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from methvar.errors import InputError, listing
from methvar.io import reader, text
from methvar.io.formats.frames import Frame, as_lines, as_text, is_numeric
from methvar.io.geo.header import TABLE_END, cut_short
from methvar.io.matrix.head import TABLE_ENDS
from methvar.io.matrix.layout import MatrixLayout
from methvar.progress import in_order
from methvar.stats.arrays import Array

MAX_PROBE_ID = 200
MAX_OTHER_LINES = 1_100_000  # a spreadsheet may save all of its million empty rows
_ROWS_ABOVE, _FEWEST_VALUES = 1000, 20  # that a last value's length is compared with
_PLAIN_ID = rf"^\w[!-~]{{0,{MAX_PROBE_ID - 1}}}$"
_BELOW = "<≤= "
_NULLS = [spell(cell) for cell in text.MISSING_CELLS for spell in (str, str.lower, str.upper)]

Block = tuple[pa.StringArray, Array]


def row_blocks(layout: MatrixLayout, threads: int) -> Iterator[Block]:
    """Probe ids, and the layout's wanted columns, of a file with probes in rows."""

    def parse(numbered: tuple[int, str]) -> tuple[int, Block]:
        line, chunk = numbered
        return line, _parse_quickly(chunk, layout) or _parse_by_line(chunk, line, layout)

    frame = reader.open_frame(layout.path) if layout.header_line == 1 else None
    parsed = (
        _frame_blocks(frame, layout) if frame else in_order(parse, _table_chunks(layout), threads)
    )
    rows = 0
    for line, (probes, values) in parsed:
        if line - rows > MAX_OTHER_LINES:
            raise InputError(
                f"{layout.path} has over {MAX_OTHER_LINES:,} lines with no probe. Delete them."
            )
        rows += len(probes)
        if len(probes):
            yield probes, values


def _frame_blocks(frame: Frame, layout: MatrixLayout) -> Iterator[tuple[int, Block]]:
    """Numbers are taken as they are. Anything else is read as its text would be."""
    line = 2
    for batch in frame.batches():
        probes, wanted = as_text(batch[layout.probe_column]), [batch[at] for at in layout.wanted]
        if _are_plain(probes) and all(map(is_numeric, wanted)):
            yield line, (probes, _stacked(wanted))
        else:
            chunk = as_lines(batch)
            yield line, _parse_quickly(chunk, layout) or _parse_by_line(chunk, line, layout)
        line += len(probes)


def _table_chunks(layout: MatrixLayout) -> Iterator[tuple[int, str]]:
    """The text between the header and the table's end, with each chunk's first line number."""
    line, end = 1, TABLE_ENDS.get(layout.form)
    for chunk in reader.text_blocks(layout.path):
        while line <= layout.header_line and chunk:
            chunk, line = chunk.partition("\n")[2], line + 1
        if end and (at := f"\n{chunk}".find(f"\n{end}")) >= 0:
            yield line, chunk[:at]
            return
        ends = chunk.count("\n")
        if layout.form == "plain" and not chunk.endswith("\n"):
            _check_last_line(chunk, line + ends, layout)
        yield line, chunk
        line += ends
    if layout.form == "series matrix":
        raise cut_short(layout.path, TABLE_END)


def _check_last_line(chunk: str, line: int, layout: MatrixLayout) -> None:
    rows = chunk.rsplit("\n", _ROWS_ABOVE + 1)[-_ROWS_ABOVE - 1 :]
    *above, last = (row.split(layout.separator) for row in rows)
    alike = next((own for own in layout.columns.values() if len(last) - 1 in own), None)
    if alike and len(last) >= len(layout.header):
        others = [row[at] for row in above if len(row) == len(last) for at in alike]
        require_whole_cell(last[-1], others, line, layout)


def require_whole_cell(cell: str, others: list[str], line: int, layout: MatrixLayout) -> None:
    """For the last of a file with no final line end, which some programs leave out anyway."""
    cell, others = cell.strip(), list(map(str.strip, others))
    if cell and text.is_missing(cell):
        return
    # Most programs drop trailing zeros, so a length that is only rare proves nothing.
    lengths = [len(other) for other in others if not text.is_missing(other)]
    is_short = len(lengths) >= _FEWEST_VALUES and len(cell) < min(lengths)
    if (is_short or cell.endswith((".", ","))) if cell else "" not in others:
        raise InputError(
            f"{layout.path} seems cut: it stops inside line {line}, at the value '{cell}'. Copy it "
            "again, or end it with a line break if it is whole."
        )


def _are_plain(probes: pa.Array) -> bool:
    return bool(pc.all(pc.match_substring_regex(probes, _PLAIN_ID)).as_py())


def _stacked(columns: list[pa.Array]) -> Array:
    floats = [column.cast(pa.float32(), safe=False) for column in columns]
    return pa.record_batch(floats, [""] * len(floats)).to_tensor(null_to_nan=True).to_numpy()


def numbers(cells: pa.Array, is_p: bool = False) -> Array:
    """Raises ArrowInvalid where a cell needs a closer look."""
    if is_p:
        cells = pc.if_else(pc.starts_with(cells, ">"), "1", pc.utf8_ltrim(cells, _BELOW))
    cells = pc.if_else(pc.is_in(cells, pa.array(_NULLS)), None, cells)
    return pc.replace_substring(cells, ",", ".").cast(pa.float32()).to_numpy(zero_copy_only=False)


def _parse_quickly(chunk: str, layout: MatrixLayout) -> Block | None:
    """None where a line needs a closer look."""
    probe, samples = str(layout.probe_column), [str(at) for at in layout.wanted]
    has_bounds = bool(layout.p_values) and any(sign in chunk for sign in "<≤>")
    bounded = [str(at) for at in layout.p_values if has_bounds]
    try:
        table = csv.read_csv(
            pa.BufferReader(chunk.encode()),
            csv.ReadOptions(
                column_names=[str(at) for at in range(len(layout.header))],
                use_threads=False,
                block_size=4 * reader.MAX_LINE,
            ),
            csv.ParseOptions(delimiter=layout.separator),
            csv.ConvertOptions(
                column_types=dict.fromkeys(samples, pa.float32())
                | dict.fromkeys([probe, *bounded], pa.string()),
                include_columns=[probe, *samples],
                null_values=_NULLS,
                decimal_point=layout.decimal,
            ),
        ).combine_chunks()
        for name in bounded:
            p_values = pa.array(numbers(table[name], is_p=True))
            table = table.set_column(table.schema.get_field_index(name), name, p_values)
    except pa.ArrowInvalid:
        return None
    # A stray quote would join the lines up to the next one.
    joined = '"' in chunk and len(table) <= chunk.rstrip("\n").count("\n")
    if joined or not _are_plain(table[probe]):
        return None
    values = table.select(samples).to_batches()[0].to_tensor(null_to_nan=True).to_numpy()
    return table[probe].chunk(0), values


def _parse_by_line(chunk: str, first_line: int, layout: MatrixLayout) -> Block:
    """Reads what the fast parser does not (blank rows, padded cells), or names the bad cell."""
    probes, values, width, wanted = [], [], len(layout.header), layout.wanted
    p_values = set(layout.p_values)
    needed = max(at for at, name in enumerate(layout.header) if name) + 1
    for line, content in enumerate(chunk.split("\n"), first_line):
        if not content.strip(layout.separator):
            continue
        row = text.split_rows([content], layout.separator, layout.path)[0]
        if text.is_blank_or_comment(row) or text.is_note(row, layout.separator):
            continue
        place = f"{layout.path}, line {line}"
        if len(row) < needed or any(row[width:]):
            raise InputError(
                f"{place}: {len(row)} cells where the header calls for {width}. Check that the "
                "file was not cut, close any quote, and write NA for a missing value."
            )
        probe = row[layout.probe_column]
        if not 0 < len(probe) <= MAX_PROBE_ID:
            raise InputError(f"{place}: a probe needs an id of 1 to {MAX_PROBE_ID} characters.")
        probes.append(probe)
        values.append(
            [
                value(row[at], f"{place}, sample '{layout.header[at]}'", at in p_values)
                for at in wanted
            ]
        )
    with np.errstate(over="ignore"):
        block = np.array(values, dtype=np.float32).reshape(-1, len(wanted))
    return pa.array(probes, pa.string()), block


def value(cell: str, place: str, is_p: bool) -> float:
    """A p-value written as a bound, such as `<1E-16`, is the largest that the bound allows."""
    if is_p and not text.is_missing(cell):
        cell = "1" if cell.startswith(">") else cell.lstrip(_BELOW) or cell
    try:
        return float(cell.replace(",", ".").replace("−", "-").replace("_", " "))
    except ValueError:
        if text.is_missing(cell):
            return np.nan
    remedy = "Write NA for a missing value."
    if re.fullmatch(r"[\d.,]+ ?%", cell):
        remedy = "Write beta values as fractions from 0 to 1."
    raise InputError(f"{place}: {listing([cell])} is not a number. {remedy}")
