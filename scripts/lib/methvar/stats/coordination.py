"""Do a module's genes deviate in the same samples, or in different ones? (Teschendorff 2016)

Hits are samples x genes: 1 for a deviation, 0 for none, and NaN if unmeasured.
"""

from typing import NamedTuple

import numpy as np

from methvar.stats.arrays import Array, ranks_of, zero_filled
from methvar.stats.chance import permutation_p

LEAST_SHARE = 0.1
_FREQUENCIES, _STRENGTHS, _MOST_PEERS = 10, 20, 200


class Coordination(NamedTuple):
    """Both p-values are one-sided: coordination shortens the distance, exclusivity lengthens it."""

    genes: int
    distance: float = np.nan
    chance_distance: float = np.nan
    p_coordinated: float = np.nan
    p_exclusive: float = np.nan


def _mean_distance(per_sample: Array, genes: int) -> Array:
    """Manhattan, over pairs of genes: a sample with c hits separates c (genes - c) pairs."""
    return (per_sample * (genes - per_sample)).sum(axis=-1) / (genes * (genes - 1) / 2)


def _against(null: Array, observed: Array, genes: int) -> Coordination:
    reached = null <= observed + 1e-9, null >= observed - 1e-9
    tails = (permutation_p(own.sum(), len(null)) for own in reached)
    return Coordination(genes, float(observed), float(null.mean()), *tails)


def _often(hits: Array) -> Array:
    # Rounded down, as in the paper, which asks for 4 of 42.
    return (hits == 1).sum(axis=0) >= max(1, int(LEAST_SHARE * len(hits)))


def kinds_of_genes(hits: Array, t: Array) -> Array:
    """One number for genes that deviate about as often and have a like t; -1 if too seldom.

    A module's genes were chosen for their t, and strongly changed genes follow purity most closely.
    """
    frequency = (hits == 1).sum(axis=0) * _FREQUENCIES // len(hits)
    strength = (ranks_of(t) - 1) * _STRENGTHS // len(t)
    return np.where(_often(hits), frequency * _STRENGTHS + strength, -1)


def published_coordination(hits: Array, runs: int, rng: np.random.Generator) -> Coordination:
    """Each gene's hits are permuted among its measured samples, as if all had the same burden."""
    marks = hits[:, _often(hits)].astype(float)
    if (genes := marks.shape[1]) < 2:
        return Coordination(genes)
    dealt = np.zeros((runs, len(marks)))
    for gene in marks.T:
        measured = ~np.isnan(gene)
        dealt[:, measured] += rng.permuted(np.tile(gene[measured], (runs, 1)), axis=1)
    observed = _mean_distance(zero_filled(marks).sum(axis=1), genes)
    return _against(_mean_distance(dealt, genes), observed, genes)


def coordination(
    hits: Array, kinds: Array, members: Array, runs: int, rng: np.random.Generator
) -> Coordination:
    """The `members` against random genes of their `kinds`, so that each sample keeps its burden.

    Sets are compared by their genes' covariance, the part of the distance that does not depend on
    how often each deviates.
    """
    members = members[kinds[members] >= 0]
    if (genes := len(members)) < 2:
        return Coordination(genes)
    sums, squares = np.zeros((1 + runs, len(hits))), np.zeros(1 + runs)
    for kind in np.unique(kinds[members]):
        own = members[kinds[members] == kind]
        peers = rng.permutation(np.setdiff1d(np.flatnonzero(kinds == kind), own))[:_MOST_PEERS]
        marks = hits[:, np.r_[own, peers]].astype(float)
        centred = zero_filled(marks - np.nanmean(marks, axis=0))
        chosen = np.tile(np.arange(marks.shape[1]) < len(own), (1 + runs, 1)).astype(float)
        chosen[1:] = rng.permuted(chosen[1:], axis=1)
        sums += chosen @ centred.T
        squares += chosen @ (centred**2).sum(axis=0)
    saved = ((sums**2).sum(axis=1) - squares) / (genes * (genes - 1) / 2)
    observed = _mean_distance((hits[:, members] == 1).sum(axis=1), genes)
    return _against(observed + saved[0] - saved[1:], observed, genes)
