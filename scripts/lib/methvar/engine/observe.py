"""The pass over the store under the observed labels."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from methvar.engine.block import Block
from methvar.engine.confounding import sex_confounded
from methvar.engine.design import Design
from methvar.engine.methods.base import Method, TestResult
from methvar.io.store import Dataset
from methvar.progress import in_order, one_blas_thread, reporting
from methvar.stats.arrays import Array
from methvar.stats.blocks import FOR_ARITHMETIC, block_rows

# Sums run along the probes, and are slow where a block has few.
_FEWEST_PROBES = 128

Describe = Callable[[Block], dict[str, Array]]


@dataclass(frozen=True)
class Observed:
    """Per-probe `figures` from the `describe` function, and each method's result by name."""

    figures: dict[str, Array]
    test_results: dict[str, TestResult]


def _share(methods: Sequence[Method], results: dict[str, TestResult]) -> None:
    """Methods that screen by one statistic need only one copy of it."""
    first: dict[tuple[str, ...], TestResult] = {}
    for method in methods:
        own = results[method.name]
        same = first.setdefault((*method.statistic, method.options.adjust), own)
        own.q, own.strength, own.screens = same.q, same.strength, same.screens


def observe(
    store: Dataset,
    design: Design,
    methods: Sequence[Method],
    describe: Describe,
    threads: int,
    whole_design: Design | None = None,
) -> Observed:
    """With the `whole_design` that this one is part of, the same probes are tested as there."""
    untested = sex_confounded(store, whole_design or design)

    def measure(span: slice) -> dict[tuple[str, str | int], Array]:
        betas = store.read(span)[:, design.columns]
        betas[untested[span]] = np.nan
        block = Block(betas, design)
        found: dict[tuple[str, str | int], Array] = {
            ("", name): values for name, values in describe(block).items()
        }
        for method in methods:
            testable = block.scale(method.scale).testable
            for index, values in enumerate(method.measure(block)):
                found[method.name, index] = np.where(testable, values, np.nan)
        return found

    # Written into whole arrays: many small ones would leave the freed memory in fragments.
    whole: dict[str, dict[str | int, Array]] = defaultdict(dict)
    # A block is held on two scales.
    spans = store.spans(block_rows(2 * store.n_samples, FOR_ARITHMETIC, _FEWEST_PROBES))
    blocks = in_order(measure, spans, threads)
    progress = reporting(blocks, lambda done: f"testing probes: {done / len(spans):.0%}")
    with one_blas_thread():
        for span, found in zip(spans, progress, strict=True):
            for (owner, key), values in found.items():
                if key not in whole[owner]:
                    whole[owner][key] = np.empty(store.n_probes, values.dtype)
                whole[owner][key][span] = values
        test_results = in_order(lambda m: m.conclude(*whole.pop(m.name).values()), methods, threads)
        by_name = dict(zip((method.name for method in methods), test_results, strict=True))
    _share(methods, by_name)
    return Observed({str(name): values for name, values in whole[""].items()}, by_name)
