"""The pass over the store under shuffled labels: permutation FDR and chance counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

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
from methvar.stats.shuffled import Shuffles

FEWEST_SHUFFLES, MOST_SHUFFLES = 200, 2000
# Values x shuffles that take a few seconds.
_CHEAP = 1e9
# Blocks keep to these sizes, so that memory depends on neither probes nor missing values.
_VALUES, _STATISTICS, _MOVES = 2**18, 2**20, 2**20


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
    """Shuffles x samples, with no rows where none is asked for or possible."""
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


def shuffled_blocks(
    store: Store | InMemory, span: slice, design: Design, usable: Array, shuffles: Shuffles
) -> Iterator[ShuffledBlock]:
    """The `usable` probes of one span of the store."""
    betas = store.read(span)[:, design.columns]
    for rows in pieces(betas, usable[span], len(shuffles)):
        yield ShuffledBlock(Block(betas[rows], design), shuffles, span.start + rows)


class _Tally:
    def __init__(self, method: Method, outcome: Outcome, shuffles: int) -> None:
        self.method, self.outcome, self.tested = method, outcome, outcome.tested
        self.null = PooledNull(shuffles)
        options = method.options
        self.counts = ChanceCounts(
            shuffles, method.score_df, options["q"], storey=options["adjust"] == "storey"
        )
        self.scaled = np.full(len(self.tested), np.nan, np.float32)  # the precision of the bins

    def add(self, block: ShuffledBlock) -> None:
        tested = self.tested[block.rows]
        if not tested.any():
            return
        strength, scores, passes = self.method.shuffle(block, self.outcome)
        keep = slice(None) if tested.all() else tested
        rows = block.rows[keep]
        self.scaled[rows] = self.null.add(self.outcome.strength[rows], strength[:, keep])
        self.counts.add([s[:, keep] for s in scores], None if passes is None else passes[:, keep])


class Tallies:
    """What the shuffles have shown so far. They are counts, so their order does not matter."""

    def __init__(
        self, design: Design, methods: Sequence[Method], outcomes: dict[str, Outcome], orders: Array
    ) -> None:
        self._design, self.orders = design, orders
        shuffled = methods if len(orders) else []
        self._own = {m.name: _Tally(m, outcomes[m.name], len(orders)) for m in shuffled}

    def shuffle(self, store: Store | InMemory, threads: int, part: int = 1, parts: int = 1) -> None:
        """One range of the probes. A block is the same however many ranges there are."""
        if not self._own:
            return
        design, shuffles = self._design, Shuffles(self.orders, self._design.codes)
        usable = np.any([tally.tested for tally in self._own.values()], axis=0)

        def add(span: slice) -> None:
            for block in shuffled_blocks(store, span, design, usable, shuffles):
                for tally in self._own.values():
                    tally.add(block)

        spans = store.spans(rows_per_block(design, len(shuffles)))
        spans = spans[len(spans) * (part - 1) // parts : len(spans) * part // parts]
        in_parallel(add, spans, threads, f"{len(shuffles):,} shuffles")

    def state(self) -> dict[str, Any]:
        """For another instance to `merge`."""
        return {
            name: (own.null.counts, own.counts.state(), rows, own.scaled[rows])
            for name, own in self._own.items()
            for rows in [np.flatnonzero(~np.isnan(own.scaled))]
        }

    def merge(self, state: dict[str, Any]) -> None:
        for name, (null, counts, rows, scaled) in state.items():
            self._own[name].null.counts += null
            self._own[name].counts.merge(counts)
            self._own[name].scaled[rows] = scaled

    def finish(self) -> dict[str, Chance]:
        """Lets go of the counts."""
        tallies = (self._own.pop(name) for name in list(self._own))
        return {t.method.name: Chance.gathered(t.null, t.scaled, t.counts) for t in tallies}
