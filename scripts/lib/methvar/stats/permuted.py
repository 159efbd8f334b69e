"""A block of values under many permutations at once, in float32.

Missing values stay where they are and the observed ones are permuted among the observed places.
Each probe so keeps its own group sizes, leverages and degrees of freedom, and a probe that is
missing mostly in one group is compared with a null that has the same imbalance.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from methvar.stats.arrays import Array, sorted_by_group
from methvar.stats.blocks import blocks
from methvar.stats.compiled import NO_ROWS, compiled_loops
from methvar.stats.lazy import lazy
from methvar.stats.moments import Moments


def _draws(orders: Array, probes: int) -> Any:
    loops = compiled_loops()
    no_moves = np.empty((0, 2), np.uint32), np.zeros(probes // loops.lanes.WIDTH + 2, int)
    return loops.draws.Draws(orders, NO_ROWS, NO_ROWS, *no_moves)


class Permutations:
    """`orders` (see `ExchangeabilityBlocks.draw`), and what every block of probes needs of them.

    `signs`, of the same shape, are for the tests that flip residuals and do not move them.
    """

    def __init__(self, orders: Array, signs: Array, codes: Array) -> None:
        self.signs = np.ascontiguousarray(signs, np.float32)
        self.orders = np.ascontiguousarray(orders, np.uint32)
        self.destinations = np.argsort(orders, axis=1).astype(np.uint32)
        self.members, self.bounds = sorted_by_group(codes)
        # Group by group, the samples whose values it is dealt; sorted, to read memory in order.
        dealt = [np.sort(self.orders[:, codes == code]) for code in range(codes.max() + 1)]
        self.dealt = np.ascontiguousarray(np.hstack(dealt))

    def __len__(self) -> int:
        return len(self.orders)

    def flips(self, signs: Array, probes: int, kept: Array | None) -> Any:
        """The draws for `Refit` that give the values these signs, and add what is `kept`."""
        draws = _draws(self.orders, probes)._replace(signs=np.ascontiguousarray(signs))
        return (
            draws if kept is None else draws._replace(kept=np.ascontiguousarray(kept, np.float32))
        )

    def flipped_moments(self, values: Array, n: Array) -> Moments:
        loops, signs = compiled_loops(), self.signs.take(self.members, axis=1)
        sums = np.empty((2, len(n), len(self), values.shape[1]), np.float32)
        work = loops.lanes.scratch(2, max(signs.shape))
        loops.groups.flipped_moments(values, signs, (self.members, self.bounds), n, work, sums)
        return Moments(n, *sums.swapaxes(1, 2))


class PermutationsWithGaps:
    """The permutations, applied to probes with these missing values.

    A value that is sent to a missing place travels on along the permutation's cycle to the next
    observed place. That is a uniform permutation of the observed places within each pool, and it
    differs from the common one in one move per missing value.
    """

    def __init__(self, permutations: Permutations, observed: Array) -> None:
        self.permutations, self.orders, self.observed = permutations, permutations.orders, observed

    @lazy
    def draws(self) -> Any:
        """For `Refit`."""
        loops, observed = compiled_loops(), np.require(self.observed, requirements=["C", "W"])
        draws = _draws(self.orders, observed.shape[1])
        if observed.all():
            return draws
        probes, places = np.array(np.nonzero(~observed.T & observed.T.any(axis=1, keepdims=True)))
        before = np.searchsorted(probes, loops.lanes.WIDTH * np.arange(len(draws.gaps_before)))
        moves = np.empty((len(self.orders) * len(probes), 2), np.uint32)
        both_ways = self.orders, self.permutations.destinations
        loops.draws.find_moves(both_ways, observed, (probes, places, before), moves)
        return draws._replace(moves=moves, gaps_before=before)

    def moments(self, values: Array, n: Array, highest: int) -> Moments:
        """The moments of each group in each permutation. `n` is groups x probes."""
        loops, draws = compiled_loops(), self.draws._replace(orders=self.permutations.dealt)
        sums = np.empty((highest, len(n), len(self.orders), values.shape[1]), np.float32)
        n, work = np.ascontiguousarray(n), loops.lanes.scratch(1, len(values))
        loops.groups.group_moments(values, draws, self.permutations.bounds, n, work, sums)
        return Moments(n, *sums.swapaxes(1, 2))

    def deviations(self, values: Array, moments: Moments) -> Moments:
        """The groups' moments of DiffVar's absolute deviations from the `moments`' means."""
        loops, draws = compiled_loops(), self.draws._replace(orders=self.permutations.dealt)
        known = moments.n, moments.mean.swapaxes(0, 1), moments.ss.swapaxes(0, 1)
        sums, work = np.empty((2, *known[1].shape), np.float32), loops.lanes.scratch(1, len(values))
        loops.groups.deviation_moments(values, draws, self.permutations.bounds, known, work, sums)
        return Moments(moments.n, *sums.swapaxes(1, 2))

    def batches(self, values: Array) -> Iterator[Array]:
        """The permuted values, a few permutations at a time so that they stay in cache."""
        loops = compiled_loops()
        work = loops.lanes.scratch(1, len(values))
        for span in blocks(len(self.orders), values.size):
            batch = np.empty((span.stop - span.start, *values.shape), np.float32)
            loops.draws.permuted_values(values, self.draws, span.start, work, batch)
            yield batch
