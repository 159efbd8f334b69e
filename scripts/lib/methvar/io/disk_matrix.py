"""A float32 .npy file, read and written in pieces.

It is not mapped into memory, because mapped pages count as a job's memory.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy

from methvar.errors import InputError
from methvar.stats.arrays import Array
from methvar.stats.blocks import FOR_TRANSFER, blocks

_DTYPE = np.dtype("<f4")


def _write_header(stream: BinaryIO, rows: int, columns: int) -> None:
    """NumPy pads the header, so it can be rewritten in place once the row count is known."""
    stream.seek(0)
    header = {"descr": _DTYPE.str, "fortran_order": False, "shape": (rows, columns)}
    npy.write_array_header_1_0(stream, header)


class DiskMatrix:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as stream:
            npy.read_magic(stream)
            (self.height, self.width), _, _ = npy.read_array_header_1_0(stream)
            self._start = stream.tell()
        if path.stat().st_size != self._offset(self.height):
            raise InputError(f"{path} is cut short. Delete it and run again.")

    @classmethod
    def from_blocks(cls, path: Path, blocks: Iterable[Array], width: int) -> "DiskMatrix":
        with path.open("wb") as stream:
            _write_header(stream, 0, width)
            height = 0
            for block in blocks:
                stream.write(np.ascontiguousarray(block, dtype=_DTYPE).data)
                height += len(block)
            _write_header(stream, height, width)
        return cls(path)

    @classmethod
    def blank(cls, path: Path, height: int, width: int) -> "DiskMatrix":
        with path.open("wb") as stream:
            _write_header(stream, height, width)
            stream.truncate(stream.tell() + height * width * _DTYPE.itemsize)
        return cls(path)

    def _offset(self, row: int, column: int = 0) -> int:
        return self._start + (row * self.width + column) * _DTYPE.itemsize

    def blocks(self, values: int = FOR_TRANSFER) -> list[slice]:
        """Spans of rows that hold about so many values."""
        return blocks(self.height, self.width, values)

    def read(self, span: slice) -> Array:
        count = (span.stop - span.start) * self.width
        values = np.fromfile(self.path, _DTYPE, count, offset=self._offset(span.start))
        return values.reshape(-1, self.width)

    def take(self, rows: Array, columns: slice | None = None) -> Array:
        """Any rows, in any order; whole, or one span of their columns."""
        if columns is None and len(rows) and np.ptp(rows) < 2 * len(rows):
            return self.read(slice(rows.min(), rows.max() + 1))[rows - rows.min()]
        columns = columns or slice(0, self.width)
        values = np.empty((len(rows), columns.stop - columns.start), _DTYPE)
        with self.path.open("rb", buffering=0) as stream:
            for row, target in zip(rows.tolist(), values, strict=True):
                os.preadv(stream.fileno(), [target], self._offset(row, columns.start))
        return values

    def put(self, rows: Iterable[int], values: Array, first_column: int = 0) -> None:
        with self.path.open("r+b") as stream:
            for row, piece in zip(rows, np.ascontiguousarray(values, _DTYPE), strict=True):
                stream.seek(self._offset(row, first_column))
                stream.write(piece.tobytes())
