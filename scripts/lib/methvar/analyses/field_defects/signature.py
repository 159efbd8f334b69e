"""A discovery's iEVORA probes, random probes like them, and any cohort's values at either."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pandas as pd

from methvar.engine.block import Block
from methvar.engine.effects import CLASSES, class_codes
from methvar.engine.methods.bartlett import Ievora
from methvar.engine.observe import observe
from methvar.engine.stages import Stage
from methvar.io.store import Store
from methvar.stats.arrays import Array, by_sample, quietly, zero_filled
from methvar.stats.blocks import blocks
from methvar.stats.proportions import matching_cells

_FEWEST_PER_PIECE = 128
HYPERVARIABLE = CLASSES[:2]
# +1 where a class gains methylation.
SIGNS = dict(zip(CLASSES, (1, -1, 1, -1), strict=True))


@dataclass(frozen=True)
class Signature:
    """`rows` are in the discovery's store, best first. `cells` groups all its probes by the
    controls' mean and SD, with -1 for the untestable."""

    discovery: Stage
    rows: Array
    classes: Array
    cells: Array

    @property
    def store(self) -> Store:
        return self.discovery.store

    def is_from(self, store: Store) -> bool:
        return store.folder == self.store.folder

    def where(self, keep: Array | slice) -> "Signature":
        return replace(self, rows=self.rows[keep], classes=self.classes[keep])

    def spans(self) -> list[slice]:
        """At least one block of the probes; a large cohort's values at all would fill memory."""
        found = blocks(len(self.rows), self.store.n_samples, fewest=_FEWEST_PER_PIECE)
        return found or [slice(0, 0)]

    def pieces(self) -> Iterator["Signature"]:
        return map(self.where, self.spans())

    @property
    def hypervariable(self) -> Array:
        return np.isin(self.classes, HYPERVARIABLE)

    def shared_with(self, other: Store) -> "Signature":
        """Without the probes that `other` lacks, as members or as random stand-ins."""
        if self.is_from(other):
            return self
        has = self.store.probes.isin(other.probes)
        return replace(self.where(has[self.rows]), cells=np.where(has, self.cells, -1))

    def random(self, rng: np.random.Generator) -> "Signature":
        """For each probe, an unselected one of its cell or the next; none if there is none."""
        others = np.setdiff1d(np.flatnonzero(self.cells >= 0), self.rows, assume_unique=True)
        if not len(others):
            return self.where(np.zeros(len(self.rows), dtype=bool))
        others = others[np.argsort(self.cells[others].astype(np.int16), kind="stable")]
        cells, wanted = self.cells[others], self.cells[self.rows]
        wanted = cells[np.minimum(np.searchsorted(cells, wanted), len(cells) - 1)]
        first, end = np.searchsorted(cells, wanted), np.searchsorted(cells, wanted, "right")
        return replace(self, rows=others[rng.integers(first, end)])

    def values(self, store: Store, columns: Array) -> Array:
        """Samples x probes; NaN for a probe that the store lacks."""
        places = self.rows
        if not self.is_from(store):
            places = store.probes.get_indexer(self.store.probes[places])
        values = np.full((len(columns), len(places)), np.nan)
        values[:, places >= 0] = by_sample(store.values_at(places[places >= 0], columns))
        return values

    def group_values(self, stage: Stage, code: int) -> Array:
        return self.values(stage.store, stage.design.columns[stage.design.codes == code])

    def class_sums(self, values: Array) -> Array:
        """Of samples x probes: each sample's total in each class, and its number of values."""
        members = (self.classes[:, None] == np.array(CLASSES)).astype(float)
        return np.array([zero_filled(values) @ members, ~np.isnan(values) @ members])


def select(stage: Stage, threads: int) -> Signature:
    """Runs iEVORA with the comparison's own settings, whether or not it lists that method."""

    def describe(block: Block) -> dict[str, Array]:
        moments = block.beta.spread_moments
        sd = np.sqrt(np.where(block.beta.testable, moments.variance[0], np.nan))
        classes = class_codes(block.beta.log2_var_ratio, moments.difference)
        return {"class": classes, "mean": moments.mean[0], "sd": sd}

    method = Ievora(stage.settings.ievora, stage.design)
    observed = observe(stage.store, stage.design, [method], describe, threads)
    figures, rank = observed.figures, observed.test_results[method.name].rank
    rows = np.argsort(rank)[: np.count_nonzero(rank > 0)]
    testable, cells = ~np.isnan(figures["sd"]), np.full(len(rank), -1)
    cells[testable] = matching_cells(figures["mean"][testable], figures["sd"][testable])
    return Signature(stage, rows, np.array(CLASSES)[figures["class"][rows]], cells)


@quietly
def class_means(sums: Iterable[Array], prefix: str) -> pd.DataFrame:
    """From the `class_sums` of every piece."""
    total, count = reduce(np.add, sums)
    return pd.DataFrame(total / count, columns=CLASSES).add_prefix(prefix)
