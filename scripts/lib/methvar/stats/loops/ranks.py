"""The loops over each probe's sorted values. Arrays are probes x samples.

`below` and `upto` say, for each sample, how many values lie below its own, and how many at or
below. They are places in the probe's `order`, so a running count along it ranks any set of samples.
"""

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled, helper


@compiled
def tie_bounds(keys: Array, order: Array) -> tuple[Array, Array]:
    below, upto = np.empty_like(order), np.empty_like(order)
    for p in range(len(keys)):
        own, places, samples = keys[p], order[p], keys.shape[1]
        start, end = 0, samples
        for at in range(samples):
            start = at if at and own[places[at]] != own[places[at - 1]] else start
            below[p, places[at]] = start
        for at in range(samples - 1, -1, -1):
            upto[p, places[at]] = end
            end = at if below[p, places[at]] == at else end
    return below, upto


@helper
def _count_along(places: Array, seen: Array, running: Array) -> int:
    """Fills `running` with how many `seen` values lie before each place, and gives their number."""
    n = 0
    for at in range(len(places)):
        n += seen[places[at]]
        running[at + 1] = n
    return n


@compiled
def centred_ranks(order: Array, below: Array, upto: Array, seen: Array) -> Array:
    """Mid-ranks among the `seen` values less their mean; 0 for the others."""
    centred, running = np.empty(order.shape), np.zeros(order.shape[1] + 1, np.int32)
    for p in range(len(order)):
        own, row, low, high = seen[p], centred[p], below[p], upto[p]
        n = _count_along(order[p], own, running)
        for sample in range(len(row)):
            row[sample] = 0.5 * ((running[low[sample]] + running[high[sample]] - n) * own[sample])
    return centred


@compiled
def placement_moments(order: Array, below: Array, upto: Array, seen: Array, codes: Array) -> Array:
    """Count, mean and sum of squares, each two groups x probes, of `ranks.placements`."""
    found, running = np.empty((3, 2, len(order))), np.zeros((2, order.shape[1] + 1), np.int32)
    members = np.flatnonzero(codes == 0), np.flatnonzero(codes == 1)
    for p in range(len(order)):
        own, places, low, high, n0, n1 = seen[p], order[p], below[p], upto[p], 0, 0
        for at in range(len(places)):  # both groups in one pass
            n0 += own[places[at]] & (codes[places[at]] == 0)
            n1 += own[places[at]] & (codes[places[at]] == 1)
            running[0, at + 1], running[1, at + 1] = n0, n1
        for group in range(2):
            others, n, total, squares = running[1 - group], running[group, -1], 0, 0
            for sample in members[group]:  # doubled, so that the sums are exact
                doubled = (others[low[sample]] + others[high[sample]]) * own[sample]
                total += doubled
                squares += doubled * doubled
            found[0, group, p], found[1, group, p] = n, (total - n * others[-1]) / (2 * n)
            found[2, group, p] = (n * squares - total * total) / (4 * n)
    return found


@compiled
def log_rank_products(order: Array, upto: Array, seen: Array, sizes: Array) -> Array:
    """For each run of probes, the summed products between different probes of their w.

    w is -2 ln of the empirical distribution, less its mean, over the probe's number of values.
    """
    samples, p = order.shape[1], 0
    logs, running = (
        -2 * np.log(np.maximum(np.arange(samples + 1), 1)),
        np.zeros(samples + 1, np.int32),
    )
    between, w, total = np.zeros(len(sizes)), np.empty(samples), np.empty(samples)
    for run in range(len(sizes)):
        total[:], products = 0, 0.0
        for _ in range(sizes[run]):
            own, high, summed = seen[p], upto[p], 0.0
            n = _count_along(order[p], own, running)
            for sample in range(samples):
                w[sample] = logs[running[high[sample]]] * own[sample]
                summed += w[sample]
            mean, weight = summed / max(n, 1), 1 / max(n, 1)
            for sample in range(samples):
                centred = (w[sample] - mean) * (weight * own[sample])
                products += centred * total[sample]
                total[sample] += centred
            p += 1
        between[run] = 2 * products
    return between


@compiled
def squared_correlations(centred: Array, sizes: Array) -> Array:
    """For each run of probes, their sum over all its pairs of probes that vary, over those."""
    found, first = np.empty(len(sizes)), 0
    doubled, squares = np.empty((sizes.max(), centred.shape[1]), np.int32), np.empty(sizes.max())
    for run in range(len(sizes)):
        total, varying = 0.0, 0
        for probe in range(sizes[run]):
            own, ranks = doubled[probe], centred[first + probe]
            for sample in range(len(own)):
                own[sample] = np.int32(2 * ranks[sample])
            for other in range(probe, -1, -1):
                theirs, product = doubled[other], 0
                for sample in range(len(own)):
                    product += own[sample] * theirs[sample]
                if other == probe:
                    squares[probe], varying = product, varying + (product > 0)
                elif product:
                    total += 2 * (product / squares[probe]) * (product / squares[other])
        found[run], first = (varying + total) / varying, first + sizes[run]
    return found
