"""The whole procedure on a set of samples, and the nested cross-validation of that procedure."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from xgboost import Booster

from methvar.analyses.classifiers.baseline import elastic_net
from methvar.analyses.classifiers.calls import Scored, call_table, score
from methvar.analyses.classifiers.candidates import Search
from methvar.analyses.classifiers.samples import patients_of
from methvar.analyses.classifiers.selection import Selection, Training, rows_of
from methvar.engine.design import Design
from methvar.progress import in_parallel
from methvar.stats import boosting
from methvar.stats.arrays import Array
from methvar.stats.calibration import fit_temperature
from methvar.stats.resampling import patient_folds

MODELS = ("xgboost", "elastic_net")


class Predictor(NamedTuple):
    rows: Array  # of the training store
    medians: Array  # levels x rows
    scorer: Callable[[Array], Array]

    def score(self, read: Callable[[Array], Array]) -> Scored:
        """`read` gives samples x rows."""
        return score(self.scorer, self.medians, read(self.rows))


class Learned(NamedTuple):
    training: Training
    selection: Selection
    booster: Booster
    predictors: dict[str, Predictor]


def learn(search: Search, design: Design, folds: int, rng: np.random.Generator) -> Learned:
    """Selects CpGs and fits both models, on the samples of `design` alone."""
    codes, settings, patients = design.codes, search.settings, patients_of(design)
    found = search.candidates(design)
    rows = np.union1d(found.for_baseline, rows_of(c for some in found.by_level for c in some))
    betas = pd.DataFrame(search.store.values_at(rows, design.columns).T, columns=rows)
    medians = betas.groupby(codes).median().fillna(betas.median())
    splits = [patient_folds(codes, patients, folds, rng) for _ in range(settings.repeats)]
    training = Training(betas.fillna(betas.median()).to_numpy(), rows, codes, splits, settings)

    selection = training.select(found.by_level)
    own, wide = selection.rows, found.for_baseline
    booster = boosting.multiclass(training.of(own), codes, len(design.labels), settings.rounds)
    net = elastic_net(training.of(wide), codes, splits[0])
    predictors = {
        "xgboost": Predictor(own, medians[own].to_numpy(), partial(boosting.margins, booster)),
        "elastic_net": Predictor(wide, medians[wide].to_numpy(), net),
    }
    return Learned(training, selection, booster, predictors)


@dataclass(frozen=True)
class Nested:
    """The procedure, run on all samples, without each fold, and without each pair of folds.

    A fold is scored by the run without it. That run's temperature comes from the runs that lack
    one more fold, each scoring that other fold, so that the fold has no part in its calibration.
    """

    search: Search
    design: Design
    folds: Array
    without: dict[frozenset[int], Learned]

    @classmethod
    def run(cls, search: Search, design: Design, folds: Array, seed: int, threads: int) -> "Nested":
        count = folds.max() + 1
        omissions = [aside for size in range(3) for aside in combinations(range(count), size)]

        def learn_without(aside: tuple[int, ...]) -> Learned:
            kept = Design(design.samples[~np.isin(folds, aside)], design.labels)
            return learn(search, kept, count, np.random.default_rng([seed, 1, len(aside), *aside]))

        # The elastic net's solver stops after 100 passes, which only adds a little shrinkage.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            runs = in_parallel(learn_without, omissions, threads, "selection in every fold")
        return cls(search, design, folds, dict(zip(map(frozenset, omissions), runs, strict=True)))

    @property
    def final(self) -> Learned:
        return self.without[frozenset()]

    @property
    def by_fold(self) -> list[Learned]:
        return [self.without[frozenset([fold])] for fold in range(self.folds.max() + 1)]

    def _scored(self, model: str, fold: int, *also_aside: int) -> Scored:
        columns = self.design.columns[self.folds == fold]
        predictor = self.without[frozenset([fold, *also_aside])].predictors[model]
        return predictor.score(lambda rows: self.search.store.values_at(rows, columns).T)

    def temperature(self, model: str, *aside: int) -> float:
        """For the run without the fold `aside`, or for the final one."""
        others = [fold for fold in range(self.folds.max() + 1) if fold not in aside]
        return fit_temperature(
            np.concatenate([self._scored(model, fold, *aside).scores for fold in others]),
            np.concatenate([self.design.codes[self.folds == fold] for fold in others]),
        )

    def calls(self, model: str) -> pd.DataFrame:
        """Each sample's call by the run without its fold, in the design's order."""
        labels, limits = self.design.labels, self.search.settings
        tables = [
            call_table(self._scored(model, fold), self.temperature(model, fold), labels, limits)
            .assign(fold=fold + 1)
            .set_axis(np.flatnonzero(self.folds == fold))
            for fold in range(self.folds.max() + 1)
        ]
        return pd.concat(tables).sort_index()
