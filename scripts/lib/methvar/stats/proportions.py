"""Intervals and chance levels for counts of probes."""

from typing import NamedTuple, TypeVar

import numpy as np
from scipy import special

from methvar.stats.arrays import Array, ranks_of
from methvar.stats.tails import Z_95

_PROBES_PER_CELL = 40
_MOST_CUTS = 30

Share = TypeVar("Share", float, Array)


class Overlap(NamedTuple):
    expected: float
    low: float
    high: float
    p: float


def wilson_interval(share: Share, n: Share) -> tuple[Share, Share]:
    """95% score interval of a proportion."""
    centre = share + Z_95**2 / (2 * n)
    half = Z_95 * np.sqrt(share * (1 - share) / n + Z_95**2 / (4 * n**2))
    low, high = np.array([centre - half, centre + half]) / (1 + Z_95**2 / n)
    return np.clip(low, 0, share), np.clip(high, share, 1)


def clustered_interval(share: float, n: float, draws: Array) -> tuple[float, float]:
    """95% interval of a share of `n` probes, given its `draws` in a bootstrap of the samples.

    The errors from the probes (Wilson's) and from the samples add in squares. The interval also
    holds the central 95% of the draws, which lie nearer to a half than the share does.
    """
    low, high = wilson_interval(share, n)
    lowest, middle, highest = np.quantile(draws, [0.025, 0.5, 0.975])
    down, up = np.hypot(share - low, middle - lowest), np.hypot(high - share, highest - middle)
    return np.clip(share - down, 0, lowest), np.clip(share + up, highest, 1)


def chance_overlap(shared: int, first: int, second: int, total: int) -> Overlap:
    """The overlap of two independent lists, its central 95%, and a two-sided p for `shared`."""
    counts = np.arange(max(0, first + second - total), min(first, second) + 1)
    # The hypergeometric masses; importing scipy.stats for them would take most of a second.
    cells = [counts, first - counts, second - counts, total - first - second + counts]
    masses = special.softmax(-special.gammaln(np.array(cells) + 1).sum(axis=0))
    p = min(1, 2 * min(masses[counts <= shared].sum(), masses[counts >= shared].sum()))
    low, high = counts[np.searchsorted(masses.cumsum(), [0.025, 0.975])]
    return Overlap(first * second / total, low, high, p)


def matching_cells(mean: Array, sd: Array) -> Array:
    """Number the probes by cells of equal size: quantiles of the mean, each cut by those of SD."""
    cuts = int(np.clip(np.sqrt(len(mean) / _PROBES_PER_CELL), 1, _MOST_CUTS))
    band = (ranks_of(mean) - 1).astype(np.intp) * cuts // len(mean)
    cells, by_band = band * cuts, np.argsort(band.astype(np.uint8), kind="stable")
    for inside in np.split(by_band, np.cumsum(np.bincount(band))[:-1]):
        cells[inside] += (ranks_of(sd[inside]) - 1).astype(np.intp) * cuts // len(inside)
    return cells
