"""Sorts a tile of probes, and the groups' moments in the tests that need the order.

Those take draws x samples x probes, with NaN for a missing value. They fill `out` with the count,
the mean and the sum of squares, each draws x groups x probes.
"""

from typing import Any

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled, helper
from methvar.stats.loops.lanes import WIDTH, as_lanes, load, store, zero

SLOTS = 3


@helper
def _exchange(x: Any, first: int, second: int, wanted: Any) -> None:
    one, other = x[first], x[second]
    x[first], x[second] = np.where(wanted, other, one), np.where(wanted, one, other)


@helper
def sort(x: Any, along: Any = None) -> None:
    """By Batcher's network, whose comparisons are the same for every probe. It takes no NaN."""
    merged = 1
    while merged < len(x):
        gap = merged
        while gap:
            first = gap % merged
            while first < len(x) - gap:
                if first ^ (first + gap) < 2 * merged:  # both lie in one merged run
                    for at in range(first, min(first + gap, len(x) - gap)):
                        is_reversed = x[at + gap] < x[at]
                        _exchange(x, at, at + gap, is_reversed)
                        if along is not None:
                            _exchange(along, at, at + gap, is_reversed)
                first += 2 * gap
            gap //= 2
        merged *= 2


@helper
def median(ordered: Any, n: Any) -> Any:
    """Of the first `n`."""
    total = zero(ordered)
    for at in range(len(ordered)):
        off = abs(n - (2 * at + 1))
        total += np.where(off < 2, ordered[at] * (1 - off / 2), 0)
    return total


@helper
def _store_moments(values: Any, labels: Any, out: Array, index: tuple[int, int, int]) -> None:
    """Of the values whose label is the index's group."""
    draw, group, start = index
    n = total = ss = zero(values)
    for at in range(len(values)):
        own = labels[at] == group
        n, total = np.where(own, n + 1, n), np.where(own, total + values[at], total)
    mean = total / n
    for at in range(len(values)):
        ss += np.where(labels[at] == group, (values[at] - mean) ** 2, 0)
    for at, result in enumerate((n, mean, ss)):
        store(out, (at, draw, group, start), result)


@helper
def _keyed(value: Any, group: Any) -> tuple[Any, Any]:
    """A missing value sorts last, and is in no group."""
    known = value == value
    return np.where(known, value, np.inf), np.where(known, group, -1)


@compiled
def distances_from_medians(values: Array, codes: Array, work: Array, out: Array) -> None:
    lanes = as_lanes(work)
    for draw in range(len(values)):
        for start in range(0, values.shape[2], WIDTH):
            for group in range(out.shape[2]):
                size, n = 0, zero(lanes)
                for row in range(len(codes)):
                    if codes[row] == group:
                        key, label = _keyed(load(values, (draw, row, start)), zero(lanes) + group)
                        lanes[0][size], size = key, size + 1
                        n = np.where(label == group, n + 1, n)
                own, labels = lanes[0][:size], lanes[1]
                sort(own)
                centre = median(own, n)
                for at in range(size):
                    own[at] = abs(own[at] - centre)
                    labels[at] = np.where(n > at, zero(own) + group, -1)
                _store_moments(own, labels, out, (draw, group, start))


@helper
def _add_passed(keys: Any, labels: Any, placements: Any, step: int) -> None:
    """Adds half of the other group's values that lie strictly before each, in that direction."""
    first = second = passed_first = passed_second = zero(keys)
    places = range(len(keys)) if step > 0 else range(len(keys) - 1, -1, -1)
    previous = first
    for at in places:
        is_tied, previous = keys[at] == previous, keys[at]
        passed_first = np.where(is_tied, passed_first, first)
        passed_second = np.where(is_tied, passed_second, second)
        placements[at] += np.where(labels[at] == 0, passed_second, passed_first) * (step / 2)
        first = np.where(labels[at] == 0, first + 1, first)
        second = np.where(labels[at] == 1, second + 1, second)


@compiled
def placements(values: Array, codes: Array, work: Array, out: Array) -> None:
    lanes, samples = as_lanes(work), len(codes)
    keys, labels, own = lanes[0][:samples], lanes[1][:samples], lanes[2][:samples]
    for draw in range(len(values)):
        for start in range(0, values.shape[2], WIDTH):
            for row in range(samples):
                own[row] = zero(own)
                keys[row], labels[row] = _keyed(
                    load(values, (draw, row, start)), own[row] + codes[row]
                )
            sort(keys, labels)
            _add_passed(keys, labels, own, 1)
            _add_passed(keys, labels, own, -1)
            for group in range(2):
                _store_moments(own, labels, out, (draw, group, start))
