"""What several analyses read from a store."""

import numpy as np

from methvar.io.store import Dataset
from methvar.stats.arrays import Array
from methvar.stats.blocks import FOR_TRANSFER, blocks


def values_at(store: Dataset, rows: Array, columns: Array) -> Array:
    """Probes x samples. A few samples of a large cohort take no more memory than a small one."""
    values = np.empty((len(rows), len(columns)), store.dtype, order="F")
    for span in blocks(len(rows), store.n_samples, FOR_TRANSFER):
        values[span] = store.take(rows[span])[:, columns]
    return values


def build_of(store: Dataset) -> str | None:
    return (store.facts.get("annotation") or {}).get("build")
