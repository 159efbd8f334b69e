"""What several analyses read from a store."""

import numpy as np

from methvar.io.store import Store
from methvar.stats.arrays import Array
from methvar.stats.blocks import spans

_VALUES_PER_READ = 2**20


def values_at(store: Store, rows: Array, columns: Array) -> Array:
    """Probes x samples. A few samples of a large cohort take no more memory than a small one."""
    values = np.empty((len(rows), len(columns)), np.float32, order="F")
    for span in spans(len(rows), max(1, _VALUES_PER_READ // store.n_samples)):
        values[span] = store.matrix.take(rows[span])[:, columns]
    return values


def build_of(store: Store) -> str | None:
    return (store.facts.get("annotation") or {}).get("build")
