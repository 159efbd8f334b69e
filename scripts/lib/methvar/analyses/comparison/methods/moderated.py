"""limma's test of the mean, and DiffVar, which applies it to deviations."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from methvar.analyses.comparison.block import Block, Models
from methvar.analyses.comparison.methods.base import ANY_DESIGN, Evidence, Method, Outcome
from methvar.analyses.comparison.shuffled_block import ShuffledBlock
from methvar.stats.arrays import Array, squares
from methvar.stats.linear import Fit, LeastSquares
from methvar.stats.moderated import (
    absolute_deviations,
    deviations,
    moderate,
    moderated_f,
    observed_mean,
    treat,
)
from methvar.stats.tails import chi2_of_f, chi2_of_p

# Caps the degrees of freedom under an infinite prior, where t is as good as normal.
_NORMAL_DF = 1e6


class ModeratedMethod(Method):
    """`measure` gives the level that the trend follows, an effect size, and a `Fit`."""

    designs = ANY_DESIGN

    @abstractmethod
    def large_enough(self, effect: Array) -> Array: ...

    @property
    def has_published_threshold(self) -> bool:
        """The papers' smallest effects are differences between groups."""
        return self.design.kind != "an exposure"

    @property
    def _moderation(self) -> str:
        used = [name for name in ("trend", "robust") if self.options[name]]
        return f"{' and '.join(used)} moderation" if used else "plain moderation"

    def conclude(self, *measured: Array) -> Outcome:
        level, effect, *parts = measured
        fit, trend = Fit(*parts), level if self.options["trend"] else None
        threshold = self.options.get("treat", 0)
        test = moderate(fit, self.design.tested, trend, self.options["robust"], threshold)
        outcome = self.by_q(test.stat, test.p, moderated_f(fit, test.prior))
        outcome.passes = self.large_enough(effect)
        outcome.selected &= outcome.passes
        outcome.prior = test.prior
        if self.design.tested == 1:
            outcome.columns["coef"] = fit.coef
        return outcome

    def evidence(self, fit: Fit, effect: Array, block: ShuffledBlock, outcome: Outcome) -> Evidence:
        prior = outcome.prior_at(block.rows)
        stat, df = moderated_f(fit, prior), np.minimum(fit.df + prior.df, _NORMAL_DF)
        if threshold := self.options.get("treat", 0):
            score = chi2_of_p(treat(fit, prior, df, threshold)[1])
        else:
            score = chi2_of_f(stat, self.design.tested, df)
        return Evidence(stat, [score], self.large_enough(effect))


class Limma(ModeratedMethod):
    name = "limma"
    title = "limma"
    finds = "mean"
    citation = "Smyth 2004"

    @property
    def test(self) -> str:
        if self.options["treat"]:
            return f"limma's TREAT test against {self.options['treat']:g} ({self._moderation})"
        return f"limma's moderated {'t' if self.design.tested == 1 else 'F'} ({self._moderation})"

    @property
    def _least_delta(self) -> float:
        return self.options.get("delta_beta", 0.1 if self.has_published_threshold else 0)

    @property
    def rule(self) -> str:
        return super().rule + (f" and |Δβ| ≥ {self._least_delta:g}" if self._least_delta else "")

    def large_enough(self, effect: Array) -> Array:
        return np.abs(effect) >= self._least_delta

    def measure(self, block: Block) -> Sequence[Array]:
        return [block.m.level, block.beta.mean_moments.difference, *block.m.mean_fit]

    def shuffle(self, block: ShuffledBlock, outcome: Outcome) -> Evidence:
        return self.evidence(block.m.mean_fit, block.beta.mean_moments.difference, block, outcome)


class DiffVar(ModeratedMethod):
    name = "diffvar"
    title = "DiffVar"
    citation = "Phipson and Oshlack 2014"

    @property
    def test(self) -> str:
        centring = "" if self.options["centring"] == "all" else " from the group means"
        return f"DiffVar ({self.options['deviation']} deviations{centring}, {self._moderation})"

    @property
    def _least_ratio(self) -> float:
        return self.options.get("var_ratio", 5 if self.has_published_threshold else 1)

    @property
    def rule(self) -> str:
        size = f" and a variance ratio ≥ {self._least_ratio:g} either way"
        return super().rule + (size if self._least_ratio > 1 else "")

    def large_enough(self, effect: Array) -> Array:
        if self._least_ratio == 1:  # an exposure's halves need not have a ratio
            return np.ones(effect.shape, dtype=bool)
        return np.abs(effect) >= float(np.log2(self._least_ratio))

    def _centring(self, models: Models) -> LeastSquares:
        return models.full if self.options["centring"] == "all" else models.without_covariates

    def _deviations(self, values: Array, centring: LeastSquares) -> Array:
        """Overwrites `values`."""
        values -= centring.fitted(centring.project(values))
        return deviations(values, centring.inflation, self.options["deviation"])

    def measure(self, block: Block) -> Sequence[Array]:
        centring = self._centring(block.models)
        spread = self._deviations(block.m.values.copy(), centring)
        models = block.models.on(centring.inflation > 0)
        fit = models.means.fit(models.for_means(spread))
        return [observed_mean(spread, models.observed), block.m.log2_var_ratio, *fit]

    def _shuffled_fit(self, block: ShuffledBlock) -> Fit:
        centring = self._centring(block.models)
        models = block.models.on(centring.inflation > 0)
        sums, totals = [], []
        for batch in block.m.spread_around(self._centring(block.m.observed.models)).batches():
            spread = models.for_means(self._deviations(batch, centring))
            sums.append(models.means.basis.T @ spread)
            totals.append(squares(spread))
        return models.means.fit_sums(np.concatenate(sums), np.concatenate(totals))

    def shuffle(self, block: ShuffledBlock, outcome: Outcome) -> Evidence:
        simple = self.design.is_plain and not self.design.paired
        if simple and self.options["deviation"] == "absolute":
            spread, moments = block.m.spread, block.m.spread_moments
            distances = spread.shuffling.distances(spread.residuals, moments.mean)
            fit = block.models.means.fit_groups(absolute_deviations(moments, distances))
        else:
            fit = self._shuffled_fit(block)
        return self.evidence(fit, block.m.spread_moments.log2_var_ratio, block, outcome)
