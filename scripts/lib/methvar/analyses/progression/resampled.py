"""How a list's PPV would vary with other individuals in the later comparison."""

import numpy as np

from methvar.analyses.progression.candidates import DIRECTIONS, TopLists
from methvar.engine.block import Block
from methvar.engine.stages import Stage
from methvar.stats.arrays import Array, quietly, squares
from methvar.stats.blocks import blocks

DRAWS = 400


@quietly
def progress_draws(
    lists: TopLists,
    later: Stage,
    places: Array,
    t: Array,
    people: Array,
    weights: Array,
    threshold: float,
) -> Array:
    """Lists x draws: how many of its probes progress, in a multiplier bootstrap.

    `people` numbers the samples, and `weights` is draws x people of standard normals. Each moves
    every probe's t by that person's part in it, so probes that change together move together.
    """
    design, rows = later.design, np.unique(np.concatenate(list(lists.values())))
    present, person = np.unique(people, return_inverse=True)
    weights, parts = weights[:, present], np.zeros((len(present), len(people)), np.float32)
    parts[person, np.arange(len(people))] = design.adjusted_effect[:, 0]
    members = np.array([np.isin(rows, best) for best in lists.values()])
    signs = np.array([DIRECTIONS[direction] for _, direction, _ in lists])
    counts = np.zeros((len(lists), len(weights)))
    for span in blocks(len(rows), max(weights.shape)):
        block = Block(later.store.values_at(places[rows[span]], design.columns), design)
        influence = parts @ block.beta.parts[1].astype(np.float32)
        moved = t[rows[span]] + weights @ (influence / np.sqrt(squares(influence)))
        for sign in DIRECTIONS.values():
            passing = (sign * moved > threshold).astype(np.float32)
            counts[signs == sign] += members[signs == sign, span] @ passing.T
    return counts
