"""The pass over the store under shuffled labels: permutation FDR and chance counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from methvar.analyses.comparison.block import Block
from methvar.analyses.comparison.design import Design
from methvar.analyses.comparison.methods.base import Method, Outcome
from methvar.analyses.comparison.shuffled_block import ShuffledBlock
from methvar.io.store import Store
from methvar.progress import in_parallel
from methvar.stats.arrays import Array
from methvar.stats.chance import ChanceCounts
from methvar.stats.permutation_fdr import PooledNull

FEWEST_SHUFFLES, MOST_SHUFFLES = 200, 2000
# Values x shuffles that take a few seconds.
_CHEAP = 1e9
# Blocks keep to these sizes, so that memory depends on neither probes nor missing values.
_VALUES, _STATISTICS, _MOVES = 2**17, 2**20, 2**20


@dataclass(frozen=True)
class Chance:
    """`counts` has one entry per shuffle; `half_fdrs` come from each half of the shuffles."""

    fdr: Array
    half_fdrs: list[Array]
    counts: Array


def default_shuffles(probes: int, samples: int) -> int:
    return int(np.clip(_CHEAP / (probes * samples) // 100 * 100, FEWEST_SHUFFLES, MOST_SHUFFLES))


def _pieces(betas: Array, usable: Array, shuffles: int) -> Iterator[Array]:
    """The usable rows, in runs with a bounded number of missing values."""
    rows = np.flatnonzero(usable)
    piece = np.cumsum(np.isnan(betas[rows]).sum(axis=1)) * shuffles // _MOVES
    return (rows[piece == number] for number in np.unique(piece))


class _Tally:
    def __init__(self, method: Method, outcome: Outcome, shuffles: int) -> None:
        self.method, self.outcome, self.tested = method, outcome, outcome.tested
        self.null = PooledNull(shuffles)
        options = method.options
        self.counts = ChanceCounts(
            shuffles, method.score_df, options["q"], storey=options["adjust"] == "storey"
        )
        self.scaled = np.full(len(self.tested), np.nan)

    def add(self, block: ShuffledBlock) -> None:
        tested = self.tested[block.rows]
        if not tested.any():
            return
        strength, scores, passes = self.method.shuffle(block, self.outcome)
        keep = slice(None) if tested.all() else tested
        rows = block.rows[keep]
        self.scaled[rows] = self.null.add(self.outcome.strength[rows], strength[:, keep])
        self.counts.add([s[:, keep] for s in scores], None if passes is None else passes[:, keep])

    def finish(self) -> Chance:
        halves = [self.null.fdr(self.scaled, half).astype(np.float32) for half in (0, 1)]
        return Chance(self.null.fdr(self.scaled), halves, self.counts.selected())


def permute(
    store: Store,
    design: Design,
    methods: Sequence[Method],
    outcomes: dict[str, Outcome],
    orders: Array,
    threads: int,
) -> dict[str, Chance]:
    tallies = [_Tally(method, outcomes[method.name], len(orders)) for method in methods]
    usable = np.any([tally.tested for tally in tallies], axis=0)

    def shuffle(span: slice) -> None:
        betas = store.read(span)[:, design.columns]
        for rows in _pieces(betas, usable[span], len(orders)):
            block = ShuffledBlock(Block(betas[rows], design), orders, span.start + rows)
            for tally in tallies:
                tally.add(block)

    samples, width = design.matrix.shape
    rows = min(_VALUES // samples, _STATISTICS // (len(orders) * max(width, 4)))
    in_parallel(shuffle, store.spans(max(rows, 1)), threads, f"{len(orders):,} shuffles")
    return {tally.method.name: tally.finish() for tally in tallies}
