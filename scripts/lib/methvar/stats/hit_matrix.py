"""Monte-Carlo tests on a samples x probes matrix of hits (Teschendorff et al. 2016)."""

from typing import NamedTuple

import numpy as np

from methvar.stats.arrays import Array, quietly, zero_filled
from methvar.stats.chance import permutation_p


class MonteCarlo(NamedTuple):
    observed: float
    null_mean: float
    p: float


def _against(observed: float, null: Array, sign: int = 1) -> MonteCarlo:
    extreme = (sign * (null - observed) >= -1e-12).sum()
    return MonteCarlo(float(observed), float(null.mean()), permutation_p(extreme, len(null)))


def stochasticity(hits: Array, runs: int, rng: np.random.Generator) -> MonteCarlo:
    """Is any probe hit in more samples than if the hits fell anywhere in the matrix?"""
    cells, counts = (~np.isnan(hits)).sum(axis=0), zero_filled(hits).sum(axis=0).astype(int)
    # Permuting the whole matrix deals the hits to the probes hypergeometrically.
    dealt = rng.multivariate_hypergeometric(cells, counts.sum(), runs)
    return _against(counts.max(), dealt.max(axis=1))


@quietly
def _likeness(hits: Array) -> tuple[float, float]:
    """Means over pairs of samples: of shared over joint hits, and of Manhattan distance."""
    shared = (hits @ hits.T).astype(float)
    first, second = np.triu_indices(len(hits), 1)
    total, shared = shared[first, first] + shared[second, second], shared[first, second]
    return zero_filled(shared / (total - shared)).mean(), (total - 2 * shared).mean()


def heterogeneity(
    hits: Array, runs: int, rng: np.random.Generator
) -> tuple[MonteCarlo, MonteCarlo]:
    """Are samples more alike (overlap, then distance) than if each one's hits fell anywhere?"""
    marks = zero_filled(hits).astype(np.float32)
    null, counts = np.empty((runs, 2)), np.count_nonzero(marks, axis=1)
    measured = [np.flatnonzero(~np.isnan(row)) for row in hits]
    for run in range(runs):
        dealt = np.zeros_like(marks)
        for row, cells, count in zip(dealt, measured, counts, strict=True):
            row[rng.choice(cells, count, replace=False, shuffle=False)] = 1
        null[run] = _likeness(dealt)
    overlap, distance = _likeness(marks)
    return _against(overlap, null[:, 0]), _against(distance, null[:, 1], -1)
