"""Imputing a matrix on disk."""

import numpy as np
import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.disk_matrix import DiskMatrix
from methvar.progress import in_parallel
from methvar.stats.arrays import Array
from methvar.stats.impute import impute_knn

_EXACT_PROBES, _EXACT_VALUES, _BLOCK_PROBES = 30_000, 3_000_000, 3000
_EMPTIEST_SAMPLE = 0.8


def impute_in_place(matrix: DiskMatrix, samples: pd.Index, k: int, threads: int) -> bool:
    """Returns whether the search was exact. If not, neighbours come from probes of like mean."""
    means, gaps = np.empty(matrix.height), np.zeros(matrix.width)
    for span in matrix.blocks():
        block = matrix.read(span)
        means[span] = np.nanmean(block, axis=1)
        gaps += np.isnan(block).sum(axis=0)
    if (empty := gaps > _EMPTIEST_SAMPLE * matrix.height).any():
        raise InputError(
            f"impute: {listing(samples[empty])} lack over {_EMPTIEST_SAMPLE:.0%} of their values. "
            "List them under `exclude`."
        )
    groups = [np.arange(matrix.height)]
    if matrix.height > max(_BLOCK_PROBES, min(_EXACT_PROBES, _EXACT_VALUES // matrix.width)):
        by_mean = np.array_split(
            np.argsort(means, kind="stable"), -(-matrix.height // _BLOCK_PROBES)
        )
        groups = [np.sort(rows) for rows in by_mean]

    def fill(rows: Array) -> None:
        block = matrix.take(rows)
        if (incomplete := np.isnan(block).any(axis=1)).any():
            matrix.put(rows[incomplete].tolist(), impute_knn(block, k)[incomplete])

    in_parallel(fill, groups, threads, "imputing")
    return len(groups) == 1
