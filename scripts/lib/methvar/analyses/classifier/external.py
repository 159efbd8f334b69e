"""Other cohorts: the CpGs that they share with the training cohort, and that they are new."""

import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import nan_euclidean_distances

from methvar.analyses.comparison.design import Design
from methvar.errors import InputError, listing
from methvar.io.annotation.align import places
from methvar.io.store import Store
from methvar.prepare.probe_kinds import is_genotype
from methvar.stats.arrays import Array

_MOST_COMPARED, _FEWEST_COMPARED = 2000, 50
# Rounding to two decimals moves betas by 0.003; repeating an array, by several times that.
_COPY_DISTANCE = 0.005


def eligible_rows(store: Store, others: list[Store]) -> Array:
    """Only which probes the others have counts here, never their values."""
    eligible = ~np.asarray(is_genotype(store.probes))
    for other in others:
        eligible &= places(store.probes, other.probes) >= 0
        if not eligible.any():
            raise InputError(
                f"'{other.folder.name}' has none of the CpGs that '{store.folder.name}' could "
                f"use: its probes are such as {listing(other.probes[:3])}, against "
                f"{listing(store.probes[:3])}. Correct the ids, or leave that cohort out."
            )
    return eligible


def read_as(store: Store, other: Store, rows: Array) -> Array:
    """The other cohort's samples x eligible `rows` of the training store."""
    return other.matrix.take(places(store.probes[rows], other.probes)).T


def copies(store: Store, design: Design, other: Store, eligible: Array) -> pd.Series:
    """For the other cohort's samples that repeat a training sample's values, that sample's id."""
    rows = np.flatnonzero(eligible)
    rows = rows[:: -(-len(rows) // _MOST_COMPARED)]
    own = store.matrix.take(rows)[:, design.columns].T.astype(float)
    theirs = read_as(store, other, rows).astype(float)
    compared = np.isfinite(theirs).astype(float) @ np.isfinite(own).T
    distances = nan_euclidean_distances(theirs, own) / np.sqrt(len(rows))
    same = (distances < _COPY_DISTANCE) & (compared >= _FEWEST_COMPARED)
    twins = pd.Series(design.samples.index[same.argmax(axis=1)], other.sheet.table.index)
    return twins[same.any(axis=1)]


def refuse_copies(twins: pd.Series, test: Design, name: str) -> None:
    twins = twins[twins.index.isin(test.samples.index)]
    if len(twins):
        raise InputError(
            f"{len(twins):,} samples of '{name}' have the values of training samples, so they are "
            f"no test: {listing(twins.index)} ('{twins.index[0]}' is '{twins.iloc[0]}'). List them "
            "under that cohort's `exclude`."
        )
