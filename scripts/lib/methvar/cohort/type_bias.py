"""Correcting the bias of type II probes with BMIQ, over a cohort."""

import numpy as np
import pandas as pd

from methvar.errors import InputError
from methvar.io.disk_matrix import DiskMatrix
from methvar.progress import in_parallel
from methvar.stats.beta_mixture import UnfitSample
from methvar.stats.bmiq import bmiq

UNFIT = "BMIQ could not fit the array"


def require_most_fitted(samples: pd.DataFrame) -> None:
    """Of a whole part, never of a batch, in which failed arrays may happen to meet."""
    unfit = samples[samples["removed"] == UNFIT]
    fitted = samples["removed"].isna().sum()
    if len(unfit) > fitted:
        raise InputError(
            f"BMIQ cannot fit {len(unfit)} of the {len(unfit) + fitted} samples "
            f"('{unfit.index[0]}': {unfit['bmiq_failure'].iloc[0]}), too many to be failed arrays. "
            "It needs a broad choice of an array's probes, and their right designs. Check "
            "`platform` and `annotation`, or set `normalise` to a list without bmiq."
        )


def bmiq_in_place(
    matrix: DiskMatrix, samples: pd.DataFrame, design: pd.Series, threads: int
) -> pd.DataFrame:
    """`matrix` has samples in rows. Returns `samples`, with the unfit ones marked as removed."""
    known = design.notna().to_numpy()
    type_two = (design[known] == 2).to_numpy(bool)
    rows = np.flatnonzero(samples["removed"].isna()).tolist()

    def fit(row: int) -> str | None:
        betas = matrix.read(slice(row, row + 1))[0]
        try:
            betas[known] = bmiq(betas[known], type_two)
        except UnfitSample as error:
            return str(error)
        matrix.put([row], betas[None])
        return None

    failures = pd.Series(in_parallel(fit, rows, threads, "BMIQ"), samples.index[rows], "str")
    samples = samples.assign(bmiq_failure=failures)
    return samples.assign(removed=samples["removed"].mask(samples["bmiq_failure"].notna(), UNFIT))
