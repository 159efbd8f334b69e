"""Values that come a sample at a time, from a folder or from rows, as blocks of probes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from methvar.errors import InputError
from methvar.io import reader
from methvar.io.disk_matrix import DiskMatrix
from methvar.io.formats.frames import Frame, as_text, is_numeric, rows_per_batch
from methvar.io.matrix.layout import MatrixLayout, one_sample_layout
from methvar.io.matrix.rows import Block, require_whole_cell, row_blocks
from methvar.io.matrix.turned import Turned, split_line
from methvar.io.numbers import decimals, without_bounds
from methvar.progress import in_order
from methvar.stats.arrays import Array
from methvar.stats.blocks import FOR_TRANSFER, blocks, spans

_COLUMNS_AT_ONCE = 5000


def _through_disk(
    probes: pa.StringArray, rows: Iterable[tuple[int, Array]], height: int, scratch: Path | None
) -> Iterator[Block]:
    """Each of the numbered rows becomes a column, so memory holds one sample at a time."""
    with TemporaryDirectory(dir=scratch) as folder:
        matrix = DiskMatrix.blank(Path(folder) / "by_sample.npy", height, len(probes))
        for number, values in rows:
            matrix.put([number], values[None])
        for span in blocks(len(probes), height, 2 * FOR_TRANSFER):
            yield probes[span], np.ascontiguousarray(matrix.take(np.arange(height), span).T)


def folder_blocks(layout: MatrixLayout, threads: int, scratch: Path | None) -> Iterator[Block]:
    def read(file: Path) -> Block:
        own = one_sample_layout(file, layout.source)
        if list(own.columns) != list(layout.columns):
            raise InputError(f"{file} has other columns than {layout.files[0]}. Make them alike.")
        ids, values = zip(*row_blocks(own, 1), strict=True)
        return pa.concat_arrays(ids), np.concatenate(values)

    probes, _ = read(layout.files[0])

    def rows() -> Iterator[tuple[int, Array]]:
        for sample, (own, values) in enumerate(in_order(read, layout.files, threads)):
            if not own.equals(probes):
                places = pc.index_in(probes, own)
                if len(own) != len(probes) or places.null_count:
                    raise InputError(
                        f"{layout.files[sample]} has other probes ({len(own):,}) than "
                        f"{layout.files[0]} ({len(probes):,}). Check that both are whole, and make "
                        "a cohort of each platform."
                    )
                values = values[places.to_numpy()]
            for measure, column in enumerate(values.T):
                yield measure * len(layout.files) + sample, column

    yield from _through_disk(probes, rows(), len(layout.wanted), scratch)


def turned_blocks(layout: MatrixLayout, turned: Turned, scratch: Path | None) -> Iterator[Block]:
    probes = pa.array([turned.header[at] for at in turned.probes])
    if frame := reader.open_frame(layout.path):
        yield from _frame_columns(frame, probes, layout, turned)
    else:
        yield from _through_disk(probes, _lines(layout, turned), len(layout.wanted), scratch)


def _lines(layout: MatrixLayout, turned: Turned) -> Iterator[tuple[int, Array]]:
    numbered, places = {at: row for row, at in enumerate(layout.wanted)}, pa.array(turned.probes)

    def values(line: int, content: str, is_p: bool) -> Array:
        def place(at: int) -> str:
            return f"{layout.path}, line {line}, probe '{turned.header[turned.probes[at]]}'"

        cells = split_line(content, layout.separator)
        turned.require_width(cells, line, turned.named_width)
        if not content.endswith("\n") and len(cells) == turned.probes[-1] + 1:
            require_whole_cell(cells[-1], cells[turned.probes[0] : -1], line, layout)
        texts = pa.array(cells).take(places)
        return decimals(without_bounds(texts) if is_p else texts, place)

    for at, (line, content, _) in enumerate(turned.lines(), 1):
        if at in numbered:
            yield numbered[at], values(line, content, at in layout.p_values)


def _frame_columns(
    frame: Frame, probes: pa.StringArray, layout: MatrixLayout, turned: Turned
) -> Iterator[Block]:
    rows = np.array(layout.wanted) - 1

    def values(at: int, column: pa.Array) -> Array:
        if is_numeric(column):
            return column.to_numpy(zero_copy_only=False)[rows]
        place = f"{layout.path}, probe '{turned.header[at]}', sample"
        cells = as_text(column).take(rows)
        return decimals(cells, lambda row: f"{place} '{layout.header[layout.wanted[row]]}'")

    for span in spans(len(probes), min(_COLUMNS_AT_ONCE, rows_per_batch(frame.height))):
        places = turned.probes[span]
        yield probes[span], np.array(list(map(values, places, frame.columns(places))), np.float32)
