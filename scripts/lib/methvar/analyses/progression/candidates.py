"""A discovery's top hypervariable probes, and how many of them progress in a later comparison."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from methvar.analyses.progression.settings import ProgressionSettings
from methvar.engine.block import Block, mean_t
from methvar.engine.methods.registry import chosen_methods
from methvar.engine.observe import observe
from methvar.engine.stages import Stage
from methvar.io.store import SomeProbes, Store
from methvar.stats.arrays import Array, mean_of_own_group
from methvar.stats.proportions import matching_cells

DIRECTIONS = {"hyper": 1, "hypo": -1}
TopLists = dict[tuple[str, str, int], Array]


class Candidates(NamedTuple):
    """Among every `step`th probe: the hypervariable ones by method and direction, best first."""

    ranked: dict[tuple[str, str], Array]
    control_mean: Array
    control_sd: Array
    step: int


class _Thinned(SomeProbes):
    """Every `step`th probe, with all that a pass needs, so that the others are not read."""

    def __init__(self, whole: Store, step: int) -> None:
        super().__init__(whole, np.arange(0, whole.n_probes, step))
        self.annotation, self.sheet, self.facts = whole.annotation[::step], whole.sheet, whole.facts


def discover(stage: Stage, threads: int, step: int = 1) -> Candidates:
    def describe(block: Block) -> dict[str, Array]:
        moments = block.beta.spread_moments
        return {
            "shift": moments.difference,
            "beta": block.beta.log2_var_ratio,
            "m": block.m.log2_var_ratio,
            "mean": moments.mean[0],
            "sd": np.sqrt(np.where(block.beta.testable, moments.variance[0], np.nan)),
        }

    methods = chosen_methods(stage.settings, stage.design)
    store = stage.store if step == 1 else _Thinned(stage.store, step)
    observed = observe(store, stage.design, methods, describe, threads)
    figures, ranked = observed.figures, {}
    for method in methods:
        rank = observed.test_results[method.name].rank
        for direction, sign in DIRECTIONS.items():
            offered = (rank > 0) & (figures[method.scale] > 0) & (sign * figures["shift"] > 0)
            rows = np.flatnonzero(offered)
            ranked[method.name, direction] = rows[np.argsort(rank[rows])].astype(np.int32)
    return Candidates(ranked, figures["mean"], figures["sd"], step)


def later_t(stage: Stage, places: Array, threads: int) -> Array:
    """Each discovery probe's later t, given its row in the later store (-1 if it has none)."""

    def describe(block: Block) -> dict[str, Array]:
        return {"t": np.where(block.beta.testable, mean_t(stage.design, block.beta)[0], np.nan)}

    t = observe(stage.store, stage.design, [], describe, threads).figures["t"]
    return np.where(places >= 0, t[places], np.nan)


def top_lists(candidates: Candidates, t: Array, tops: Sequence[int]) -> TopLists:
    """By method, direction and length, the best probes with a `t` (of every `step`th probe)."""
    usable = ~np.isnan(t) & ~np.isnan(candidates.control_sd)
    offered = {key: ranked[usable[ranked]] for key, ranked in candidates.ranked.items()}
    return {
        (*key, top): ranked[: -(-top // candidates.step)]
        for key, ranked in offered.items()
        for top in tops
    }


def tally(candidates: Candidates, t: Array, settings: ProgressionSettings) -> pd.DataFrame:
    """Of each top list: how many probes it has, how many progress, and how many random ones would.

    Counts from thinned probes are scaled up to the whole matrix.
    """
    step, rows = candidates.step, {}
    t = t[::step]
    usable = ~np.isnan(t) & ~np.isnan(candidates.control_sd)
    cells = matching_cells(candidates.control_mean[usable], candidates.control_sd[usable])
    progresses = {name: sign * t > settings.t for name, sign in DIRECTIONS.items()}
    random = {name: np.zeros(len(t)) for name in DIRECTIONS}
    for name, shares in random.items():
        shares[usable] = mean_of_own_group(progresses[name][usable], cells)
    for (method, name, top), best in top_lists(candidates, t, settings.top).items():
        counts = np.array([len(best), progresses[name][best].sum(), random[name][best].sum()])
        rows[method, name, top] = counts * top / -(-top // step)
    index = pd.MultiIndex.from_tuples(rows, names=["method", "direction", "top"])
    return pd.DataFrame(rows.values(), index, ["n", "progress", "random"])
