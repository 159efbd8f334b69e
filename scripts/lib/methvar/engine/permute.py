"""The pass over the store under permuted labels: permutation FDR and chance counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from methvar.engine.block import Block, Deviations
from methvar.engine.design import Design
from methvar.engine.methods.base import Method, TestResult
from methvar.engine.permuted_block import PermutedBlock, PermutedScale
from methvar.engine.settings import ComparisonSettings
from methvar.io.store import InMemory, Store
from methvar.progress import in_parallel
from methvar.stats.arrays import Array, quietly
from methvar.stats.chance import ChanceCounts, global_p
from methvar.stats.multiple import with_allowance
from methvar.stats.permutation_fdr import PooledNull
from methvar.stats.permuted import Permutations
from methvar.stats.variance import bartlett_statistic

FEWEST_PERMUTATIONS, MOST_PERMUTATIONS = 200, 2000
# Values x permutations that take a few seconds.
_CHEAP = 1e9
# Blocks keep to these sizes, so that memory depends on neither probes nor missing values.
_VALUES, _STATISTICS, _MOVES = 2**18, 2**20, 2**20
_CLEARLY_DIFFER = 0.01
_SCALES = ("beta", "m")


@dataclass(frozen=True)
class Chance:
    """`counts` has one entry per permutation; `half_fdrs` come from each half of them."""

    fdr: Array
    half_fdrs: list[Array]
    counts: Array
    global_p: float

    @classmethod
    def gathered(
        cls,
        method: Method,
        result: TestResult,
        null: PooledNull,
        tally: ChanceCounts,
    ) -> "Chance":
        factor, counts = method.allowance, tally.selected()
        # Probes that differ in variance fill their own null, so it is cut to the share that do
        # not. Correlated probes bias that share, so first it must be clear that some differ.
        found = (result.q < method.options["q"]).sum()
        if method.tests_variance and global_p(tally.by_first_test(), found) <= _CLEARLY_DIFFER:
            factor *= null.null_share()
        halves = [null.fdr(factor, half).astype(np.float32) for half in (0, 1)]
        p = with_allowance(global_p(counts, result.selected.sum()), method.allowance)
        return cls(null.fdr(factor), halves, counts, p)


def default_permutations(probes: int, samples: int) -> int:
    return int(
        np.clip(_CHEAP / (probes * samples) // 100 * 100, FEWEST_PERMUTATIONS, MOST_PERMUTATIONS)
    )


def draw_permutations(
    store: Store, design: Design, settings: ComparisonSettings, seed: int
) -> Permutations:
    """Empty where none is asked for or possible."""
    if (count := settings.permutations) is None:
        count = default_permutations(store.n_probes, len(design.codes))
    return design.permutations(count * design.can_permute, np.random.default_rng(seed))


def rows_per_block(design: Design, permutations: int) -> int:
    samples, width = design.matrix.shape
    return max(1, min(_VALUES // samples, _STATISTICS // (max(permutations, 1) * max(width, 4))))


def pieces(betas: Array, usable: Array, permutations: int) -> Iterator[Array]:
    """The usable rows, in runs with a bounded number of missing values."""
    rows = np.flatnonzero(usable)
    piece = np.cumsum(np.isnan(betas[rows]).sum(axis=1)) * permutations // _MOVES
    return (rows[piece == number] for number in np.unique(piece))


def permuted_blocks(
    store: Store | InMemory, span: slice, design: Design, usable: Array, permutations: Permutations
) -> Iterator[PermutedBlock]:
    """The `usable` probes of one span of the store."""
    betas = store.read(span)[:, design.columns]
    for rows in pieces(betas, usable[span], len(permutations)):
        yield PermutedBlock(Block(betas[rows], design), permutations, span.start + rows)


@quietly
def _spread_test(scale: PermutedScale) -> tuple[Array, Array, Array]:
    """A statistic as observed and under permutation, and its direction.

    It is Bartlett's for groups, and for an exposure the F of the trend in absolute deviations.
    """
    if scale.models.design.kind != "an exposure":
        moments = scale.observed.spread_moments
        return bartlett_statistic(moments), scale.bartlett, moments.variance.argmax(axis=0)
    real, null = scale.observed.deviation_fit(Deviations())[1], scale.deviation_fit(Deviations())
    return real.explained / real.s2, null.explained / null.s2, real.coef > 0


class Tallies:
    """What the permutations have shown so far. They are counts, so their order does not matter."""

    def __init__(
        self,
        design: Design,
        methods: Sequence[Method],
        test_results: dict[str, TestResult],
        permutations: Permutations,
    ) -> None:
        self._design, self._outcomes, self.permutations = design, test_results, permutations
        self._methods = list(methods) if len(permutations) else []
        self._tested = {m.name: test_results[m.name].tested for m in self._methods}
        self._counts = {
            m.name: m.chance_counts(len(permutations), m.score_df) for m in self._methods
        }
        self._scales = _SCALES if any(m.tests_variance for m in self._methods) else ()
        probes = max(map(len, self._tested.values()), default=0)
        self._pools = {
            key: PooledNull(probes, len(permutations)) for key in (*self._tested, *self._scales)
        }

    def _add(self, block: PermutedBlock, method: Method) -> None:
        result, tested = self._outcomes[method.name], self._tested[method.name][block.rows]
        if not tested.any():
            return
        strength, scores, passes = method.permute(block, result)
        sides = block.scale(method.scale).sides if method.tests_variance else None
        real, keep = result.strength[block.rows], slice(None) if tested.all() else tested
        self._pools[method.name].add(block.rows, real, strength, sides)
        passes = None if passes is None else passes[:, keep]
        self._counts[method.name].add([score[:, keep] for score in scores], passes)

    def _add_scales(self, block: PermutedBlock) -> None:
        """A probe counts only where the scales agree on the direction."""
        tests = {name: _spread_test(block.scale(name)) for name in self._scales}
        for name, (real, null, _) in tests.items():
            pool = self._pools[name]
            pool.add(block.rows, real, null, block.scale(name).sides)
            pool.scaled[block.rows] *= tests["beta"][2] == tests["m"][2]

    def permute(self, store: Store | InMemory, threads: int, part: int = 1, parts: int = 1) -> None:
        """One range of the probes. A block is the same however many ranges there are."""
        if not self._methods:
            return
        design, permutations = self._design, self.permutations
        usable = np.any(list(self._tested.values()), axis=0)

        def add(span: slice) -> None:
            for block in permuted_blocks(store, span, design, usable, permutations):
                for method in self._methods:
                    self._add(block, method)
                self._add_scales(block)

        spans = store.spans(rows_per_block(design, len(permutations)))
        spans = spans[len(spans) * (part - 1) // parts : len(spans) * part // parts]
        in_parallel(add, spans, threads, f"{len(permutations):,} permutations")

    def state(self) -> dict[str, Any]:
        """For another instance to `merge`."""
        pools = {name: pool.state() for name, pool in self._pools.items()}
        return {"pools": pools, "counts": {name: x.state() for name, x in self._counts.items()}}

    def merge(self, state: dict[str, Any]) -> None:
        for name, pool in state["pools"].items():
            self._pools[name].merge(pool)
        for name, counts in state["counts"].items():
            self._counts[name].merge(counts)

    def both_scales_fdr(self) -> Array | None:
        """The larger of the permutation FDRs for a change of variance on beta and on M."""
        pools = [self._pools[name] for name in self._scales]
        return np.max([pool.fdr() for pool in pools], axis=0) if pools else None

    def finish(self) -> dict[str, Chance]:
        """Lets go of the counts."""
        return {
            m.name: Chance.gathered(
                m, self._outcomes[m.name], self._pools.pop(m.name), self._counts.pop(m.name)
            )
            for m in self._methods
        }
