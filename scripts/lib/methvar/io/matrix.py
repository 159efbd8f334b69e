"""Streams a matrix file as blocks of checked beta values."""

import re
from collections.abc import Iterator
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.matrix_layout import MatrixLayout
from methvar.stats.arrays import Array
from methvar.stats.scales import m_to_beta

MAX_PROBES = 30_000_000
MAX_PROBE_ID = 200
_LARGEST_M = 40

Source = Literal["betas", "m_values"]
Block = tuple[pa.StringArray, Array]


def beta_blocks(layout: MatrixLayout, source: Source) -> Iterator[Block]:
    """Probe ids and probes x samples. Some checks can only fail after the last block."""
    path, line, ids = layout.path, 1, []
    low, high = np.inf, -np.inf
    for chunk in text.text_blocks(path):
        while line <= layout.header_line and chunk:
            chunk, line = chunk.partition("\n")[2], line + 1
        probes, values = _parse_quickly(chunk, layout) or _parse_by_line(chunk, line, layout)
        line += chunk.count("\n")
        low = np.fmin.reduce(values, axis=None, initial=low)
        high = np.fmax.reduce(values, axis=None, initial=high)
        _check_range(probes, values, (low, high), source, layout)
        ids.append(probes)
        if sum(map(len, ids)) > MAX_PROBES:
            raise InputError(f"{path} has over {MAX_PROBES:,} probes. Filter or split it.")
        yield probes, values if source == "betas" else m_to_beta(values).astype(np.float32)
    if low > high:
        raise InputError(f"{path} has no values for the samples of the sheet.")
    if source == "m_values" and low >= 0 and high <= 1:
        raise InputError(
            f"{path}: values run from {low:.4g} to {high:.4g}, so they look like beta values, not "
            "M-values. Give the file as `betas`."
        )
    counts = pc.value_counts(pa.chunked_array(ids))
    if repeated := counts.filter(pc.greater(counts.field("counts"), 1)).field("values").to_pylist():
        raise InputError(f"{path} repeats the probes {listing(repeated)}. Keep one row of each.")


def _parse_quickly(chunk: str, layout: MatrixLayout) -> Block | None:
    """None where a line needs a closer look."""
    probe, samples = str(layout.probe_column), [str(at) for at in layout.sample_columns]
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
                null_values=text.MISSING_CELLS,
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
    probes, values, width = [], [], len(layout.header)
    needed = max(at for at, name in enumerate(layout.header) if name) + 1
    for line, content in enumerate(chunk.split("\n"), first_line):
        row = text.split_rows([content], layout.separator, layout.path)[0]
        if text.is_blank_or_comment(row):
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
        values.append([_value(row[at], layout.header[at], place) for at in layout.sample_columns])
    with np.errstate(over="ignore"):
        block = np.array(values, dtype=np.float32).reshape(-1, len(layout.sample_columns))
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


def _check_range(
    probes: pa.StringArray,
    values: Array,
    seen: tuple[float, float],
    source: Source,
    layout: MatrixLayout,
) -> None:
    if source == "betas":
        wrong = (values < 0) | (values > 1)
    else:
        wrong = np.isfinite(values) & (np.abs(values) > _LARGEST_M)
    if not wrong.any():
        return
    row, column = np.argwhere(wrong)[0]
    low, high = seen
    if wrong.mean() < 0.02 or (low > -0.5 and high < 1.5):
        likely = "Most fit, so correct the others or write NA for them."
    elif low < 0 and high <= _LARGEST_M:
        likely = "They look like M-values: give the file as `m_values`."
    elif low >= 0 and high <= 100:
        likely = "They look like percentages: divide them by 100 and give the file as `betas`."
    else:
        likely = "They look like intensities or counts: compute beta values from them first."
    limits = "0 to 1" if source == "betas" else f"-{_LARGEST_M} to {_LARGEST_M}"
    raise InputError(
        f"{layout.path}: values run from {low:.4g} to {high:.4g}, but `{source}` lie within "
        f"{limits} (first outside: {values[row, column]!s} for probe '{probes[row]}', sample "
        f"'{layout.header[layout.sample_columns[column]]}'). {likely}"
    )
