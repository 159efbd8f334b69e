"""The loops that run once for every window of consecutive probes, compiled."""

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled

_ROUNDING = np.float32(1e-5)


@compiled
def flip_statistics(
    sums: Array, tested: int, totals: Array, weights: Array, first: Array, sizes: Array
) -> Array:
    """Windows x flips: a window's weight, times the root of its summed values' studentised F.

    `sums` is probes x 2k x flips: the fit's k coordinates, and then the k numbers whose products
    with them the fit takes off a window's weighted sum of squares, which is in `totals`. Both are
    linear in the values, so a window's are the sums of its probes'. Windows must be in order.
    """
    k, flips = sums.shape[1] // 2, sums.shape[2]
    found, running = np.empty((len(first), flips), np.float32), np.empty_like(sums[0])
    error, held = np.empty(flips, np.float32), 0
    for window in range(len(first)):
        if window == 0 or first[window] != first[window - 1]:
            running[:], held = 0, 0
        for probe in range(first[window] + held, first[window] + sizes[window]):
            for row in range(2 * k):
                total, added = running[row], sums[probe, row]
                for flip in range(flips):
                    total[flip] += added[flip]
        held, explained = sizes[window], found[window]
        error[:], explained[:] = totals[window], 0
        for row in range(k):
            coordinate, pull = running[row], running[k + row]
            weight = np.float32((row >= k - tested) / tested * weights[window] ** 2)
            for flip in range(flips):
                error[flip] -= coordinate[flip] * pull[flip]
                explained[flip] += weight * coordinate[flip] * coordinate[flip]
        least = _ROUNDING * totals[window] + _ROUNDING * _ROUNDING
        for flip in range(flips):
            explained[flip] = np.sqrt(explained[flip] / max(error[flip], least))
    return found


@compiled
def summed_squares(values: Array, weights: Array, first: Array, sizes: Array) -> Array:
    """Of samples x probes: each window's sum over the samples of weight x (summed values)²."""
    probes, longest = values.shape[1], sizes.max()
    totals, running = np.zeros((longest, probes)), np.empty(probes)
    for sample in range(len(values)):
        running[:], weight = 0, weights[sample]
        for extra in range(min(longest, probes)):
            added, total = values[sample, extra:], totals[extra]
            for p in range(len(added)):
                running[p] += added[p]
                total[p] += weight * running[p] * running[p]
    found = np.empty(len(first))
    for window in range(len(first)):
        found[window] = totals[sizes[window] - 1, first[window]]
    return found


@compiled
def averages(values: Array, first: Array, sizes: Array, least: float, found: Array) -> None:
    """Samples x windows, of the measured values; NaN unless they are the `least` share."""
    start, ends = first.min(), first + sizes
    totals, counts = np.zeros((2, ends.max() - start + 1))
    low, high, needed = (
        (first - start).astype(np.uint32),
        (ends - start).astype(np.uint32),
        least * sizes,
    )
    for sample in range(len(values)):
        row, own, total, count = values[sample, start:], found[sample], 0.0, 0.0
        for p in range(len(totals) - 1):
            if not np.isnan(row[p]):
                total, count = total + row[p], count + 1
            totals[p + 1], counts[p + 1] = total, count
        for window in range(len(own)):
            measured = counts[high[window]] - counts[low[window]]
            mean = (totals[high[window]] - totals[low[window]]) / measured
            own[window] = mean if measured >= needed[window] else np.nan


@compiled
def counts_and_squares(values: Array, codes: Array) -> tuple[Array, Array]:
    """Of samples x windows: each group's number of values, and the mean square of all."""
    n, squares = np.zeros((codes.max() + 1, values.shape[1]), np.float32), np.zeros(values.shape[1])
    for sample in range(len(values)):
        row, own = values[sample], n[codes[sample]]
        for window in range(len(row)):
            is_measured = not np.isnan(row[window])
            value = np.float64(row[window]) if is_measured else 0.0
            own[window] += np.float32(is_measured)
            squares[window] += value * value
    for window in range(len(squares)):
        squares[window] /= max(n[:, window].sum(), 1)
    return n, squares


@compiled
def best_windows(scores: Array, first: Array, sizes: Array, nearly: float) -> tuple[Array, Array]:
    """From the best down, the windows that share no probe; and for each the longest one around it
    that has `nearly` its score, whose probes it takes. Windows must be in order."""
    ends, longest = first + sizes, sizes.max()
    taken, extents = np.zeros(ends.max(), np.bool_), np.full(len(scores), -1)
    for window in np.argsort(-scores, kind="mergesort"):
        if taken[first[window] : ends[window]].any():
            continue
        extent = window
        start = np.searchsorted(first, ends[window] - longest)
        for other in range(start, np.searchsorted(first, first[window], "right")):
            if sizes[other] > sizes[extent] and ends[other] >= ends[window]:
                is_free = not taken[first[other] : ends[other]].any()
                extent = other if is_free and scores[other] >= nearly * scores[window] else extent
        taken[first[extent] : ends[extent]], extents[window] = True, extent
    kept = np.flatnonzero(extents >= 0)
    return kept, extents[kept]


@compiled
def run_maxima(scores: Array, starts: Array) -> Array:
    """`np.maximum.reduceat` along the rows, several times as fast."""
    best, run = scores[starts], 0
    for row in range(len(scores)):
        run += run + 1 < len(starts) and row == starts[run + 1]
        own, added = best[run], scores[row]
        for column in range(len(own)):
            own[column] = max(own[column], added[column])
    return best


@compiled
def runner_up_shares(effects: Array, rows: Array, first: Array, sizes: Array) -> Array:
    """In each window's row of `effects`, its second largest as a share of its largest."""
    shares = np.zeros(len(first))
    for window in range(len(first)):
        largest = second = 0.0
        for effect in effects[rows[window], first[window] : first[window] + sizes[window]]:
            largest, second = max(largest, effect), max(second, min(largest, effect))
        shares[window] = second / largest if largest else 0
    return shares
