"""One comparison, from its settings to its results."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from methvar.analyses.comparison.design import Design, Settings, build_design
from methvar.analyses.comparison.effects import describe, effect_table
from methvar.analyses.comparison.methods.base import Method, Outcome
from methvar.analyses.comparison.methods.registry import chosen_methods
from methvar.analyses.comparison.observe import Observed, observe
from methvar.analyses.comparison.permute import Chance, Tallies, draw_orders
from methvar.io.store import Store
from methvar.stats.arrays import Array

_ALL = slice(None)


@dataclass(frozen=True)
class Comparison:
    """`chances` is empty, and `shuffles` 0, where none was asked for or is possible."""

    settings: Settings
    store: Store
    design: Design
    methods: list[Method]
    effects: pd.DataFrame
    outcomes: dict[str, Outcome]
    chances: dict[str, Chance]
    shuffles: int
    retained: float  # the shuffled labels' mean correlation with the real ones

    def perm_fdr(self, method: str) -> Array:
        return (
            self.chances[method].fdr if self.chances else np.broadcast_to(np.nan, len(self.effects))
        )

    def significant(self, method: str, rows: Array | slice = _ALL) -> pd.arrays.BooleanArray:
        """Selected, and within the permutation FDR; NA without shuffles."""
        within = self.perm_fdr(method)[rows] <= self.settings["fdr"]
        found = self.outcomes[method].selected[rows] & within
        return pd.arrays.BooleanArray(found, mask=np.full(len(found), not self.chances))


class Plan:
    """A comparison's steps, which one job or several may take."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self._settings = store, settings
        self._design = build_design(settings, store.sheet)
        self._methods = chosen_methods(settings, self._design)

    def observe(self, threads: int) -> Observed:
        return observe(self.store, self._design, self._methods, describe, threads)

    def tallies(self, observed: Observed, seed: int) -> Tallies:
        orders = draw_orders(self.store, self._design, self._settings, seed)
        return Tallies(self._design, self._methods, observed.outcomes, orders)

    def conclude(self, observed: Observed, tallies: Tallies) -> Comparison:
        store, orders = self.store, tallies.orders
        kept = self._design.retained(orders) if len(orders) else 0
        effects = effect_table(store.probes, store.annotation, observed.figures)
        results = effects, observed.outcomes, tallies.finish(), len(orders), kept
        return Comparison(self._settings, store, self._design, self._methods, *results)


def compare(store: Store, settings: Settings, seed: int, threads: int = 1) -> Comparison:
    plan = Plan(store, settings)
    observed = plan.observe(threads)
    tallies = plan.tallies(observed, seed)
    tallies.shuffle(store, threads)
    return plan.conclude(observed, tallies)
