"""`LeastSquares` for one tile of probes, whose values stay in the processor's nearest cache."""

from typing import Any, NamedTuple

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import helper
from methvar.stats.loops.lanes import fetch, zero

# A model's slots in the scratch room.
WHITENING, OBSERVED, SUMS, COORDINATES, WEIGHTS, LEVELS, MODEL_SLOTS = range(7)


class Model(NamedTuple):
    """The basis begins with a column for each level of a factor, which is `scales` at its members
    and 0 elsewhere. That spares most of the work where there are many batches. `dense` has the
    other columns as rows, and then rows of zeros up to a multiple of 4.

    `in_place` is the order that moves no value. Where no value is missing, the flattened
    `whitening` and `observed` have no rows.
    """

    columns: int
    in_place: Array
    level: Array
    members: Array
    bounds: Array
    scales: Array
    dense: Array
    whitening: Array
    observed: Array


@helper
def product(matrix: Array, x: Any, out: Any) -> None:
    """Sets `out` to `matrix @ x`. Four rows at a time stay in registers."""
    last = len(matrix) - 1
    for first in range(0, len(matrix), 4):
        second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
        a = b = c = d = zero(x)
        for at in range(len(x)):
            value = x[at]
            a += matrix[first, at] * value
            b += matrix[second, at] * value
            c += matrix[third, at] * value
            d += matrix[fourth, at] * value
        out[first], out[second], out[third], out[fourth] = a, b, c, d


@helper
def dot(x: Any, y: Any) -> Any:
    a = b = c = d = zero(x)
    whole = len(x) // 4 * 4
    for at in range(0, whole, 4):
        a, b = a + x[at] * y[at], b + x[at + 1] * y[at + 1]
        c, d = c + x[at + 2] * y[at + 2], d + x[at + 3] * y[at + 3]
    for at in range(whole, len(x)):
        a += x[at] * y[at]
    return (a + b) + (c + d)


@helper
def fetch_model(model: Model, start: int, room: Any) -> None:
    fetch(model.whitening, start, room[WHITENING])
    fetch(model.observed, start, room[OBSERVED])


@helper
def solve(model: Model, source: Any, order: Array, values: Any, room: Any) -> tuple[Any, Any, Any]:
    """Sets `values` to `source[order]`, and fits them.

    It gives the fit's coordinates in each probe's own basis, its weights in the common one, and the
    values' sum of squares.
    """
    k, levels, whitening, dense = model.columns, len(model.scales), room[WHITENING], model.dense
    sums, coordinates, weights = room[SUMS][:k], room[COORDINATES][:k], room[WEIGHTS][:k]
    # One pass does all that the registers hold, as reading a value costs as much as using it.
    a = b = c = d = ss = zero(values)
    for level in range(len(model.bounds) - 1):
        total = zero(values)
        for row in model.members[model.bounds[level] : model.bounds[level + 1]]:
            values[row] = value = source[order[row]]
            total, ss = total + value, ss + value * value
            a, b = a + dense[0, row] * value, b + dense[1, row] * value
            c, d = c + dense[2, row] * value, d + dense[3, row] * value
        if levels:
            sums[level] = total * model.scales[level]
    rest = room[SUMS][levels:]
    rest[0], rest[1], rest[2], rest[3] = a, b, c, d
    product(dense[4:], values, rest[4:])
    if not len(model.whitening):
        return sums, sums, ss
    for row in range(k):
        total = zero(values)
        for column in range(row + 1):
            total += whitening[row * k + column] * sums[column]
        coordinates[row] = total
    for column in range(k):
        total = zero(values)
        for row in range(column, k):
            total += whitening[row * k + column] * coordinates[row]
        weights[column] = total
    return coordinates, weights, ss


@helper
def take_fit(model: Model, weights: Any, values: Any, room: Any) -> None:
    """Turns the values into residuals."""
    levels, by_level, last = len(model.scales), room[LEVELS], len(weights) - 1
    for level in range(levels):
        by_level[level] = weights[level] * model.scales[level]
    for first in range(0, len(model.dense), 4):
        at, rows = levels + first, model.dense[first : first + 4]
        a, b = weights[min(at, last)], weights[min(at + 1, last)]
        c, d = weights[min(at + 2, last)], weights[min(at + 3, last)]
        for row in range(len(values)):
            rest = values[row] - by_level[model.level[row]] if first == 0 else values[row]
            values[row] = (
                rest - rows[0, row] * a - rows[1, row] * b - rows[2, row] * c - rows[3, row] * d
            )
    for row in range(len(model.observed)):
        values[row] *= room[OBSERVED][row]
