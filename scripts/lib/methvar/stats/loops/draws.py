"""How a tile of probes is permuted or flipped. Values are samples x probes, 0 where missing."""

from typing import Any, NamedTuple

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled, helper
from methvar.stats.loops.lanes import WIDTH


class Draws(NamedTuple):
    """In a draw, each place gets the value that `orders` names, times its sign, plus `kept`.

    `signs` and `kept` have no rows if they are not used. The `swaps`, draws x missing values x 2,
    first move values within their probe so that missing places receive a missing value. They are
    positions in a flat tile, and each tile's begin at its entry in `first_swap`.
    """

    orders: Array
    signs: Array
    kept: Array
    swaps: Array
    first_swap: Array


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


@helper
def swap_gaps(draws: Draws, draw: int, start: int, flat: Any) -> None:
    """A second call undoes the first."""
    swaps, tile = draws.swaps[draw], start // WIDTH
    for cell in range(draws.first_swap[tile], draws.first_swap[tile + 1]):
        one, other = swaps[cell, 0], swaps[cell, 1]
        flat[one], flat[other] = flat[other], flat[one]
