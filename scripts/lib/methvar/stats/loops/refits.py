"""A linear model fitted anew in every draw, and all that the tests need of its residuals.

No permuted matrix is formed beyond one tile. Results are ... x draws x probes, and one that is not
wanted has no rows.
"""

from typing import Any, NamedTuple

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled, helper
from methvar.stats.loops.draws import Draws, move
from methvar.stats.loops.groups import power_sums
from methvar.stats.loops.lanes import WIDTH, as_lanes, fetch, store, zero
from methvar.stats.loops.least_squares import (
    MODEL_SLOTS,
    Model,
    dot,
    fetch_model,
    product,
    solve,
    take_fit,
)

_ERROR_WEIGHTS, _SPARE, _STAGE_SLOTS = range(MODEL_SLOTS, MODEL_SLOTS + 3)
_TILE, _KEPT, _DRAWN, _SORTED, _INFLATION, _BOTH, _FIRST = range(7)
_SECOND, REFIT_SLOTS = _FIRST + _STAGE_SLOTS, _FIRST + 2 * _STAGE_SLOTS


class Stage(NamedTuple):
    """A model, and its results: `errors` holds the residual sum of squares and the robust error."""

    model: Model
    to_means: Array
    error_weights: Array
    coordinates: Array  # of the tested columns
    means: Array
    errors: Array


class Grouped(NamedTuple):
    """The samples sorted by group, and the residuals' `powers` from 2 on and `crossed` sums."""

    members: Array
    bounds: Array
    covariates: Array  # with the samples in that order
    powers: Array
    crossed: Array


class Paired(NamedTuple):
    """Each pair's places, whether `both` have a value, and the results of `pair_sums`."""

    places: Array
    both: Array
    sums: Array


class Deviating(NamedTuple):
    """DiffVar's second stage, which is fitted to the first one's residuals."""

    inflation: Array
    is_squared: bool
    stage: Stage


@helper
def _flip(draws: Draws, draw: int, lanes: Any, drawn: Any) -> None:
    tile, kept, signs = lanes[_TILE], lanes[_KEPT], draws.signs[draw]
    for at in range(len(drawn)):
        drawn[at] = tile[at] * signs[at] + kept[at] if len(draws.kept) else tile[at] * signs[at]


@helper
def _fit(
    stage: Stage,
    source: Any,
    order: Array,
    values: Any,
    room: Any,
    index: tuple[int, int],
    to_residuals: bool,
) -> None:
    """Of `source[order]`, which `values` receives."""
    coordinates, weights, ss = solve(stage.model, source, order, values, room)
    draw, start = index
    untested, spare = len(coordinates) - len(stage.coordinates), room[_SPARE]
    for at in range(len(stage.coordinates)):
        store(stage.coordinates, (at, draw, start), coordinates[untested + at])
    product(stage.to_means, weights[len(weights) - stage.to_means.shape[1] :], spare)
    for group in range(len(stage.means)):
        store(stage.means, (group, draw, start), spare[group])
    if len(stage.errors):
        rss = ss - dot(coordinates, coordinates)
        store(stage.errors, (0, draw, start), np.maximum(rss, 0))
    if to_residuals or len(stage.error_weights):
        take_fit(stage.model, weights, values, room)
    if len(stage.error_weights):
        error_weights, total = room[_ERROR_WEIGHTS], zero(values)
        for at in range(len(values)):
            total += error_weights[at] * values[at] * values[at]
        store(stage.errors, (1, draw, start), total)


