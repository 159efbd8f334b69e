"""One comparison, from its settings to its results."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from methvar.analyses.comparison.design import Design, Settings, build_design
from methvar.analyses.comparison.effects import describe, effect_table
from methvar.analyses.comparison.methods.base import Method, Outcome
from methvar.analyses.comparison.methods.registry import chosen_methods
from methvar.analyses.comparison.observe import observe
from methvar.analyses.comparison.permute import Chance, draw_orders, permute
from methvar.io.store import Store
from methvar.stats.arrays import Array


@dataclass(frozen=True)
class Comparison:
    """`chances` is empty, and `shuffles` 0, where the design allows too few labellings."""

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
        return self.chances[method].fdr if self.chances else np.full(len(self.effects), np.nan)

    def significant(self, method: str) -> pd.arrays.BooleanArray:
        """Selected, and within the permutation FDR; NA without shuffles."""
        found = self.outcomes[method].selected & (self.perm_fdr(method) <= self.settings["fdr"])
        return pd.arrays.BooleanArray(found, mask=np.full(len(found), not self.chances))


def compare(store: Store, settings: Settings, seed: int, threads: int = 1) -> Comparison:
    design = build_design(settings, store.sheet)
    methods = chosen_methods(settings, design)
    observed = observe(store, design, methods, describe, threads)
    orders = draw_orders(store, design, settings, seed)
    chances, shuffles, retained = {}, len(orders), 0.0
    if shuffles:
        effect = design.adjusted_effect
        retained = float((effect[orders].mean(axis=0) * effect).sum() / (effect**2).sum())
        chances = permute(store, design, methods, observed.outcomes, orders, threads)
    effects = effect_table(store.probes, store.annotation, observed.figures)
    return Comparison(
        settings, store, design, methods, effects, observed.outcomes, chances, shuffles, retained
    )
