"""Folds and bootstrap draws that keep each patient's samples together."""

import numpy as np

from methvar.stats.arrays import Array, group_codes


def levels_held(codes: Array, patients: Array) -> Array:
    """Patients, in sorted order, x levels: whether the patient has a sample of the level."""
    numbers = group_codes(patients)
    held = np.zeros((numbers.max() + 1, codes.max() + 1), dtype=bool)
    held[numbers, codes] = True
    return held


def patient_folds(codes: Array, patients: Array, folds: int, rng: np.random.Generator) -> Array:
    """Each sample's fold. Every level's patients are spread evenly, the rarest level first."""
    held = levels_held(codes, patients)
    shares = held / np.maximum(held.sum(axis=0), 1)
    order = rng.permutation(len(held))
    order = order[np.lexsort((shares[order].argmax(axis=1), -shares[order].max(axis=1)))]
    counts, fold_of = np.zeros((folds, held.shape[1])), np.empty(len(held), dtype=np.intp)
    for patient in order:
        fold_of[patient] = np.lexsort((counts.sum(axis=1), counts @ shares[patient]))[0]
        counts[fold_of[patient]] += held[patient]
    return fold_of[group_codes(patients)]


def bootstrap_counts(codes: Array, patients: Array, draws: int, rng: np.random.Generator) -> Array:
    """Draws x samples: how often each is drawn, among the patients who have the same levels."""
    strata = np.unique(levels_held(codes, patients), axis=0, return_inverse=True)[1].ravel()
    counts = np.empty((draws, len(strata)))
    for stratum, size in enumerate(np.bincount(strata)):
        counts[:, strata == stratum] = rng.multinomial(size, np.full(size, 1 / size), draws)
    return counts[:, group_codes(patients)]
