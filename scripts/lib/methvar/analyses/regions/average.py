"""Testing each region's average as if it were one probe (Phipson and Oshlack 2014)."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from methvar.engine.design import Design
from methvar.engine.membership import Regions
from methvar.io.disk_matrix import DiskMatrix
from methvar.io.store import Store, describe_store
from methvar.stats.arrays import Array
from methvar.stats.region_average import region_averages

_CELLS_PER_BLOCK = 2**18


def average_store(store: Store, design: Design, regions: Regions, folder: Path) -> Store:
    """A store with a row per region. Samples outside the comparison are left missing."""

    def blocks() -> Iterator[Array]:
        for piece in regions.pieces(max(1, _CELLS_PER_BLOCK // store.n_samples)):
            averages = np.full((len(piece.table), store.n_samples), np.nan)
            betas = store.matrix.take(piece.rows)[:, design.columns]
            averages[:, design.columns] = region_averages(betas, piece.sizes)
            yield averages

    DiskMatrix.from_blocks(folder / "betas.npy", blocks(), store.n_samples)
    ids = pd.DataFrame({"probe": regions.table.index})
    describe_store(folder, ids, store.sheet, {"provenance": store.facts["provenance"]})
    return Store(folder)
