"""How good a set of predictions is, with 95% intervals."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from methvar.analyses.classifiers.columns import TABLES
from methvar.analyses.classifiers.samples import EVERY_LEVEL, patients_of
from methvar.engine.design import Design
from methvar.stats.arrays import Array
from methvar.stats.proportions import wilson_interval
from methvar.stats.resampling import bootstrap_counts
from methvar.stats.roc import beyond_separation, curve, delong_auc, f1_score

_DRAWS = 1000
_PROBABILITY_BINS = 5
_RANKING = ("auc", "pr_auc", "f1")

Estimate = tuple[float, float, float]


def _with_interval(draws: Array) -> Estimate:
    """The first draw is the sample itself."""
    low, high = np.quantile(draws[1:], [0.025, 0.975])
    return draws[0], min(low, draws[0]), max(high, draws[0])


def _ranking(draws: Array) -> dict[str, Estimate]:
    """`draws` is `_RANKING` x draws. A sample without errors gives none in any draw, which is no
    evidence that there are none. The AUC's interval can be repaired; the others' are withheld."""
    found = dict(zip(_RANKING, map(_with_interval, draws), strict=True))
    for name in _RANKING[1:]:
        value, low, high = found[name]
        if np.isclose(low, high):
            found[name] = value, np.nan, np.nan
    return found


@dataclass(frozen=True)
class Evaluation:
    """`chances` is samples x levels. With `binary`, each column is from a model of its own."""

    name: str
    model: str
    design: Design
    chances: Array
    seed: int
    called: Array | None = None
    unmatched: Array | None = None
    binary: bool = False

    @cached_property
    def _patients(self) -> Array:
        return patients_of(self.design)

    @cached_property
    def _best(self) -> Array:
        """The most probable level; -1 where all levels tie, so that none is right by chance."""
        return np.where(np.ptp(self.chances, axis=1) > 0, self.chances.argmax(axis=1), -1)

    @cached_property
    def _right(self) -> Array:
        return self._best == self.design.codes

    def _share(self, hits: Array, among: Array) -> Estimate:
        """A patient counts once towards the interval, however many samples they gave."""
        if not among.any():
            return np.nan, np.nan, np.nan
        share = hits[among].mean()
        return share, *wilson_interval(share, len(set(self._patients[among])))

    def _widened(self, auc: Estimate, case: Array) -> Estimate:
        cases, controls = (len(set(self._patients[side])) for side in (case, ~case))
        return auc[0], *beyond_separation(*auc, cases, controls)

    def _of_calls(self, among: Array) -> Iterator[tuple[str, Estimate]]:
        if self.called is not None:
            yield "called", self._share(self.called, among)
            yield "accuracy_called", self._share(self._right, among & self.called)
        if self.unmatched is not None:
            yield "no_match", self._share(self.unmatched, among)

    def _estimates(self) -> Iterator[tuple[str, dict[str, Estimate]]]:
        codes, everyone = self.design.codes, np.ones(len(self.chances), dtype=bool)
        rng = np.random.default_rng([self.seed, 2])
        counts = np.vstack([everyone, bootstrap_counts(codes, self._patients, _DRAWS, rng)])
        present = []
        for code, label in enumerate(self.design.labels):
            case, chance = codes == code, self.chances[:, code]
            said = chance > 0.5 if self.binary else self._best == code
            drawn = curve(chance, case, counts)
            draws = np.array([drawn.auc, drawn.pr_auc, f1_score(said, case, counts)])
            draws[1] = np.where(case.all(), np.nan, draws[1])  # 1 for any scores
            present += [draws] if case.any() else []
            found = _ranking(draws)
            if len(set(self._patients)) == len(codes):  # DeLong's samples are independent
                auc = delong_auc(chance, case)
                found["auc"] = auc.value, auc.low, auc.high
            found["auc"] = self._widened(found["auc"], case)
            found["accuracy"] = self._share(said == case, everyone)
            found["sensitivity"] = self._share(said, case)
            found["specificity"] = self._share(~said, ~case)
            yield label, found | dict(self._of_calls(case))
        means = _ranking(np.mean(present, axis=0))
        # The mean's interval is at least as wide as its levels' would be at the same AUC.
        by_level = [self._widened(means["auc"], codes == code) for code in np.unique(codes)]
        _, low, high = np.mean(by_level, axis=0)
        means["auc"] = means["auc"][0], low, high
        means |= {} if self.binary else {"accuracy": self._share(self._right, everyone)}
        yield EVERY_LEVEL, means | dict(self._of_calls(everyone))

    def metrics(self) -> pd.DataFrame:
        rows = [
            (self.name, self.model, level, metric, *estimate)
            for level, found in self._estimates()
            for metric, estimate in found.items()
        ]
        return TABLES.frame("metrics.tsv", rows)

    def curves(self) -> pd.DataFrame:
        """The points of the ROC and precision-recall curves."""
        rows = []
        for code in np.unique(self.design.codes):
            drawn = curve(self.chances[:, code], self.design.codes == code)
            points = zip(drawn.sensitivity, drawn.false_positive_rate, drawn.precision, strict=True)
            rows += [(self.name, self.model, self.design.labels[code], *point) for point in points]
        return TABLES.frame("curves.tsv", rows)

    def calibration(self) -> pd.DataFrame:
        """How often the best level is right, in equal bins of its probability."""
        top = self.chances.max(axis=1)
        edges = np.linspace(1 / self.chances.shape[1], 1, _PROBABILITY_BINS + 1)
        bins = np.digitize(top, edges[1:-1])
        rows = [
            (self.name, self.model, own.sum(), top[own].mean(), *self._share(self._right, own))
            for own in bins == np.unique(bins)[:, None]
        ]
        return TABLES.frame("calibration.tsv", rows)
