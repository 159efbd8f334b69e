"""How a tile of probes is permuted or flipped. Values are samples x probes, 0 where missing."""

from typing import Any, NamedTuple

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled, helper
from methvar.stats.loops.lanes import WIDTH, as_lanes, fetch, store


class Draws(NamedTuple):
    """In a draw, each place gets the value that `orders` names, times its sign, plus `kept`.

    `signs` and `kept` have no rows if they are not used. The `moves` first shift values within
    their probe, so that missing places receive a missing value. Tile by tile and draw by draw,
    each missing value has a source and a target in the flat tile. `gaps_before` counts the missing
    values of earlier tiles.
    """

    orders: Array
    signs: Array
    kept: Array
    moves: Array
    gaps_before: Array


@compiled
def find_moves(permutations: tuple[Array, Array], observed: Array, gaps: Any, moves: Array) -> None:
    """The value that is bound for a gap trades with the gap that is bound for its resting place."""
    (orders, destinations), (probes, places, gaps_before), at = permutations, gaps, 0
    for tile in range(len(gaps_before) - 1):
        for draw in range(len(orders)):
            for cell in range(gaps_before[tile], gaps_before[tile + 1]):
                probe, place = probes[cell], places[cell]
                source = orders[draw, place]
                if observed[source, probe]:
                    while not observed[place, probe]:
                        place = destinations[draw, place]
                moves[at, 0] = source * WIDTH + probe % WIDTH
                moves[at, 1] = orders[draw, place] * WIDTH + probe % WIDTH
                at += 1


@helper
def move(draws: Draws, draw: int, start: int, flat: Any, back: bool) -> None:
    before = draws.gaps_before[start // WIDTH]
    count = draws.gaps_before[start // WIDTH + 1] - before
    own = draws.moves[before * len(draws.orders) + draw * count :]
    for cell in range(count):
        source, target = own[cell, int(back)], own[cell, int(not back)]
        flat[target] = flat[source]
        flat[source] = 0


@compiled
def permuted_values(values: Array, draws: Draws, first: int, work: Array, out: Array) -> None:
    """Fills `out`, draws x samples x probes, with the draws from the `first` on."""
    tile, flat = as_lanes(work)[0], work.ravel()
    for start in range(0, values.shape[1], WIDTH):
        fetch(values, start, tile)
        for at in range(len(out)):
            move(draws, first + at, start, flat, False)
            for place, source in enumerate(draws.orders[first + at]):
                store(out, (at, place, start), tile[source])
            move(draws, first + at, start, flat, True)
