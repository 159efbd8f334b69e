"""The loops that run once for every probe and permutation, compiled.

Values are samples x probes in float32, with zeros where they are missing. The innermost loops run
over probes, so that they use the processor's vector units.
"""

import numpy as np
from numba import njit

from methvar.stats.arrays import Array

# Not all of fastmath: NaN must stay NaN. A helper that is not inlined is compiled twice, and the
# copy in the cache rounds differently from the one that the first run uses.
compiled = njit(
    nogil=True, cache=True, fastmath={"contract"}, error_model="numpy", forceinline=True
)
_ZERO, _ROUNDING = np.float32(0), np.float32(1e-5)


@compiled
def targets(orders: Array, destinations: Array, observed: Array, probe: Array, gap: Array) -> Array:
    """Permutations x missing values: where the value that was sent to the gap comes to rest."""
    rests = np.empty((len(orders), len(gap)), np.int32)
    for permutation in range(len(orders)):
        for cell in range(len(gap)):
            place = gap[cell]
            if observed[orders[permutation, place], probe[cell]]:
                while not observed[place, probe[cell]]:
                    place = destinations[permutation, place]
            rests[permutation, cell] = place
    return rests


@compiled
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


@compiled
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


@compiled
def _centre(sums: Array, n: Array, group: int, permutation: int) -> None:
    """Turns a group's sums of powers into its mean and its sums of powers about that."""
    first, second, size = sums[0, group, permutation], sums[1, group, permutation], n[group]
    if len(sums) == 4:
        third, fourth = sums[2, group, permutation], sums[3, group, permutation]
        for p in range(len(first)):
            mean = first[p] / size[p]
            ss = second[p] - mean * first[p]
            third[p] -= mean * (second[p] + np.float32(2) * ss)
            fourth[p] -= mean * (np.float32(4) * third[p] + mean * (second[p] + np.float32(5) * ss))
    for p in range(len(first)):
        mean = first[p] / size[p]
        ss = second[p] - mean * first[p]
        first[p], second[p] = mean, ss if ss > _ROUNDING * second[p] else _ZERO


@compiled
def group_moments(values: Array, n: Array, highest: int, deal: tuple[Array, ...]) -> Array:
    """Powers (2 or 4) x groups x permutations x probes. `deal` is `PermutationsWithGaps`'s."""
    dealt, bounds, probes, sources, _, left, joined = deal
    sums = np.zeros((highest, len(n), len(dealt), values.shape[1]), np.float32)
    for permutation in range(len(dealt)):
        for group in range(len(n)):
            rows = dealt[permutation, bounds[group] : bounds[group + 1]]
            _add_two_powers(values, rows, sums[0, group, permutation], sums[1, group, permutation])
            if highest == 4:
                _add_higher_powers(
                    values, rows, sums[2, group, permutation], sums[3, group, permutation]
                )
        for cell in range(len(probes)):
            p, old, new = probes[cell], left[cell], joined[permutation, cell]
            # Without a branch, which could not be predicted.
            value = values[sources[permutation, cell], p] * np.float32(old != new)
            power = value
            for degree in range(highest):
                sums[degree, old, permutation, p] -= power
                sums[degree, new, permutation, p] += power
                power *= value
        for group in range(len(n)):
            _centre(sums, n, group, permutation)
    return sums


@compiled
def group_distances(values: Array, means: Array, deal: tuple[Array, ...]) -> Array:
    """Groups x permutations x probes: the summed distances from the group's mean."""
    dealt, bounds, probes, sources, emptied, left, joined = deal
    sums = np.zeros(means.shape, np.float32)
    for permutation in range(len(dealt)):
        for group in range(len(means)):
            rows = dealt[permutation, bounds[group] : bounds[group + 1]]
            mean, total, whole = (
                means[group, permutation],
                sums[group, permutation],
                len(rows) // 4 * 4,
            )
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
            p, old, new = probes[cell], left[cell], joined[permutation, cell]
            value, holder = values[sources[permutation, cell], p], emptied[permutation, cell]
            sums[holder, permutation, p] -= abs(
                means[holder, permutation, p]
            )  # a filled zero is no value
            sums[old, permutation, p] -= abs(value - means[old, permutation, p])
            sums[new, permutation, p] += abs(value - means[new, permutation, p])
    return sums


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
    statistics: Array,
    upper: Array,
    scales: Array,
    low: float,
    high: float,
    dropped: int,
    counts: Array,
) -> None:
    """Adds statistics over their side's scale to a histogram of a float32's leading bits."""
    scaled, below, above = np.empty(scales.shape[1], np.float32), scales[0], scales[1]
    bits, first = scaled.view(np.int32), np.full(1, low, np.float32).view(np.int32)[0]
    for permutation in range(len(statistics)):
        row, sides = statistics[permutation], upper[permutation]
        for p in range(len(row)):
            if_below, if_above = below[p], above[p]
            value = row[p] / (if_above if sides[p] else if_below)
            value = value if value > low else low
            scaled[p] = value if value < high else high
        for p in range(len(row)):
            counts[np.uint32((bits[p] - first) >> dropped)] += 1


@compiled
def root_bins(scores: Array, per_unit: float, last: float) -> Array:
    """Equal steps in the square root; bin 0 for an undefined score."""
    bins = np.empty(scores.shape, np.int16)
    for permutation in range(len(scores)):
        row, own = scores[permutation], bins[permutation]
        for p in range(len(row)):
            step = np.sqrt(row[p] if row[p] > 0 else _ZERO) * per_unit
            own[p] = np.int32(step if step < last else last)
    return bins


@compiled
def count_by_row(bins: Array, weights: Array | None, counts: Array) -> None:
    for permutation in range(len(bins)):
        row, own = bins[permutation], counts[permutation]
        for p in range(len(row)):
            own[np.uint16(row[p])] += 1 if weights is None else weights[permutation, p]


@compiled
def reweighted_ss(
    ss: Array, crossed: Array, gram: Array, n: Array, tolerance: float, rounds: int
) -> Array:
    """Permutations x groups x probes, after fitting the covariates with a variance per group.

    Each round weights the groups by their present variances, and improves one slope at a time.
    """
    groups, slopes, _, probes = gram.shape
    fitted, weight = ss.copy(), np.empty((groups, probes), ss.dtype)
    step, curvature = np.empty(probes, ss.dtype), np.empty(probes, ss.dtype)
    for permutation in range(len(ss)):
        own, pull = fitted[permutation], crossed[permutation].copy()
        for _ in range(rounds):
            for g in range(groups):
                for p in range(probes):
                    weight[g, p] = n[g, p] / own[g, p]
            unsettled = 0
            for j in range(slopes):
                step[:], curvature[:] = 0, 0
                for g in range(groups):
                    for p in range(probes):
                        step[p] += weight[g, p] * pull[g, j, p]
                        curvature[p] += weight[g, p] * gram[g, j, j, p]
                for p in range(probes):
                    change = step[p] / curvature[p] if curvature[p] > 0 else _ZERO
                    unsettled += change * step[p] > tolerance
                    step[p] = change
                for g in range(groups):
                    for p in range(probes):
                        u = pull[g, j, p]
                        own[g, p] += step[p] * (step[p] * gram[g, j, j, p] - u - u)
                    for other in range(slopes):
                        for p in range(probes):
                            pull[g, other, p] -= step[p] * gram[g, j, other, p]
            if not unsettled:
                break
    return fitted
