"""Streams a matrix file as blocks of checked values."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from methvar.errors import InputError, listing
from methvar.io.formats import r_data
from methvar.io.matrix.by_sample import folder_blocks, turned_blocks
from methvar.io.matrix.layout import MatrixLayout
from methvar.io.matrix.rows import row_blocks
from methvar.io.parts import Source
from methvar.io.text import SUMMARY_ROW
from methvar.stats.arrays import Array
from methvar.stats.scales import m_to_beta

MAX_PROBES, MAX_VALUES = 30_000_000, 20_000_000_000
LOWEST_BETA, HIGHEST_BETA = np.float32(-0.01), np.float32(1.01)  # normalisation overshoots
_CHECKED_BLOCKS = {2 * 8**power for power in range(8)}  # so that endless repeats stop early
_LARGEST_M = 40
_LARGEST_LOG_SIGNAL = 20
_SIGNAL = (-1e9, 1e9, "a signal")  # subtracting a background leaves some below 0
_FRACTION = (0, 1, "a detection p-value or score, which lies within 0 to 1")
_COUNT = (0, 1e9, "a bead count")
_LIMITS = {
    "methylated": _SIGNAL,
    "unmethylated": _SIGNAL,
    "detection": _FRACTION,
    "score": _FRACTION,
    "beads": _COUNT,
    "beads_b": _COUNT,
}


def matrix_blocks(
    layout: MatrixLayout, threads: int = 1, scratch: Path | None = None
) -> Iterator[tuple[pa.StringArray, dict[str, Array]]]:
    """Probe ids, and probes x samples for each plane. Some checks only fail after the last.

    A block with betas just outside 0 to 1 has a plane `clipped` that marks them. Values that come
    by sample wait in `scratch`, or else in the system's temporary folder.
    """
    ids, rows = [], 0
    low, high = np.inf, -np.inf
    for probes, measures in _probe_rows(layout, threads, scratch):
        values = measures["methylated" if layout.source == "signals" else "values"]
        low = np.fmin.reduce(values, axis=None, initial=low)
        high = np.fmax.reduce(values, axis=None, initial=high)
        if layout.source != "signals":
            _check_range(probes, values, (low, high), layout)
        _check_limits(probes, measures, layout)
        ids.append(probes)
        if len(ids) in _CHECKED_BLOCKS:
            _refuse_repeats(ids, layout)
        if (rows := rows + len(probes)) > (most := min(MAX_PROBES, MAX_VALUES // values.shape[1])):
            raise InputError(f"{layout.path} has over {most:,} probes. Filter or split it.")
        yield probes, _planes(measures, layout.source)
    r_data.forget()
    _check_scale(low, high, layout)
    _refuse_repeats(ids, layout)


def _refuse_repeats(ids: list[pa.StringArray], layout: MatrixLayout) -> None:
    if len(pc.unique(every := pa.chunked_array(ids))) == len(every):
        return
    counts = pc.value_counts(every)
    if repeated := counts.filter(pc.greater(counts.field("counts"), 1)).field("values").to_pylist():
        raise InputError(
            f"{layout.path} repeats the probes {listing(repeated)}. Keep one row of each."
        )


def _probe_rows(
    layout: MatrixLayout, threads: int, scratch: Path | None
) -> Iterator[tuple[pa.StringArray, dict[str, Array]]]:
    """The parsed blocks without a spreadsheet's summary rows, which would pass for probes."""
    if layout.files:
        blocks = folder_blocks(layout, threads, scratch)
    elif layout.turned:
        blocks = turned_blocks(layout, layout.turned, scratch)
    else:
        blocks = row_blocks(layout, threads)
    for probes, block in blocks:
        parts = np.split(block, len(layout.columns), axis=1)
        measures = dict(zip(layout.columns, parts, strict=True))
        summary = pc.match_substring_regex(probes, f"^{SUMMARY_ROW}$")
        kept = ~summary.to_numpy(zero_copy_only=False)
        if kept.all():
            yield probes, measures
        elif kept.any():
            yield probes.filter(kept), {name: values[kept] for name, values in measures.items()}


def _planes(measures: dict[str, Array], source: Source) -> dict[str, Array]:
    if source == "signals":
        planes = {name: measures[name] for name in ("methylated", "unmethylated")}
    elif source == "m_values":
        planes = {"betas": m_to_beta(measures["values"]).astype(np.float32)}
    else:
        planes = {"betas": (betas := measures["values"])}
        if (outside := (betas < 0) | (betas > 1)).any():
            planes = {"betas": betas.clip(0, 1), "clipped": outside}
    if "detection" in measures:
        planes["detection"] = measures["detection"]
    if "score" in measures:
        # Rounded to what float32 holds near 1, so that a score of 0.95 is not p > 0.05.
        planes["detection"] = (1 - measures["score"].astype(float)).round(7).astype(np.float32)
    if beads := [measures[name] for name in ("beads", "beads_b") if name in measures]:
        planes["beads"] = np.fmin.reduce(beads)
    return planes


def _check_limits(probes: pa.StringArray, measures: dict[str, Array], layout: MatrixLayout) -> None:
    for measure, (least, most, what) in _LIMITS.items():
        values = measures.get(measure)
        if values is not None and (wrong := (values < least) | (values > most)).any():
            row, column = np.argwhere(wrong)[0]
            raise InputError(
                f"{layout.path}, probe '{probes[row]}', column "
                f"'{layout.header[layout.columns[measure][column]]}': {values[row, column]!s} "
                f"cannot be {what}. Check that the headings fit the columns."
            )


def _check_scale(low: float, high: float, layout: MatrixLayout) -> None:
    if low > high:
        raise InputError(f"{layout.path} has no values for the samples of the sheet.")
    seen = f"{layout.path}: values run from {low:.4g} to {high:.4g}, so they look like"
    if layout.source == "m_values" and low >= LOWEST_BETA and high <= HIGHEST_BETA:
        raise InputError(f"{seen} beta values, not M-values. Give the file as `betas`.")
    if layout.source == "signals" and high <= _LARGEST_LOG_SIGNAL:
        raise InputError(
            f"{seen} beta values or logarithms, not signals. Give the intensities as scanned, or "
            "one column for each sample as `betas`."
        )


def _check_range(
    probes: pa.StringArray,
    values: Array,
    seen: tuple[float, float],
    layout: MatrixLayout,
) -> None:
    if layout.source == "betas":
        wrong = (values < LOWEST_BETA) | (values > HIGHEST_BETA)
    else:
        wrong = np.isfinite(values) & (np.abs(values) > _LARGEST_M)
    if not wrong.any():
        return
    row, column = np.argwhere(wrong)[0]
    low, high = seen
    if wrong.mean() < 0.02 or (low > -0.5 and high < 1.5):
        likely = "Most fit, so correct the others or write NA for them."
    elif low < LOWEST_BETA and high <= _LARGEST_M:
        likely = "They look like M-values: give the file as `m_values`."
    elif low >= LOWEST_BETA and high <= 100:
        likely = "They look like percentages: divide them by 100 and give the file as `betas`."
    else:
        likely = (
            "They look like intensities or counts: compute beta values from them first, or "
            "head them as methylated and unmethylated and give the file as `signals`."
        )
    limits = "0 to 1" if layout.source == "betas" else f"-{_LARGEST_M} to {_LARGEST_M}"
    raise InputError(
        f"{layout.path}: values run from {low:.4g} to {high:.4g}, but `{layout.source}` lie within "
        f"{limits} (first outside: {values[row, column]!s} for probe '{probes[row]}', sample "
        f"'{layout.header[layout.columns['values'][column]]}'). {likely}"
    )