@helper
def _group_sums(grouped: Grouped, residuals: Any, lanes: Any, draw: int, start: int) -> None:
    powers, crossed, spare = grouped.powers, grouped.crossed, lanes[_FIRST + _SPARE]
    for group in range(powers.shape[1]):
        low, high = grouped.bounds[group], grouped.bounds[group + 1]
        rows, own = grouped.members[low:high], lanes[_SORTED][: high - low]
        if len(powers) > 1:
            sums = power_sums(residuals, rows, True)
            for power in range(len(powers)):
                store(powers, (power, group, draw, start), sums[power + 1])
        else:
            store(powers, (0, group, draw, start), power_sums(residuals, rows, False)[1])
        if group < len(crossed):
            for at in range(len(own)):
                own[at] = residuals[rows[at]]
            product(grouped.covariates[:, low:high], own, spare)
            for column in range(crossed.shape[1]):
                store(crossed, (group, column, draw, start), spare[column])


@helper
def _pair_sums(paired: Paired, residuals: Any, both: Any, draw: int, start: int) -> None:
    u1 = u2 = v11 = v12 = v22 = zero(residuals)
    for pair in range(len(paired.places)):
        reference, case = residuals[paired.places[pair, 0]], residuals[paired.places[pair, 1]]
        step = (case - reference) * both[pair]
        spread = step * (case + reference)
        u1, u2 = u1 + step, u2 + spread
        v11, v12, v22 = v11 + step * step, v12 + step * spread, v22 + spread * spread
    for at, total in enumerate((u1, u2, v11, v12, v22)):
        store(paired.sums, (at, draw, start), total)


@helper
def _deviations(
    deviating: Deviating, paired: Paired, residuals: Any, steps: Any, lanes: Any
) -> None:
    """Written over the residuals. `steps` gets their differences within any pairs."""
    inflation, both = lanes[_INFLATION], lanes[_BOTH]
    for at in range(len(residuals)):
        own = residuals[at]
        residuals[at] = (own * own if deviating.is_squared else abs(own)) * inflation[at]
    for pair in range(len(steps)):
        reference, case = residuals[paired.places[pair, 0]], residuals[paired.places[pair, 1]]
        steps[pair] = (case - reference) * both[pair]


@helper
def _refit_tile(draws: Draws, wanted: Any, start: int, lanes: Any, flat: Array) -> None:
    first, grouped, paired, deviating = wanted
    drawn, deviates = lanes[_DRAWN][: len(first.model.level)], len(deviating.inflation) > 0
    needs_residuals = len(grouped.powers) > 0 or len(paired.sums) > 0 or deviates
    for draw in range(len(draws.orders)):
        source, order = lanes[_TILE], draws.orders[draw]
        if len(draws.signs):
            _flip(draws, draw, lanes, drawn)
            source, order = drawn, first.model.in_place
        move(draws, draw, start, flat, False)
        _fit(first, source, order, drawn, lanes[_FIRST:], (draw, start), needs_residuals)
        move(draws, draw, start, flat, True)
        if len(grouped.powers):
            _group_sums(grouped, drawn, lanes, draw, start)
        if len(paired.sums):
            _pair_sums(paired, drawn, lanes[_BOTH], draw, start)
        if deviates:
            steps = lanes[_SORTED][: len(paired.places)]
            _deviations(deviating, paired, drawn, steps, lanes)
            spread = steps if len(steps) else drawn
            order = deviating.stage.model.in_place
            _fit(deviating.stage, spread, order, spread, lanes[_SECOND:], (draw, start), False)


@compiled
def refit(
    values: Array, draws: Draws, wanted: tuple[Stage, Grouped, Paired, Deviating], work: Array
) -> None:
    lanes, (first, _, paired, deviating) = as_lanes(work), wanted
    for start in range(0, values.shape[1], WIDTH):
        fetch(values, start, lanes[_TILE])
        fetch(draws.kept, start, lanes[_KEPT])
        fetch(paired.both, start, lanes[_BOTH])
        fetch(deviating.inflation, start, lanes[_INFLATION])
        for stage, room in ((first, lanes[_FIRST:]), (deviating.stage, lanes[_SECOND:])):
            fetch_model(stage.model, start, room)
            fetch(stage.error_weights, start, room[_ERROR_WEIGHTS])
        _refit_tile(draws, wanted, start, lanes, work.ravel())
