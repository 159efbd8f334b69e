"""Files past a stated limit are refused before much of them has been read."""

import gzip

import pytest

from methvar.errors import InputError
from methvar.io import reader
from methvar.io.matrix import blocks
from methvar.io.matrix.layout import read_layout
from methvar.io.sheet import read_sheet

START = b"probe\ts1\ts2\ts3\n" + b"".join(b"cg%d\t0.1\t0.2\t0.3\n" % row for row in range(400))


def endless(folder, filling):
    """A gzip file whose members expand to 4 GB."""
    member = gzip.compress(filling * (2**24 // len(filling)))
    (folder / "betas.tsv.gz").write_bytes(gzip.compress(START) + member * 256)
    return folder / "betas.tsv.gz"


def read_matrix(path):
    (path.parent / "samples.tsv").write_text("sample\tgroup\ns1\ta\ns2\ta\ns3\tb\n")
    layout = read_layout(path, read_sheet(path.parent / "samples.tsv"), "betas")
    return sum(len(probes) for probes, _ in blocks.matrix_blocks(layout))


@pytest.mark.parametrize(
    ("filling", "message"),
    [
        (b"0", "a line is longer than"),
        (b"\n", "lines with no probe"),
        (b"cg1\t0.1\t0.2\t0.3\n", "repeats the probes"),
    ],
)
def test_an_endless_matrix_is_refused(tmp_path, filling, message):
    with pytest.raises(InputError, match=message):
        read_matrix(endless(tmp_path, filling))


def test_any_text_that_expands_without_end_is_refused(tmp_path):
    with pytest.raises(InputError, match="expands over 100-fold"):
        sum(map(len, reader.text_blocks(endless(tmp_path, b"# a comment\n"))))


@pytest.mark.parametrize(("limit", "value"), [("MAX_PROBES", 400), ("MAX_VALUES", 1200)])
def test_a_matrix_may_reach_a_limit_but_not_pass_it(tmp_path, monkeypatch, limit, value):
    (tmp_path / "betas.tsv").write_bytes(START)
    monkeypatch.setattr(blocks, limit, value)
    assert read_matrix(tmp_path / "betas.tsv") == 400
    monkeypatch.setattr(blocks, limit, value - 1)
    with pytest.raises(InputError, match="has over 399 probes"):
        read_matrix(tmp_path / "betas.tsv")
