"""One comparison, from its settings to its results."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from methvar.engine.design import Design
from methvar.engine.effects import describe, effect_table, with_types
from methvar.engine.from_store import open_design
from methvar.engine.methods.base import Method, TestResult
from methvar.engine.methods.registry import chosen_methods
from methvar.engine.observe import Observed, observe
from methvar.engine.permute import Chance, Tallies, draw_permutations
from methvar.engine.settings import CheckedComparison
from methvar.engine.withholding import withheld_methods
from methvar.io.store import Dataset
from methvar.stats.arrays import Array

_ALL = slice(None)


@dataclass(frozen=True)
class Comparison:
    """`chances` lacks the `withheld` methods. It is empty if `permutations` is 0."""

    settings: CheckedComparison
    store: Dataset
    design: Design
    methods: list[Method]
    withheld: dict[str, str]
    effects: pd.DataFrame
    test_results: dict[str, TestResult]
    chances: dict[str, Chance] = field(default_factory=dict)
    both_scales: Array | None = None  # where the variances differ on beta values and on M-values
    permutations: int = 0
    retained: float = 0  # the permuted labels' mean correlation with the real ones

    def perm_fdr(self, method: str, rows: Array | slice = _ALL) -> Array:
        chance = self.chances.get(method)
        return (chance.fdr if chance else np.broadcast_to(np.nan, len(self.effects)))[rows]

    def significant(self, method: str, rows: Array | slice = _ALL) -> pd.arrays.BooleanArray:
        """Selected, and within the permutation FDR; NA without one."""
        within = self.perm_fdr(method, rows) <= self.settings.fdr
        found = self.test_results[method].selected[rows] & within
        return pd.arrays.BooleanArray(found, mask=np.full(len(found), method not in self.chances))


class Plan:
    """A comparison's steps, which one job or several may take."""

    def __init__(
        self,
        store: Dataset,
        settings: CheckedComparison,
        design: Design | None = None,
        withheld: dict[str, str] | None = None,
    ) -> None:
        """`design` and `withheld` are the cohort's, for a store that is derived from it."""
        self.store, self._settings = store, settings
        self.design = design or open_design(store, settings)
        self._methods = chosen_methods(settings, self.design)
        self._withheld = (
            withheld_methods(store, self.design, self._methods) if withheld is None else withheld
        )

    def observe(self, threads: int) -> Observed:
        observed = observe(self.store, self.design, self._methods, describe, threads)
        return Observed(with_types(observed.figures), observed.test_results)

    def tallies(self, observed: Observed, seed: int) -> Tallies:
        permutations = draw_permutations(self.store, self.design, self._settings.permutations, seed)
        methods = [method for method in self._methods if method.name not in self._withheld]
        return Tallies(self.design, methods, observed.test_results, permutations)

    def unpermuted(self, observed: Observed) -> Comparison:
        effects = effect_table(self.store, self.design, observed.figures)
        return Comparison(
            self._settings,
            self.store,
            self.design,
            self._methods,
            self._withheld,
            effects,
            observed.test_results,
        )

    def conclude(self, observed: Observed, tallies: Tallies) -> Comparison:
        orders, both = tallies.permutations.orders, tallies.both_scales_fdr()
        return replace(
            self.unpermuted(observed),
            chances=tallies.chances(),
            both_scales=None if both is None else both <= self._settings.fdr,
            permutations=len(orders),
            retained=self.design.retained(orders) if len(orders) else 0,
        )

    def permute(self, observed: Observed, seed: int, threads: int) -> Comparison:
        tallies = self.tallies(observed, seed)
        tallies.permute(self.store, threads)
        return self.conclude(observed, tallies)

    def run(self, seed: int, threads: int) -> Comparison:
        return self.permute(self.observe(threads), seed, threads)
