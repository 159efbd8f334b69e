"""One pass over a cohort's clusters of probes that makes both searches."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from methvar.analyses.de_novo.searches import SEARCHES, Scores, centring_allowance
from methvar.analyses.de_novo.settings import CheckedDeNovo
from methvar.engine.block import Block
from methvar.engine.clusters import Clusters, Windows
from methvar.engine.design import SMALLEST_GROUP, Design
from methvar.engine.permute import rows_per_block
from methvar.io.store import Dataset
from methvar.progress import in_order, one_blas_thread, reporting
from methvar.stats.arrays import Array, runs, varies
from methvar.stats.moments import difference_of
from methvar.stats.permuted import Permutations
from methvar.stats.scan import ScanNull
from methvar.stats.window_loops import best_windows, run_maxima, runner_up_shares

# A probe that changes like its neighbours hardly moves their window's score, and may lower it.
NEARLY = 0.9
# A second probe must change by this share of the first's change, or a lone SNP would be a region.
SECOND_PROBE = 1 / 3

_TYPES = {"first": "int32", "last": "int32", "score": "float32", "leading": "int8"}


class _Part(NamedTuple):
    """One search of a block's clusters, each scored by its best window."""

    observed: Array  # among the windows that may be called
    permuted: Array  # permutations x clusters
    windows: pd.DataFrame


class Found:
    """One search of all clusters so far."""

    def __init__(self, test: str, design: Design, permutations: int) -> None:
        self.permutations = permutations
        self.allowance = centring_allowance(design) if test == "variability" else 1
        self.null = ScanNull(permutations, test == "variability", self.allowance)
        self.clusters, self._windows = 0, [pd.DataFrame(columns=list(_TYPES)).astype(_TYPES)]

    def add(self, part: _Part) -> None:
        self.clusters += len(part.observed)
        self.null.add(part.observed, part.permuted)
        self._windows.append(part.windows)

    @cached_property
    def windows(self) -> pd.DataFrame:
        """The best that share no probe, in genome order: the places of their `first` and `last`
        probes, their `score`, and their `leading` group."""
        return pd.concat(self._windows, ignore_index=True)


@dataclass(frozen=True)
class Scan:
    store: Dataset
    design: Design
    designs: Mapping[str, Design]  # by search; the mean's has the strata among its covariates
    settings: CheckedDeNovo
    clusters: Clusters
    permutations: Mapping[str, Permutations]  # by search
    least_shift: float  # in beta, of a window whose mean may be called different

    def betas(self, places: Array) -> Array:
        return self.store.values_at(self.clusters.rows[places], self.design.columns)

    def _part(self, scores: Scores, windows: Windows, places: Array) -> _Part:
        starts = np.flatnonzero(np.diff(self.clusters.owners[places[windows.first]], prepend=-1))
        kept, extents = best_windows(scores.observed, *windows, NEARLY)
        first, sizes = windows.at(extents)
        columns = (
            places[first],
            places[first + sizes - 1],
            scores.observed[kept],
            scores.leading[kept],
        )
        table = pd.DataFrame(dict(zip(_TYPES, columns, strict=True))).astype(_TYPES)
        observed = np.maximum.reduceat(scores.observed, starts)
        return _Part(observed, run_maxima(scores.permuted, starts).T, table[table["score"] > 1])

    def _may_be_called(self, test: str, block: Block, scores: Scores, windows: Windows) -> Array:
        effects = scores.levels - scores.levels.mean(axis=0)
        allowed = runner_up_shares(effects, scores.leading, *windows) >= SECOND_PROBE
        if test == "mean" and self.least_shift:
            shifts = difference_of(windows.means(block.beta.spread_moments.mean))
            allowed &= np.abs(shifts) >= self.least_shift
        return allowed

    def _search(self, places: Array) -> tuple[Array, dict[str, _Part]]:
        """The places that are in a window of testable probes, and each search of those."""
        block = Block(self.betas(places), self.designs["mean"])
        usable = varies(block.beta.raw) & (block.models.n.min(axis=0) >= SMALLEST_GROUP)
        usable &= block.models.full.estimable & block.models.means.estimable
        places, betas, parts = places[usable], block.beta.raw.T, {}
        windows = self.clusters.windows(places, self.settings.min_probes)
        if not len(windows.first):
            return places[:0], {}
        for test, search in SEARCHES.items():
            if block.design is not self.designs[test] or block.beta.raw.shape[1] > len(places):
                block = Block(betas[usable], self.designs[test])
            scores = search(block, windows, self.permutations[test])
            scores.observed[~self._may_be_called(test, block, scores, windows)] = 0
            parts[test] = self._part(scores, windows, places)
        return places[np.bincount(runs(*windows), minlength=len(places)) > 0], parts

    def run(self, threads: int) -> tuple[Array, dict[str, Found]]:
        """Whether each place was tested, and the searches."""
        counts = {test: len(self.permutations[test]) for test in SEARCHES}
        found = {test: Found(test, self.design, count) for test, count in counts.items()}
        blocks = self.clusters.blocks(rows_per_block(self.designs["mean"], max(counts.values())))
        tested = np.zeros(len(self.clusters.rows), bool)
        with one_blas_thread():
            results = in_order(self._search, blocks, threads)
            for places, parts in reporting(results, lambda n: f"searching: {n / len(blocks):.0%}"):
                tested[places] = True
                for test, part in parts.items():
                    found[test].add(part)
        return tested, found
