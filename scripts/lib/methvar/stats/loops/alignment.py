"""The loops behind `centres.py`, each on one tile of probes at a time."""

from typing import Any

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled, helper
from methvar.stats.loops.lanes import WIDTH, anywhere, as_lanes, fetch, load, store, zero
from methvar.stats.loops.least_squares import MODEL_SLOTS, Model, fetch_model, solve, take_fit
from methvar.stats.loops.sorting import median, sort

HUBER_SLOTS = MODEL_SLOTS + 2


@helper
def _densest_half(ordered: Any, n: Any) -> Any:
    """The mean of the half of the values that lie closest together."""
    first, last, narrowest = zero(ordered), zero(ordered), zero(ordered) + np.inf
    for reach in range(1, (len(ordered) + 1) // 2):
        own = (n > 2 * reach) & (n <= 2 * reach + 2)
        for at in range(len(ordered) - reach if anywhere(own) else 0):
            width = ordered[at + reach] - ordered[at]
            better = own & (width < narrowest)
            narrowest = np.where(better, width, narrowest)
            first, last = np.where(better, at, first), np.where(better, at + reach, last)
    total = zero(ordered)
    for at in range(len(ordered)):
        total += np.where((first <= at) & (last >= at), ordered[at], 0)
    return total / (last - first + 1)


@helper
def _tail_weight(values: Any, seen: Array, start: int) -> Any:
    total = n = ss = fourth = zero(values)
    for at in range(len(values)):
        total, n = total + values[at], np.where(load(seen, (at, start)), n + 1, n)
    for at in range(len(values)):
        squared = np.where(load(seen, (at, start)), (values[at] - total / n) ** 2, 0)
        ss, fourth = ss + squared, fourth + squared * squared
    return np.where(ss > 0, fourth / ss / ss, 0)


@compiled
def heaviest_alignment(
    choices: tuple[Array, Array],
    seen: Array,
    members: Array,
    bounds: Array,
    work: Array,
    out: Array,
) -> None:
    (unaligned, within), lanes, samples = choices, as_lanes(work), len(out)
    plain, by_median, by_half = lanes[0][:samples], lanes[1][:samples], lanes[2][:samples]
    for start in range(0, out.shape[1], WIDTH):
        for group in range(len(bounds) - 1):
            rows = members[bounds[group] : bounds[group + 1]]
            ordered, n = lanes[3][: len(rows)], zero(plain)
            for at, row in enumerate(rows):
                value, known = load((within, seen), (row, start))
                ordered[at], n = np.where(known, value, np.inf), np.where(known, n + 1, n)
            sort(ordered)
            middle, half = median(ordered, n), _densest_half(ordered, n)
            for row in rows:
                value, other, known = load((within, unaligned, seen), (row, start))
                plain[row] = np.where(known, other, 0)
                by_median[row] = np.where(known, value - middle, 0)
                by_half[row] = np.where(known, value - half, 0)
        first, second = _tail_weight(plain, seen, start), _tail_weight(by_median, seen, start)
        takes_half = _tail_weight(by_half, seen, start) > np.maximum(first, second)
        for row in range(samples):
            other = np.where(second > first, by_median[row], plain[row])
            store(out, (row, start), np.where(takes_half, by_half[row], other))


@compiled
def huber_steps(residuals: Array, seen: Array, model: Model, rounds: int, work: Array) -> None:
    """Refits the residuals in place, each clipped at half their median size."""
    room = as_lanes(work)
    own, spare = room[MODEL_SLOTS][: len(seen)], room[MODEL_SLOTS + 1][: len(seen)]
    for start in range(0, residuals.shape[1], WIDTH):
        fetch(residuals, start, own)
        fetch_model(model, start, room)
        n = zero(own)
        for at in range(len(own)):
            known = load(seen, (at, start))
            spare[at], n = np.where(known, abs(own[at]), np.inf), np.where(known, n + 1, n)
        sort(spare)
        limit = median(spare, n) / 2
        for _ in range(rounds):
            for at in range(len(own)):
                spare[at] = np.minimum(np.maximum(own[at], -limit), limit)
            take_fit(model, solve(model, spare, model.in_place, spare, room)[1], own, room)
        for at in range(len(own)):
            store(residuals, (at, start), own[at])
