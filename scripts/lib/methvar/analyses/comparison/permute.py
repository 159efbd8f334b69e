"""The pass over the store under shuffled labels: permutation FDR and chance counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from methvar.analyses.comparison.block import Block
from methvar.analyses.comparison.design import Design, Settings
from methvar.analyses.comparison.methods.base import Method, Outcome
from methvar.analyses.comparison.shuffled_block import ShuffledBlock
from methvar.io.store import InMemory, Store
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

    @classmethod
    def gathered(cls, null: PooledNull, scaled: Array, counts: ChanceCounts) -> "Chance":
        halves = [null.fdr(scaled, half).astype(np.float32) for half in (0, 1)]
        return cls(null.fdr(scaled), halves, counts.selected())


def default_shuffles(probes: int, samples: int) -> int:
    return int(np.clip(_CHEAP / (probes * samples) // 100 * 100, FEWEST_SHUFFLES, MOST_SHUFFLES))


def draw_orders(store: Store, design: Design, settings: Settings, seed: int) -> Array:
    """Shuffles x samples, with no rows where the design allows too few labellings."""
    if not design.can_shuffle:
        return np.empty((0, len(design.codes)), dtype=np.intp)
    shuffles = settings.get("permutations", default_shuffles(store.n_probes, len(design.codes)))
    return design.exchange.draw(shuffles, np.random.default_rng(seed))


def rows_per_block(design: Design, shuffles: int) -> int:
    samples, width = design.matrix.shape
    return max(1, min(_VALUES // samples, _STATISTICS // (max(shuffles, 1) * max(width, 4))))


def pieces(betas: Array, usable: Array, shuffles: int) -> Iterator[Array]:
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
        return Chance.gathered(self.null, self.scaled, self.counts)


def permute(
    store: Store | InMemory,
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
        for rows in pieces(betas, usable[span], len(orders)):
            block = ShuffledBlock(Block(betas[rows], design), orders, span.start + rows)
            for tally in tallies:
                tally.add(block)

    spans = store.spans(rows_per_block(design, len(orders)))
    in_parallel(shuffle, spans, threads, f"{len(orders):,} shuffles")
    return {tally.method.name: tally.finish() for tally in tallies}
