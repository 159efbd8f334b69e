"""The groups' moments in every draw, where the model is only the groups' means.

The places are sorted by group, and `bounds` has where each group begins. Four places are taken at
a time, so that an addition need not wait for the one before it.
"""

from typing import Any

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled, helper
from methvar.stats.loops.draws import Draws, swap_gaps
from methvar.stats.loops.lanes import WIDTH, as_lanes, fetch, load, store, zero

_ROUNDING = 1e-5


@helper
def power_sums(tile: Any, rows: Array, higher: bool) -> tuple[Any, ...]:
    first = second = third = fourth = zero(tile)
    whole = len(rows) // 4 * 4
    for at in range(0, whole, 4):
        a, b, c, d = tile[rows[at]], tile[rows[at + 1]], tile[rows[at + 2]], tile[rows[at + 3]]
        a2, b2, c2, d2 = a * a, b * b, c * c, d * d
        first += (a + b) + (c + d)
        second += (a2 + b2) + (c2 + d2)
        if higher:
            third += (a2 * a + b2 * b) + (c2 * c + d2 * d)
            fourth += (a2 * a2 + b2 * b2) + (c2 * c2 + d2 * d2)
    for at in range(whole, len(rows)):
        a = tile[rows[at]]
        a2 = a * a
        first, second, third, fourth = first + a, second + a2, third + a2 * a, fourth + a2 * a2
    return first, second, third, fourth


@helper
def _signed_sums(tile: Any, rows: Array, signs: Array) -> tuple[Any, ...]:
    first = second = zero(tile)
    whole = len(rows) // 4 * 4
    for at in range(0, whole, 4):
        a, b, c, d = tile[rows[at]], tile[rows[at + 1]], tile[rows[at + 2]], tile[rows[at + 3]]
        first += (a * signs[at] + b * signs[at + 1]) + (c * signs[at + 2] + d * signs[at + 3])
        second += (a * a + b * b) + (c * c + d * d)
    for at in range(whole, len(rows)):
        first, second = first + tile[rows[at]] * signs[at], second + tile[rows[at]] ** 2
    return first, second, zero(tile), zero(tile)


@helper
def _moments_of_tile(
    draws: Draws, bounds: Array, n: Array, start: int, work: Array, flat: Array, out: Array
) -> None:
    tile, higher = as_lanes(work)[0], len(out) == 4
    for draw in range(len(draws.orders)):
        swap_gaps(draws, draw, start, flat)
        for group in range(len(n)):
            own = slice(bounds[group], bounds[group + 1])
            if len(draws.signs):
                sums = _signed_sums(tile, draws.orders[draw][own], draws.signs[draw][own])
            elif higher:
                sums = power_sums(tile, draws.orders[draw][own], True)
            else:
                sums = power_sums(tile, draws.orders[draw][own], False)
            first, second, third, fourth = sums
            mean = first / load(n, (group, start))
            ss = second - mean * first
            store(out, (0, group, draw, start), mean)
            store(out, (1, group, draw, start), np.where(ss > _ROUNDING * second, ss, 0))
            if higher:
                third -= mean * (second + 2 * ss)
                store(out, (2, group, draw, start), third)
                store(
                    out,
                    (3, group, draw, start),
                    fourth - mean * (4 * third + mean * (second + 5 * ss)),
                )
        swap_gaps(draws, draw, start, flat)


@compiled
def group_moments(
    values: Array, draws: Draws, bounds: Array, n: Array, work: Array, out: Array
) -> None:
    """`out` is the mean and the central sums of 1 or 3 powers, x groups x draws x probes."""
    for start in range(0, values.shape[1], WIDTH):
        fetch(values, start, as_lanes(work)[0])
        _moments_of_tile(draws, bounds, n, start, work, work.ravel(), out)


@helper
def _distances(tile: Any, rows: Array, mean: Any) -> Any:
    total, whole = zero(tile), len(rows) // 4 * 4
    for at in range(0, whole, 4):
        a, b, c, d = tile[rows[at]], tile[rows[at + 1]], tile[rows[at + 2]], tile[rows[at + 3]]
        total += (abs(a - mean) + abs(b - mean)) + (abs(c - mean) + abs(d - mean))
    for at in range(whole, len(rows)):
        total += abs(tile[rows[at]] - mean)
    return total


@helper
def _deviations_of_tile(
    draws: Draws, bounds: Array, moments: Any, start: int, work: Array, flat: Array, out: Array
) -> None:
    for draw in range(len(draws.orders)):
        swap_gaps(draws, draw, start, flat)
        for group in range(len(bounds) - 1):
            rows = draws.orders[draw][bounds[group] : bounds[group + 1]]
            n = load(moments[0], (group, start))
            mean, ss = load(moments[1:], (group, draw, start))
            # A missing value's zero is no value.
            total = _distances(as_lanes(work)[0], rows, mean) - (len(rows) - n) * abs(mean)
            average, inflation = total / n, n / (n - 1)
            store(out, (0, group, draw, start), average * np.sqrt(inflation))
            store(out, (1, group, draw, start), np.maximum(ss - total * average, 0) * inflation)
        swap_gaps(draws, draw, start, flat)


@compiled
def deviation_moments(
    values: Array, draws: Draws, bounds: Array, moments: Any, work: Array, out: Array
) -> None:
    """As `group_moments`, of DiffVar's absolute deviations. `moments` is n, mean and ss."""
    for start in range(0, values.shape[1], WIDTH):
        fetch(values, start, as_lanes(work)[0])
        _deviations_of_tile(draws, bounds, moments, start, work, work.ravel(), out)
