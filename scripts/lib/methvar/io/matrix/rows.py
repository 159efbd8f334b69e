"""Parses the rows of a matrix file's table into numbers, a few megabytes at a time."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from methvar.errors import InputError
from methvar.io import reader, text
from methvar.io.formats.frames import Frame, as_lines, as_text, is_numeric
from methvar.io.matrix.layout import MatrixLayout
from methvar.io.numbers import decimals, without_bounds
from methvar.progress import in_order
from methvar.stats.arrays import Array

MAX_PROBE_ID = 200
MAX_OTHER_LINES = 1_100_000  # a spreadsheet may save all of its million empty rows
_ROWS_ABOVE, _FEWEST_VALUES = 1000, 20  # that a last value's length is compared with
_PLAIN_ID = rf"^\w[!-~]{{0,{MAX_PROBE_ID - 1}}}$"

Block = tuple[pa.StringArray, Array]


def row_blocks(layout: MatrixLayout, threads: int) -> Iterator[Block]:
    """Probe ids, and the layout's wanted columns, of a file with probes in rows."""

    def parse(numbered: tuple[int, str]) -> tuple[int, Block]:
        line, chunk = numbered
        return line, _parse_quickly(chunk, layout) or _parse_by_line(chunk, line, layout)

    frame = reader.open_frame(layout.path) if layout.first_line == 2 else None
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
            yield line, (probes, _stacked([own.cast(pa.float32(), safe=False) for own in wanted]))
        else:
            chunk = as_lines(batch)
            yield line, _parse_quickly(chunk, layout) or _parse_by_line(chunk, line, layout)
        line += len(probes)


def _table_chunks(layout: MatrixLayout) -> Iterator[tuple[int, str]]:
    for line, chunk in layout.blocks():
        if not layout.end and not chunk.endswith("\n"):
            _check_last_line(chunk, line + chunk.count("\n"), layout)
        yield line, chunk


def _check_last_line(chunk: str, line: int, layout: MatrixLayout) -> None:
    rows = chunk.rsplit("\n", _ROWS_ABOVE + 1)[-_ROWS_ABOVE - 1 :]
    *above, last = (row.split(layout.separator) for row in rows)
    alike = next((own for own in layout.columns.values() if len(last) - 1 in own), None)
    if alike and len(last) >= len(layout.header):
        others = [row[at] for row in above if len(row) == len(last) for at in alike]
        require_whole_cell(last[-1], others, line, layout)


def require_whole_cell(cell: str, others: list[str], line: int, layout: MatrixLayout) -> None:
    """Refuses a last value that looks cut. Some programs just omit the final line end."""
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
    return pa.record_batch(columns, [""] * len(columns)).to_tensor(null_to_nan=True).to_numpy()


def _parse_quickly(chunk: str, layout: MatrixLayout) -> Block | None:
    """None if the chunk needs `_parse_by_line`."""
    has_bounds = bool(layout.p_values) and any(sign in chunk for sign in "<≤>")
    bounded = layout.p_values if has_bounds else []
    types = dict.fromkeys(layout.wanted, pa.float32())
    types |= dict.fromkeys([*bounded, layout.probe_column], pa.string())
    table = layout.parse_quickly(chunk, types, layout.decimal)
    if table is None or not _are_plain(table.columns[-1]):
        return None
    *columns, probes = table.to_batches()[0].columns
    try:
        for at, column in enumerate(columns):
            if not is_numeric(column):
                columns[at] = pa.array(decimals(without_bounds(column), place=str))
    except InputError:  # only parsing by line can name the cell's line
        return None
    return probes, _stacked(columns)


def _parse_by_line(chunk: str, first_line: int, layout: MatrixLayout) -> Block:
    """Reads what the fast parser does not (blank rows, padded cells), or names the bad cell."""
    probes, cells, wanted = {}, [], layout.wanted
    for line, _, row in layout.parse_by_line(chunk, first_line):
        if text.is_note(row, layout.separator):
            continue
        layout.require_width(row, line, layout.named_width)
        probe = probes[line] = row[layout.probe_column]
        if not 0 < len(probe) <= MAX_PROBE_ID:
            needed = f"an id of 1 to {MAX_PROBE_ID} characters"
            raise InputError(f"{layout.path}, line {line}: a probe needs {needed}.")
        cells += [row[at] for at in wanted]

    def place(at: int) -> str:
        row, column = divmod(at, len(wanted))
        return f"{layout.path}, line {list(probes)[row]}, sample '{layout.header[wanted[column]]}'"

    texts = pa.array(cells, pa.string())
    if layout.p_values:
        is_p = np.tile(np.isin(wanted, layout.p_values), len(probes))
        texts = pc.if_else(is_p, without_bounds(texts), texts)
    return pa.array(probes.values(), pa.string()), decimals(texts, place).reshape(-1, len(wanted))
