"""A Parquet file's table, read a page of each column at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from methvar.errors import InputError, listing
from methvar.io.formats import opening
from methvar.io.formats.frames import Frame, rows_per_batch

_REMEDY = "give it as it was written, outside any zip or gzip"
_MOST_METADATA = 2**30  # with samples in rows, each of a million columns has its own


def open_parquet(path: Path) -> Frame:
    from pyarrow.parquet import ParquetFile  # slow to import

    with opening.reading(path, _REMEDY):
        file = ParquetFile(
            pa.OSFile(str(path)),
            buffer_size=2**16,  # or each column's whole row group is read at once
            pre_buffer=False,
            thrift_string_size_limit=_MOST_METADATA,
            thrift_container_size_limit=_MOST_METADATA,
        )
        schema, height = file.schema_arrow, file.metadata.num_rows
        index = (schema.pandas_metadata or {}).get("index_columns", [])
    if nested := [field.name for field in schema if pa.types.is_nested(field.type)]:
        raise InputError(f"{path}: the columns {listing(nested)} hold lists. Save it without them.")
    # pandas stores its index last, or only describes it if it counts in even steps.
    stored = schema.names
    order = sorted(range(len(stored)), key=lambda at: stored[at] not in index)
    counted = {
        str(own["name"]): pa.array(np.arange(own["start"], own["stop"], own["step"]))
        for own in index
        if isinstance(own, dict) and own["name"] is not None
    }

    def batches() -> Iterator[list[pa.Array]]:
        done = 0
        with opening.reading(path, _REMEDY):
            for batch in file.iter_batches(rows_per_batch(len(stored)), use_threads=False):
                ids = [own.slice(done, len(batch)) for own in counted.values()]
                yield [*ids, *batch.select(order).columns]
                done += len(batch)

    def columns(places: Sequence[int]) -> list[pa.Array]:
        ids = [own for at, own in enumerate(counted.values()) if at in places]
        wanted = [order[at - len(counted)] for at in places if at >= len(counted)]
        with opening.reading(path, _REMEDY):
            table = file.reader.read_all(column_indices=wanted, use_threads=False)
        return [*ids, *(column.combine_chunks() for column in table.columns)]

    names = ["" if stored[at].startswith("__index_level_") else stored[at] for at in order]
    return Frame([*counted, *names], height, batches, columns)
