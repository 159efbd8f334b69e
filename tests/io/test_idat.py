"""Constructed IDAT files: whole, cut short and foreign."""

import gzip
from contextlib import suppress

import numpy as np
import pytest

from methvar.errors import InputError
from methvar.io.idat import MAX_BYTES, count_addresses, read_idat
from tests.simulated_arrays import idat_bytes

WHOLE = idat_bytes([30, 10, 20], [65_535, 0, 7], [255, 0, 3])


def saved(folder, content, name="a_Grn.idat"):
    (folder / name).write_bytes(content)
    return folder / name


@pytest.mark.parametrize("name", ["a.idat", "a.idat.gz"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_read_in_order_of_address_whatever_the_name(tmp_path, pack, name):
    path = saved(tmp_path, pack(WHOLE), name)
    idat = read_idat(path)
    assert list(zip(idat.addresses, idat.means, idat.beads, strict=True)) == [
        (10, 0, 0),
        (20, 7, 3),
        (30, 65_535, 255),
    ]
    assert count_addresses(path) == 3


@pytest.mark.parametrize("whole", [WHOLE, gzip.compress(WHOLE)], ids=["plain", "gzip"])
def test_every_cut_is_refused(tmp_path, whole):
    for size in [0, *range(2, len(whole))]:
        with pytest.raises(InputError, match=r"a_Grn\.idat is cut short"):
            read_idat(saved(tmp_path, whole[:size]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<!DOCTYPE html><title>404</title>", "not an IDAT file: it begins b'<!DOC"),
        (b"IDAT\x01" + bytes(40), "version 3"),
        (idat_bytes([1, 1], [5, 5]), "repeated"),
    ],
)
def test_foreign_files(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_idat(saved(tmp_path, content))


def test_oversized_file(tmp_path):
    with saved(tmp_path, WHOLE).open("ab") as stream:
        stream.truncate(2 * MAX_BYTES)
    with pytest.raises(InputError, match="over 64 MB"):
        read_idat(tmp_path / "a_Grn.idat")


def test_changed_bytes_are_read_or_refused(tmp_path):
    rng = np.random.default_rng(1)
    for _ in range(400):
        content = np.frombuffer(WHOLE, np.uint8).copy()
        content[rng.integers(len(content), size=2)] = rng.integers(256, size=2)
        path = saved(tmp_path, content.tobytes())
        with suppress(InputError):
            assert count_addresses(path) == len(read_idat(path).means)
