"""Parses the rows of a matrix file's table into numbers, a few megabytes at a time."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.geo.header import TABLE_END, cut_short
from methvar.io.matrix_head import TABLE_ENDS
from methvar.io.matrix_layout import MatrixLayout
from methvar.progress import in_order
from methvar.stats.arrays import Array

MAX_PROBE_ID = 200
MAX_OTHER_LINES = 1_100_000  # a spreadsheet may save all of its million empty rows
_NULLS = [spell(cell) for cell in text.MISSING_CELLS for spell in (str, str.lower, str.upper)]

Block = tuple[pa.StringArray, Array]


def parsed_blocks(
    layout: MatrixLayout, threads: int
) -> Iterator[tuple[pa.StringArray, dict[str, Array]]]:
    """Probe ids, and probes x samples for each measure of the layout."""

    def parse(numbered: tuple[int, str]) -> tuple[int, Block]:
        line, chunk = numbered
        return line, _parse_quickly(chunk, layout) or _parse_by_line(chunk, line, layout)

    rows = 0
    for line, (probes, values) in in_order(parse, _table_chunks(layout), threads):
        if line - rows > MAX_OTHER_LINES:
            raise InputError(
                f"{layout.path} has over {MAX_OTHER_LINES:,} lines with no probe. Delete them."
            )
        rows += len(probes)
        if len(probes):
            parts = np.split(values, len(layout.columns), axis=1)
            yield probes, dict(zip(layout.columns, parts, strict=True))


def _table_chunks(layout: MatrixLayout) -> Iterator[tuple[int, str]]:
    """The text between the header and the table's end, with each chunk's first line number."""
    line, end = 1, TABLE_ENDS.get(layout.form)
    for chunk in text.text_blocks(layout.path):
        while line <= layout.header_line and chunk:
            chunk, line = chunk.partition("\n")[2], line + 1
        if end and (at := f"\n{chunk}".find(f"\n{end}")) >= 0:
            yield line, chunk[:at]
            return
        yield line, chunk
        line += chunk.count("\n")
    if layout.form == "series matrix":
        raise cut_short(layout.path, TABLE_END)


def _wanted(layout: MatrixLayout) -> list[int]:
    return [at for columns in layout.columns.values() for at in columns]


def _parse_quickly(chunk: str, layout: MatrixLayout) -> Block | None:
    """None where a line needs a closer look."""
    probe, samples = str(layout.probe_column), [str(at) for at in _wanted(layout)]
    try:
        table = csv.read_csv(
            pa.BufferReader(chunk.encode()),
            csv.ReadOptions(
                column_names=[str(at) for at in range(len(layout.header))],
                use_threads=False,
                block_size=4 * text.MAX_LINE,
            ),
            csv.ParseOptions(delimiter=layout.separator),
            csv.ConvertOptions(
                column_types={probe: pa.string()} | dict.fromkeys(samples, pa.float32()),
                include_columns=[probe, *samples],
                null_values=_NULLS,
                decimal_point=layout.decimal,
            ),
        ).combine_chunks()
    except pa.ArrowInvalid:
        return None
    plain_id = rf"^\w[!-~]{{0,{MAX_PROBE_ID - 1}}}$"
    if not pc.all(pc.match_substring_regex(table[probe], plain_id)).as_py():
        return None
    values = table.select(samples).to_batches()[0].to_tensor(null_to_nan=True).to_numpy()
    return table[probe].chunk(0), values


def _parse_by_line(chunk: str, first_line: int, layout: MatrixLayout) -> Block:
    """Reads what the fast parser does not (blank rows, padded cells), or names the bad cell."""
    probes, values, width, wanted = [], [], len(layout.header), _wanted(layout)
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
                "file is whole, and write NA for a missing value."
            )
        probe = row[layout.probe_column]
        if not 0 < len(probe) <= MAX_PROBE_ID:
            raise InputError(f"{place}: a probe needs an id of 1 to {MAX_PROBE_ID} characters.")
        probes.append(probe)
        values.append([_value(row[at], layout.header[at], place) for at in wanted])
    with np.errstate(over="ignore"):
        block = np.array(values, dtype=np.float32).reshape(-1, len(wanted))
    return pa.array(probes, pa.string()), block


def _value(cell: str, sample: str, place: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-").replace("_", " "))
    except ValueError:
        if text.is_missing(cell):
            return np.nan
    remedy = "Write NA for a missing value."
    if re.fullmatch(r"[\d.,]+ ?%", cell):
        remedy = "Write beta values as fractions from 0 to 1."
    raise InputError(f"{place}, sample '{sample}': {listing([cell])} is not a number. {remedy}")
