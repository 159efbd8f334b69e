"""The loops that run once for every probe and shuffle, compiled.

Values are samples x probes in float32, with zeros where they are missing. The innermost loops run
over probes, so that they use the processor's vector units.
"""

import numpy as np
from numba import njit

from methvar.stats.arrays import Array

# Not all of fastmath: NaN must stay NaN.
_compiled = njit(nogil=True, cache=True, fastmath={"contract"}, error_model="numpy")
_ZERO, _ROUNDING = np.float32(0), np.float32(1e-5)


@_compiled
def targets(orders: Array, destinations: Array, observed: Array, probe: Array, gap: Array) -> Array:
    """Shuffles x missing values: where the value that was sent to the gap comes to rest."""
    rests = np.empty((len(orders), len(gap)), np.int32)
    for shuffle in range(len(orders)):
        for cell in range(len(gap)):
            place = gap[cell]
            if observed[orders[shuffle, place], probe[cell]]:
                while not observed[place, probe[cell]]:
                    place = destinations[shuffle, place]
            rests[shuffle, cell] = place
    return rests


@_compiled
def _add_two_powers(values: Array, rows: Array, first: Array, second: Array) -> None:
    whole = len(rows) // 4 * 4
    for at in range(0, whole, 4):  # four rows at a time spare most loads and stores of the sums
        a, b, c, d = (
            values[rows[at]],
            values[rows[at + 1]],
            values[rows[at + 2]],
            values[rows[at + 3]],
        )
        for p in range(len(first)):
            first[p] += (a[p] + b[p]) + (c[p] + d[p])
            second[p] += (a[p] * a[p] + b[p] * b[p]) + (c[p] * c[p] + d[p] * d[p])
    for at in range(whole, len(rows)):
        a = values[rows[at]]
        for p in range(len(first)):
            first[p] += a[p]
            second[p] += a[p] * a[p]


@_compiled
def _add_higher_powers(values: Array, rows: Array, third: Array, fourth: Array) -> None:
    whole = len(rows) // 4 * 4
    for at in range(0, whole, 4):
        a, b, c, d = (
            values[rows[at]],
            values[rows[at + 1]],
            values[rows[at + 2]],
            values[rows[at + 3]],
        )
        for p in range(len(third)):
            a2, b2, c2, d2 = a[p] * a[p], b[p] * b[p], c[p] * c[p], d[p] * d[p]
            third[p] += (a2 * a[p] + b2 * b[p]) + (c2 * c[p] + d2 * d[p])
            fourth[p] += (a2 * a2 + b2 * b2) + (c2 * c2 + d2 * d2)
    for at in range(whole, len(rows)):
        a = values[rows[at]]
        for p in range(len(third)):
            third[p] += a[p] * a[p] * a[p]
            fourth[p] += a[p] * a[p] * a[p] * a[p]


@_compiled
def _centre(sums: Array, n: Array, group: int, shuffle: int) -> None:
    """Turns a group's sums of powers into its mean and its sums of powers about that."""
    first, second, size = sums[0, group, shuffle], sums[1, group, shuffle], n[group]
    if len(sums) == 4:
        third, fourth = sums[2, group, shuffle], sums[3, group, shuffle]
        for p in range(len(first)):
            mean = first[p] / size[p]
            ss = second[p] - mean * first[p]
            third[p] -= mean * (second[p] + np.float32(2) * ss)
            fourth[p] -= mean * (np.float32(4) * third[p] + mean * (second[p] + np.float32(5) * ss))
    for p in range(len(first)):
        mean = first[p] / size[p]
        ss = second[p] - mean * first[p]
        first[p], second[p] = mean, ss if ss > _ROUNDING * second[p] else _ZERO


