"""Correcting the bias of type II probes with BMIQ, over a cohort."""

import numpy as np
import pandas as pd

from methvar.errors import InputError
from methvar.io.disk_matrix import DiskMatrix
from methvar.progress import in_parallel
from methvar.stats.arrays import Array
from methvar.stats.bmiq import UnfitSample, bmiq, why_unfit

_MOST_NAMED = 20


def _refuse(samples: pd.Index, reasons: list[str | None]) -> None:
    unfit = {sample: why for sample, why in zip(samples, reasons, strict=True) if why}
    if len(unfit) == len(samples):
        raise InputError(
            f"BMIQ can fit none of the samples ('{samples[0]}': {reasons[0]}). It needs a whole "
            "array's probes: set `normalise` to a list without bmiq."
        )
    if unfit:
        named = "; ".join(f"'{sample}': {why}" for sample, why in list(unfit.items())[:_MOST_NAMED])
        raise InputError(
            f"quality control: BMIQ cannot fit {len(unfit)} of the samples ({named}). List them "
            "under the cohort's `exclude`, which records their removal."
        )


def bmiq_in_place(
    matrix: DiskMatrix, samples: pd.DataFrame, design: pd.Series, threads: int
) -> bool:
    """`matrix` has samples in rows. Returns false if there is no type II probe to correct."""
    known = design.notna().to_numpy()
    type_two = (design[known] == 2).to_numpy(bool)
    if not type_two.any():
        return False
    rows = np.flatnonzero(samples["removed"].isna()).tolist()

    def values(row: int) -> Array:
        return matrix.read(slice(row, row + 1))[0]

    def check(row: int) -> str | None:
        return why_unfit(values(row)[known], type_two)

    def fit(row: int) -> str | None:
        betas = values(row)
        try:
            betas[known] = bmiq(betas[known], type_two)
        except UnfitSample as error:
            return str(error)
        matrix.put([row], betas[None])
        return None

    for label, step in [("checking samples", check), ("BMIQ", fit)]:
        _refuse(samples.index[rows], in_parallel(step, rows, threads, label))
    return True
