"""A block of values under many permutations at once, in float32.

Missing values stay where they are and the observed ones are permuted among the observed places.
Each probe so keeps its own group sizes, leverages and degrees of freedom, and a probe that is
missing mostly in one group is compared with a null that has the same imbalance.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.blocks import blocks
from methvar.stats.compiled import compiled_loops
from methvar.stats.moments import Moments


class Permutations:
    """`orders` (see `ExchangeabilityBlocks.draw`), and what every block of probes needs of them.

    `signs`, of the same shape, are for the tests that flip residuals and do not move them.
    """

    def __init__(self, orders: Array, signs: Array, codes: Array) -> None:
        self.signs = signs.astype(np.float32)
        self.orders, self.codes = orders.astype(np.int32), codes.astype(np.uint16)
        self.destinations = np.argsort(orders, axis=1).astype(np.int32)
        self.bounds = np.r_[0, np.cumsum(np.bincount(codes))]
        # Group by group, the samples whose values it is dealt; sorted, to read memory in order.
        dealt = [np.sort(self.orders[:, codes == code]) for code in range(codes.max() + 1)]
        self.dealt = np.ascontiguousarray(np.hstack(dealt))

    def __len__(self) -> int:
        return len(self.orders)


class PermutationsWithGaps:
    """The permutations, applied to probes with these missing values.

    A value that is sent to a missing place travels on along the permutation's cycle to the next
    observed place. That is a uniform permutation of the observed places within each pool, and it
    differs from the common one in one move per missing value.
    """

    def __init__(self, permutations: Permutations, observed: Array) -> None:
        self.permutations, self.orders, self.observed = permutations, permutations.orders, observed
        gaps = np.nonzero(~observed.T & observed.T.any(axis=1, keepdims=True))
        self._probe, self._gap = (part.astype(np.int32) for part in gaps)
        self._source = self.orders.take(self._gap, axis=1)
        self._target = compiled_loops().targets(
            self.orders, permutations.destinations, np.ascontiguousarray(observed), *gaps
        )

    @cached_property
    def _deal(self) -> tuple[Array, ...]:
        """The common deal; then, for each missing value, what corrects it.

        That is its probe, the sample whose value is sent to its place, the group that is dealt its
        filled zero, and the groups that the sent value leaves and joins.
        """
        common, codes = self.permutations, self.permutations.codes
        emptied = codes.take(common.destinations.take(self._gap, axis=1))
        moves = self._probe, self._source, emptied, codes[self._gap], codes.take(self._target)
        return common.dealt, common.bounds, *moves

    def moments(self, values: Array, n: Array, highest: int) -> Moments:
        """The moments of each group in each permutation. `n` is groups x probes."""
        sums = compiled_loops().group_moments(values, np.ascontiguousarray(n), highest, self._deal)
        return Moments(n, *sums.swapaxes(1, 2))

    def distances(self, values: Array, means: Array) -> Array:
        """Permutations x groups x probes: the values' summed distances from their group's mean."""
        by_group = np.ascontiguousarray(means.swapaxes(0, 1))
        return compiled_loops().group_distances(values, by_group, self._deal).swapaxes(0, 1)

    def sums(self, values: Array, weights: Array) -> Array:
        """`weights.T @ permuted values` for every permutation: permutations x columns x probes."""
        weights = weights.astype(np.float32)
        moved_weights = weights[self.permutations.destinations].transpose(0, 2, 1)
        sums = moved_weights.reshape(-1, len(weights)) @ values
        sums = sums.reshape(len(self.orders), weights.shape[1], -1)
        if len(self._gap):
            moved = values[self._source, self._probe]
            probes, starts = np.unique(self._probe, return_index=True)
            for column, weight in enumerate(weights.T):
                change = moved * (weight[self._target] - weight[self._gap])
                sums[:, column, probes] += np.add.reduceat(change, starts, axis=1)
        return sums

    def batches(self, values: Array) -> Iterator[Array]:
        """The permuted values, a few permutations at a time so that they stay in cache."""
        moved = values[self._source, self._probe]
        for span in blocks(len(self.orders), values.size):
            batch = values[self.orders[span]]
            if len(self._gap):
                permutation = np.arange(len(batch))[:, None]
                batch[:, self._gap, self._probe] = 0
                batch[permutation, self._target[span], self._probe] = moved[span]
            yield batch