@_compiled
def group_moments(values: Array, n: Array, highest: int, deal: tuple[Array, ...]) -> Array:
    """Powers (2 or 4) x groups x shuffles x probes. `deal` is from `Shuffling`."""
    dealt, bounds, probes, sources, _, left, joined = deal
    sums = np.zeros((highest, len(n), len(dealt), values.shape[1]), np.float32)
    for shuffle in range(len(dealt)):
        for group in range(len(n)):
            rows = dealt[shuffle, bounds[group] : bounds[group + 1]]
            _add_two_powers(values, rows, sums[0, group, shuffle], sums[1, group, shuffle])
            if highest == 4:
                _add_higher_powers(values, rows, sums[2, group, shuffle], sums[3, group, shuffle])
        for cell in range(len(probes)):
            p, old, new = probes[cell], left[cell], joined[shuffle, cell]
            # Without a branch, which could not be predicted.
            value = values[sources[shuffle, cell], p] * np.float32(old != new)
            power = value
            for degree in range(highest):
                sums[degree, old, shuffle, p] -= power
                sums[degree, new, shuffle, p] += power
                power *= value
        for group in range(len(n)):
            _centre(sums, n, group, shuffle)
    return sums


@_compiled
def group_distances(values: Array, means: Array, deal: tuple[Array, ...]) -> Array:
    """Groups x shuffles x probes: the summed distances from the group's mean."""
    dealt, bounds, probes, sources, emptied, left, joined = deal
    sums = np.zeros(means.shape, np.float32)
    for shuffle in range(len(dealt)):
        for group in range(len(means)):
            rows = dealt[shuffle, bounds[group] : bounds[group + 1]]
            mean, total, whole = means[group, shuffle], sums[group, shuffle], len(rows) // 4 * 4
            for at in range(0, whole, 4):
                a, b = values[rows[at]], values[rows[at + 1]]
                c, d = values[rows[at + 2]], values[rows[at + 3]]
                for p in range(len(total)):
                    m = mean[p]
                    total[p] += (abs(a[p] - m) + abs(b[p] - m)) + (abs(c[p] - m) + abs(d[p] - m))
            for at in range(whole, len(rows)):
                a = values[rows[at]]
                for p in range(len(total)):
                    total[p] += abs(a[p] - mean[p])
        for cell in range(len(probes)):
            p, old, new = probes[cell], left[cell], joined[shuffle, cell]
            value, holder = values[sources[shuffle, cell], p], emptied[shuffle, cell]
            sums[holder, shuffle, p] -= abs(means[holder, shuffle, p])  # a filled zero is no value
            sums[old, shuffle, p] -= abs(value - means[old, shuffle, p])
            sums[new, shuffle, p] += abs(value - means[new, shuffle, p])
    return sums


@_compiled
def column_totals(statistics: Array) -> Array:
    """An undefined or negative statistic counts as 0."""
    totals = np.zeros(statistics.shape[1])
    for row in statistics:
        for p in range(len(row)):
            totals[p] += row[p] if row[p] > 0 else _ZERO
    return totals


@_compiled
def count_by_bits(
    statistics: Array, means: Array, low: float, high: float, dropped: int, counts: Array
) -> None:
    """Adds statistics over `means` to a histogram whose bins are a float32's leading bits."""
    scaled = np.empty(len(means), np.float32)
    bits, first = scaled.view(np.int32), np.full(1, low, np.float32).view(np.int32)[0]
    for row in statistics:
        for p in range(len(row)):
            value = row[p] / means[p]
            value = value if value > low else low
            scaled[p] = value if value < high else high
        for p in range(len(row)):
            counts[np.uint32((bits[p] - first) >> dropped)] += 1


@_compiled
def root_bins(scores: Array, per_unit: float, last: float) -> Array:
    """Equal steps in the square root; bin 0 for an undefined score."""
    bins = np.empty(scores.shape, np.int16)
    for shuffle in range(len(scores)):
        row, own = scores[shuffle], bins[shuffle]
        for p in range(len(row)):
            step = np.sqrt(row[p] if row[p] > 0 else _ZERO) * per_unit
            own[p] = np.int32(step if step < last else last)
    return bins


@_compiled
def count_by_row(bins: Array, weights: Array | None, counts: Array) -> None:
    for shuffle in range(len(bins)):
        row, own = bins[shuffle], counts[shuffle]
        for p in range(len(row)):
            own[np.uint16(row[p])] += 1 if weights is None else weights[shuffle, p]
