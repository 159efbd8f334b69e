"""Which samples may swap places under the null hypothesis."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import factorial, prod

import numpy as np

from methvar.stats.arrays import Array


@dataclass(frozen=True)
class ExchangeabilityBlocks:
    """Each pool is units x samples per unit; the units of a pool trade places whole."""

    labels: Array
    pools: list[Array]

    @property
    def labellings(self) -> int:
        """How many different labellings the swaps can produce."""
        total = 1
        for pool in self.pools:
            repeats = Counter(map(tuple, np.sort(self.labels[pool]).tolist())).values()
            total *= factorial(len(pool)) // prod(factorial(count) for count in repeats)
        return total

    def draw(self, permutations: int, rng: np.random.Generator) -> Array:
        """Permutations x samples: place i receives the value of sample `orders[b, i]`."""
        orders = np.tile(np.arange(len(self.labels)), (permutations, 1))
        for pool in self.pools:
            units = rng.permuted(np.tile(np.arange(len(pool)), (permutations, 1)), axis=1)
            orders[:, pool] = orders[np.arange(permutations)[:, None, None], pool[units]]
        return orders


def exchangeability_blocks(
    labels: Array,
    patients: Sequence[Hashable],
    strata: Sequence[Hashable],
    always_trade: bool = False,
) -> ExchangeabilityBlocks:
    """A patient who spans labels swaps within; the others trade places with their like.

    Their like are patients with as many samples, in the same strata. With `always_trade`, those
    who span labels do both: a numeric exposure differs a little within most patients, but mainly
    between them.
    """
    samples_of = defaultdict(list)
    for sample, patient in enumerate(patients):
        samples_of[patient].append(sample)
    pools: dict[Hashable, list[list[int]]] = defaultdict(list)
    for patient, samples in samples_of.items():
        spans = len(set(labels[samples].tolist())) > 1
        if spans:
            for sample in samples:
                pools["within", patient, strata[sample]].append([sample])
        if always_trade or not spans:
            samples.sort(key=lambda sample: str(strata[sample]))
            pools["whole", *(strata[sample] for sample in samples)].append(samples)
    return ExchangeabilityBlocks(labels, [np.array(units) for units in pools.values()])
