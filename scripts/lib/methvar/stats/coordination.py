"""Do a module's genes deviate in the same samples, or in different ones? (Teschendorff 2016)"""

from typing import NamedTuple

import numpy as np

from methvar.stats.arrays import Array, zero_filled

LEAST_SHARE = 0.1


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


def coordination(hits: Array, runs: int, rng: np.random.Generator) -> Coordination:
    """`hits` is samples x genes. Each gene's hits are shuffled among its measured samples."""
    # Rounded down, as in the paper, which asks for 4 of 42.
    hits = hits[:, zero_filled(hits).sum(axis=0) >= max(1, int(LEAST_SHARE * len(hits)))]
    genes = hits.shape[1]
    if genes < 2:
        return Coordination(genes)
    dealt = np.zeros((runs, len(hits)))
    for gene in hits.T:
        measured = ~np.isnan(gene)
        dealt[:, measured] += rng.permuted(np.tile(gene[measured], (runs, 1)), axis=1)
    observed = _mean_distance(zero_filled(hits).sum(axis=1), genes)
    null = _mean_distance(dealt, genes)
    tails = ((1 + reached.sum()) / (1 + runs) for reached in (null <= observed, null >= observed))
    return Coordination(genes, float(observed), float(null.mean()), *tails)
