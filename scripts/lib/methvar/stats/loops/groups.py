"""The groups' moments in every draw, where the model is only the groups' means.

The places are sorted by group, and `bounds` has where each group begins. Four places are taken at
a time, so that an addition need not wait for the one before it.
"""

from typing import Any

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled, helper
from methvar.stats.loops.draws import Draws, move
from methvar.stats.loops.lanes import WIDTH, as_lanes, fetch, load, store, zero
from methvar.stats.loops.least_squares import dot, product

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
def _store_moments(sums: Any, n: Any, out: Array, group: int, draw: int, start: int) -> None:
    """From the sums of the powers 1 to 4."""
    first, second, third, fourth = sums
    mean = first / n
    ss = second - mean * first
    store(out, (0, group, draw, start), mean)
    store(out, (1, group, draw, start), np.where(ss > _ROUNDING * second, ss, 0))
    if len(out) == 4:
        third -= mean * (second + 2 * ss)
        fourth -= mean * (4 * third + mean * (second + 5 * ss))
        store(out, (2, group, draw, start), third)
        store(out, (3, group, draw, start), fourth)


@helper
def _moments_of_tile(
    draws: Draws, bounds: Array, n: Array, start: int, work: Array, flat: Array, out: Array
) -> None:
    tile, higher = as_lanes(work)[0], len(out) == 4
    for draw in range(len(draws.orders)):
        move(draws, draw, start, flat, False)
        for group in range(len(n)):
            rows = draws.orders[draw][bounds[group] : bounds[group + 1]]
            # With a constant, the compiler drops the powers that are not wanted.
            sums = power_sums(tile, rows, True) if higher else power_sums(tile, rows, False)
            _store_moments(sums, load(n, (group, start)), out, group, draw, start)
        move(draws, draw, start, flat, True)


@compiled
def group_moments(
    values: Array, draws: Draws, bounds: Array, n: Array, work: Array, out: Array
) -> None:
    """`out` is the mean and the central sums of 1 or 3 powers, x groups x draws x probes."""
    for start in range(0, values.shape[1], WIDTH):
        fetch(values, start, as_lanes(work)[0])
        _moments_of_tile(draws, bounds, n, start, work, work.ravel(), out)


@compiled
def flipped_moments(
    values: Array, signs: Array, groups: tuple[Array, Array], n: Array, work: Array, out: Array
) -> None:
    """As `group_moments`, where the values keep their places. `signs` are sorted by group."""
    (members, bounds), lanes = groups, as_lanes(work)
    for start in range(0, values.shape[1], WIDTH):
        for group in range(len(n)):
            low, high = bounds[group], bounds[group + 1]
            own, firsts, size = lanes[0][: high - low], lanes[1], load(n, (group, start))
            for at in range(len(own)):
                own[at] = load(values, (members[low + at], start))
            second = dot(own, own)
            product(signs[:, low:high], own, firsts)
            for draw in range(len(signs)):
                _store_moments(
                    (firsts[draw], second, second, second), size, out, group, draw, start
                )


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
        move(draws, draw, start, flat, False)
        for group in range(len(bounds) - 1):
            rows = draws.orders[draw][bounds[group] : bounds[group + 1]]
            n = load(moments[0], (group, start))
            mean, ss = load(moments[1:], (group, draw, start))
            # A missing value's zero is no value.
            total = _distances(as_lanes(work)[0], rows, mean) - (len(rows) - n) * abs(mean)
            average, inflation = total / n, n / (n - 1)
            store(out, (0, group, draw, start), average * np.sqrt(inflation))
            store(out, (1, group, draw, start), np.maximum(ss - total * average, 0) * inflation)
        move(draws, draw, start, flat, True)


@compiled
def deviation_moments(
    values: Array, draws: Draws, bounds: Array, moments: Any, work: Array, out: Array
) -> None:
    """As `group_moments`, of DiffVar's absolute deviations. `moments` is n, mean and ss."""
    for start in range(0, values.shape[1], WIDTH):
        fetch(values, start, as_lanes(work)[0])
        _deviations_of_tile(draws, bounds, moments, start, work, work.ravel(), out)
