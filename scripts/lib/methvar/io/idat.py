"""Illumina's IDAT files: one colour of one array, as a mean intensity per bead address."""

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from xopen import xopen

from methvar.errors import InputError
from methvar.io.formats.opening import is_gzip, require_file
from methvar.stats.arrays import Array

MAX_BYTES = 2**26  # an EPICv2 file has 14 MB
_HEADER_BYTES = 4096
_COUNT, _ADDRESSES, _MEANS, _BEADS = 1000, 102, 104, 107
# Revisions and scanner settings move a platform's number of addresses a little.
_ADDRESS_COUNTS = {
    "27k": range(55_200, 55_401),
    "450k": range(622_000, 623_001),
    "epic": range(1_032_000, 1_053_001),
    "epicv2": range(1_105_000, 1_105_301),
}


@dataclass(frozen=True)
class Idat:
    """In order of address."""

    addresses: Array
    means: Array
    beads: Array | None


def platform_of(n_addresses: int) -> str | None:
    return next((name for name, counts in _ADDRESS_COUNTS.items() if n_addresses in counts), None)


def _damaged(path: Path, how: str) -> InputError:
    return InputError(f"{path} is cut short or damaged: {how}. Copy or download it again.")


def _first_bytes(path: Path, size: int) -> bytes:
    require_file(path)
    try:
        gzipped = is_gzip(path)
        with xopen(path, "rb", threads=0, format="gz") if gzipped else path.open("rb") as stream:
            return stream.read(size)
    except PermissionError as error:
        raise InputError(f"{path} cannot be opened. Check its permissions.") from error
    except Exception as error:  # each decompressor has error types of its own
        raise _damaged(path, str(error)) from error


def _field_offsets(content: bytes, path: Path) -> dict[int, int]:
    if not b"IDAT".startswith(content[:4]):
        raise InputError(
            f"{path} is not an IDAT file: it begins {content[:16]!r}. Use the scanner's own file, "
            "plain or gzipped."
        )
    if len(content) < 16:
        raise _damaged(path, f"it has {len(content)} bytes")
    version, n_fields = struct.unpack_from("<qI", content, 4)
    if version != 3:
        raise InputError(
            f"{path} is not an IDAT of version 3, as methylation arrays write. Expression arrays "
            "write version 1. Check that these are the methylation files."
        )
    end = 16 + 10 * n_fields
    if end > min(len(content), _HEADER_BYTES):
        raise _damaged(path, "its list of fields is incomplete")
    offsets = dict(struct.iter_unpack("<HQ", content[16:end]))
    if not {_COUNT, _ADDRESSES, _MEANS} <= offsets.keys():
        raise _damaged(path, "it lists no addresses or no intensities")
    return offsets


def _require_length(size: int, needed: int, path: Path) -> None:
    if size < needed:
        raise _damaged(path, f"it has {size:,} bytes and needs at least {needed:,}")


def _field(content: bytes, offset: int, dtype: str, count: int, path: Path) -> Array:
    _require_length(len(content), offset + count * np.dtype(dtype).itemsize, path)
    return np.frombuffer(content, dtype, count, offset)


def count_addresses(path: Path) -> int:
    """From the header alone. A plain file's size also shows whether it was cut short."""
    content = _first_bytes(path, _HEADER_BYTES)
    offsets = _field_offsets(content, path)
    if not is_gzip(path):
        _require_length(path.stat().st_size, max(offsets.values()) + 1, path)
    if offsets[_COUNT] + 4 > len(content):
        return len(read_idat(path).addresses)
    return int(_field(content, offsets[_COUNT], "<u4", 1, path)[0])


def read_idat(path: Path) -> Idat:
    """A plain or gzipped IDAT of version 3."""
    content = _first_bytes(path, MAX_BYTES + 1)
    offsets = _field_offsets(content, path)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is over 64 MB, too large for a methylation array. Is it one?")
    _require_length(len(content), max(offsets.values()) + 1, path)
    count = int(_field(content, offsets[_COUNT], "<u4", 1, path)[0])
    addresses = _field(content, offsets[_ADDRESSES], "<i4", count, path)
    order = np.argsort(addresses, kind="stable")
    addresses = addresses[order]
    if not count or (addresses[1:] == addresses[:-1]).any():
        raise _damaged(path, "its addresses are absent or repeated")
    means = _field(content, offsets[_MEANS], "<u2", count, path)[order]
    if _BEADS not in offsets:
        return Idat(addresses, means, None)
    return Idat(addresses, means, _field(content, offsets[_BEADS], "u1", count, path)[order])
