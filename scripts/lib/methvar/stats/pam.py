"""Partitioning around medoids (Kaufman and Rousseeuw, 1990)."""

import numpy as np

from methvar.stats.arrays import Array


def _best_addition(distances: Array, medoids: list[int]) -> tuple[float, int]:
    """The lowest total distance that one more medoid can give, and that medoid."""
    nearest = distances[medoids].min(axis=0, initial=np.inf)
    totals = np.minimum(distances, nearest).sum(axis=1)
    return totals.min(), int(totals.argmin())


def pam(distances: Array, k: int) -> Array:
    """Each point's medoid: a greedy start, then the best swap until none lowers the total."""
    medoids: list[int] = []
    for _ in range(k):
        total, added = _best_addition(distances, medoids)
        medoids.append(added)
    while True:
        swaps = [(*_best_addition(distances, medoids[:i] + medoids[i + 1 :]), i) for i in range(k)]
        lowest, added, place = min(swaps)
        if lowest >= total:
            return np.array(medoids)[distances[medoids].argmin(axis=0)]
        total, medoids[place] = lowest, added
