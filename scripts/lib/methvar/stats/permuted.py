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
from methvar.stats.compiled import compiled_loops
from methvar.stats.lazy import lazy
from methvar.stats.moments import Moments

_NO_ROWS = np.empty((0, 0), np.float32)


def _draws(orders: Array, probes: int) -> Any:
    loops = compiled_loops()
    no_swaps = (
        np.empty((len(orders), 0, 2), np.uint32),
        np.zeros(probes // loops.lanes.WIDTH + 2, int),
    )
    return loops.draws.Draws(orders, _NO_ROWS, _NO_ROWS, *no_swaps)


def _group_moments(values: Array, draws: Any, bounds: Array, n: Array, highest: int) -> Moments:
    loops, n = compiled_loops(), np.ascontiguousarray(n)
    sums = np.empty((highest, len(n), len(draws.orders), values.shape[1]), np.float32)
    loops.groups.group_moments(values, draws, bounds, n, loops.lanes.scratch(1, len(values)), sums)
    return Moments(n, *sums.swapaxes(1, 2))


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

    @lazy
    def _flips_by_group(self) -> dict[str, Array]:
        orders = np.tile(self.members, (len(self), 1))
        return {"orders": orders, "signs": self.signs.take(self.members, axis=1)}

    def flipped_moments(self, values: Array, n: Array) -> Moments:
        draws = _draws(self.orders, values.shape[1])._replace(**self._flips_by_group)
        return _group_moments(values, draws, self.bounds, n, 2)


class PermutationsWithGaps:
    """The permutations, applied to probes with these missing values.

    A value that is sent to a missing place travels on along the permutation's cycle to the next
    observed place. That is a uniform permutation of the observed places within each pool, and it
    differs from the common one in one move per missing value.
    """

    def __init__(self, permutations: Permutations, observed: Array) -> None:
        self.permutations, self.orders, self.observed = permutations, permutations.orders, observed
        self._probe, self._gap = np.zeros((2, 0), np.intp)
        if not observed.all():
            self._probe, self._gap = np.array(
                np.nonzero(~observed.T & observed.T.any(axis=1, keepdims=True))
            )
        self._target = compiled_loops().draws.targets(
            self.orders,
            permutations.destinations,
            np.ascontiguousarray(observed),
            self._probe,
            self._gap,
        )

    @lazy
    def draws(self) -> Any:
        """For `Refit`. A value bound for a gap trades with the gap bound for its target."""
        width, draws = compiled_loops().lanes.WIDTH, _draws(self.orders, self.observed.shape[1])
        if not len(self._gap):
            return draws
        sources = (
            self.orders.take(self._gap, axis=1),
            np.take_along_axis(self.orders, self._target, 1),
        )
        lanes = (self._probe % width).astype(np.uint32)
        return draws._replace(
            swaps=np.stack([own * width + lanes for own in sources], axis=-1),
            first_swap=np.searchsorted(self._probe, width * np.arange(len(draws.first_swap))),
        )

    def moments(self, values: Array, n: Array, highest: int) -> Moments:
        """The moments of each group in each permutation. `n` is groups x probes."""
        draws = self.draws._replace(orders=self.permutations.dealt)
        return _group_moments(values, draws, self.permutations.bounds, n, highest)

    def deviations(self, values: Array, moments: Moments) -> Moments:
        """The groups' moments of DiffVar's absolute deviations from the `moments`' means."""
        loops, draws = compiled_loops(), self.draws._replace(orders=self.permutations.dealt)
        known = moments.n, moments.mean.swapaxes(0, 1), moments.ss.swapaxes(0, 1)
        sums, work = np.empty((2, *known[1].shape), np.float32), loops.lanes.scratch(1, len(values))
        loops.groups.deviation_moments(values, draws, self.permutations.bounds, known, work, sums)
        return Moments(moments.n, *sums.swapaxes(1, 2))

    def batches(self, values: Array) -> Iterator[Array]:
        """The permuted values, a few permutations at a time so that they stay in cache."""
        moved = values[self.orders.take(self._gap, axis=1), self._probe]
        for span in blocks(len(self.orders), values.size):
            batch = values[self.orders[span]]
            if len(self._gap):
                permutation = np.arange(len(batch))[:, None]
                batch[:, self._gap, self._probe] = 0
                batch[permutation, self._target[span], self._probe] = moved[span]
            yield batch
