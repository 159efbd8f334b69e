"""A block of values under many shuffles at once, in float32.

Missing values stay where they are and the observed ones are shuffled among the observed places.
Each probe so keeps its own group sizes, leverages and degrees of freedom, and a probe that is
missing mostly in one group is compared with a null that has the same imbalance.
"""

from collections.abc import Iterator

import numpy as np

from methvar.stats.arrays import Array

_CELLS_PER_BATCH = 2**18


class Shuffling:
    """The shuffles in `orders` (see `Exchange.draw`), applied to probes with these missing values.

    A value that a shuffle sends to a missing place travels on along the shuffle's cycle to the
    next observed place. That is a uniform shuffle of the observed places within each pool, and it
    differs from the common shuffle in one move per missing value.
    """

    def __init__(self, orders: Array, observed: Array) -> None:
        self.orders, self.observed = orders, observed
        self._destinations = np.argsort(orders, axis=1)
        self._probe, self._gap = np.nonzero(~observed.T & observed.T.any(axis=1, keepdims=True))
        self._source = orders[:, self._gap]
        self._target = self._destinations[:, self._gap]
        moves = observed[self._source, self._probe]
        shuffle, cell = np.nonzero(moves & ~observed[self._target, self._probe])
        while len(cell):
            onward = self._destinations[shuffle, self._target[shuffle, cell]]
            self._target[shuffle, cell] = onward
            blocked = ~observed[onward, self._probe[cell]]
            shuffle, cell = shuffle[blocked], cell[blocked]
        self._target = np.where(moves, self._target, self._gap)

    def sums(self, values: Array, weights: Array) -> Array:
        """`weights.T @ shuffled values` for every shuffle: shuffles x columns x probes."""
        weights = weights.astype(np.float32)
        moved_weights = weights[self._destinations].transpose(0, 2, 1)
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
        """The shuffled values themselves, a few shuffles at a time so that they stay in cache."""
        step = max(1, _CELLS_PER_BATCH // values.size)
        moved = values[self._source, self._probe]
        for start in range(0, len(self.orders), step):
            span = slice(start, start + step)
            batch = values[self.orders[span]]
            if len(self._gap):
                shuffle = np.arange(len(batch))[:, None]
                batch[:, self._gap, self._probe] = 0
                batch[shuffle, self._target[span], self._probe] = moved[span]
            yield batch
