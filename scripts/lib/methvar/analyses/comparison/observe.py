"""The pass over the store under the observed labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from methvar.analyses.comparison.block import Block
from methvar.analyses.comparison.design import Design
from methvar.analyses.comparison.methods.base import Method, Outcome
from methvar.io.store import InMemory, Store
from methvar.progress import in_parallel
from methvar.stats.arrays import Array

_CELLS_PER_BLOCK = 2**18

Describe = Callable[[Block], dict[str, Array]]


@dataclass(frozen=True)
class Observed:
    """Per-probe `figures` from the `describe` function, and each method's outcome by name."""

    figures: dict[str, Array]
    outcomes: dict[str, Outcome]


def observe(
    store: Store | InMemory,
    design: Design,
    methods: Sequence[Method],
    describe: Describe,
    threads: int,
    step: int = 1,
) -> Observed:
    """A `step` above 1 takes only every so many probes."""

    def measure(span: slice) -> dict[tuple[str, str | int], Array]:
        block = Block(store.read(span)[::step, design.columns], design)
        found: dict[tuple[str, str | int], Array] = {
            ("", name): values for name, values in describe(block).items()
        }
        for method in methods:
            testable = block.scale(method.scale).testable
            for index, values in enumerate(method.measure(block)):
                found[method.name, index] = np.where(testable, values, np.nan)
        return found

    spans = store.spans(step * max(1, _CELLS_PER_BLOCK // store.n_samples))
    blocks = in_parallel(measure, spans, threads, "testing probes")

    def gather(owner: str) -> dict[str, Array]:
        keys = [key for key in blocks[0] if key[0] == owner]
        return {str(key[1]): np.concatenate([block.pop(key) for block in blocks]) for key in keys}

    with threadpool_limits(1):
        outcomes = {m.name: m.conclude(*gather(m.name).values()) for m in methods}
    return Observed(gather(""), outcomes)
