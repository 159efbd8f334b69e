"""Matrices and coverage files that several tests write or read."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_array_equal

from methvar.io.matrix.blocks import matrix_blocks
from methvar.io.matrix.layout import read_layout
from methvar.io.sheet import Sheet
from tests.shared import SHARED

GEO = SHARED / "data" / "geo"
SAVED = Path(__file__).parent / "saved"
BETAS = pd.DataFrame(
    np.float32([[0.1, 0.2, 0.3, 0.4], [0.5, np.nan, 0, 1], [0.25, 0.5, 0.75, 0.125]]),
    ["cg1", "cg2", "cg3"],
    ["S1", "S10", "S2", "Sé3"],
)


def read_matrix(path, samples=BETAS.columns, plane="betas"):
    """`samples` may be a sheet's table."""
    table = samples if isinstance(samples, pd.DataFrame) else pd.DataFrame(index=samples)
    blocks = list(matrix_blocks(read_layout(path, Sheet(table, "sheet"))))
    probes = [probe for ids, _ in blocks for probe in ids.to_pylist()]
    return pd.DataFrame(np.vstack([planes[plane] for _, planes in blocks]), probes, table.index)


def assert_same(found, expected):
    assert (list(found.index), list(found)) == (list(expected.index), list(expected))
    assert_array_equal(found.to_numpy(), expected.to_numpy(np.float32))


def read(path, samples, source="betas", aliases=None):
    layout = read_layout(path, Sheet(pd.DataFrame(index=samples), "sheet"), source, aliases)
    blocks = list(matrix_blocks(layout))
    assert all(list(planes) == layout.planes for _, planes in blocks)
    planes = {name: np.vstack([block[name] for _, block in blocks]) for name in layout.planes}
    assert {plane.dtype for plane in planes.values()} == {np.dtype("float32")}
    return [probe for ids, _ in blocks for probe in ids.to_pylist()], planes, layout


def pileup(*rows, space="\t"):
    """Simulated bedMethyl, from start, code, strand, and modified, canonical and other calls."""
    lines = []
    for start, code, strand, *calls in rows:
        place, valid = [start, start + 1], sum(calls)
        bed = ["chr1", *place, code, valid, strand, *place, "255,0,0"]
        counts = [valid, f"{100 * calls[0] / valid:.2f}", *calls, 1, 7, 2, 3]
        lines.append("\t".join(map(str, [*bed, space.join(map(str, counts))])) + "\n")
    return "".join(lines)
