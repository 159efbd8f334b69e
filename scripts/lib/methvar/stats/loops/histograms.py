"""Counts permutations x probes of a statistic into histograms."""

from typing import Any

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled

_ZERO = np.float32(0)


@compiled
def side_totals(statistics: Array, upper: Array) -> Array:
    """3 x probes: the totals where `upper` is false and true, and how often it is true.

    An undefined or negative statistic counts as 0.
    """
    totals = np.zeros((3, statistics.shape[1]), np.float32)
    below, above, count = totals[0], totals[1], totals[2]
    for permutation in range(len(statistics)):
        row, sides = statistics[permutation], upper[permutation]
        for p in range(len(row)):
            value, side = row[p] if row[p] > 0 else _ZERO, np.float32(sides[p])
            below[p] += value - value * side
            above[p] += value * side
            count[p] += side
    return totals


@compiled
def count_by_bits(
    statistics: Array, upper: Array, scales: Array, binning: Any, counts: Array
) -> None:
    """Adds statistics over their side's scale to a histogram of a float32's leading bits."""
    low, high, dropped = binning
    scaled, below, above = np.empty(scales.shape[1], np.float32), scales[0], scales[1]
    bits, first = scaled.view(np.uint32), np.full(1, low, np.float32).view(np.uint32)[0]
    for permutation in range(len(statistics)):
        row, sides = statistics[permutation], upper[permutation]
        for p in range(len(row)):
            if_below, if_above = below[p], above[p]
            value = row[p] / (if_above if sides[p] else if_below)
            value = value if value > low else low
            scaled[p] = value if value < high else high
        for p in range(len(row)):
            bits[p] = np.uint32(bits[p] - first) >> dropped
        for p in range(len(row)):
            counts[bits[p]] += 1


@compiled
def count_by_root(scores: Array, passes: Array | None, per_unit: float, counts: Array) -> Array:
    """Adds to `counts`, permutations x whether it passes x bins, and returns each score's place.

    Bins are equal steps in the square root; an undefined score is in bin 0.
    """
    places, bins = np.empty(scores.shape, np.uint16), np.int32(counts.shape[2])
    last = np.float32(bins - 1)
    for permutation in range(len(scores)):
        row, own, flat = scores[permutation], places[permutation], counts[permutation].ravel()
        for p in range(len(row)):
            step = np.sqrt(row[p] if row[p] > 0 else _ZERO) * per_unit
            own[p] = np.int32(step if step < last else last)
        if passes is not None:
            for p in range(len(row)):
                own[p] += bins * passes[permutation, p]
        for p in range(len(row)):
            flat[own[p]] += 1
    return places
