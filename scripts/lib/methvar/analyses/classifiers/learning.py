"""Trains the models on one set of samples, from the choice of CpGs on, but does not calibrate."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from methvar.analyses.classifiers.baseline import elastic_net
from methvar.analyses.classifiers.candidates import Candidates, Search
from methvar.analyses.classifiers.markers import Markers
from methvar.analyses.classifiers.match import Gate, Profiles
from methvar.analyses.classifiers.model import Model
from methvar.analyses.classifiers.samples import patients_of
from methvar.analyses.classifiers.scorers import Filling, Panel, Wide
from methvar.analyses.classifiers.selection import Selection, Training, rows_of
from methvar.analyses.classifiers.wide import fit_wide
from methvar.engine.design import Design
from methvar.stats import boosting
from methvar.stats.arrays import Array
from methvar.stats.resampling import patient_folds


class Fitted(NamedTuple):
    model: Model
    rows: Array  # of the training store, for `model.needs`


class Learned(NamedTuple):
    models: dict[str, Fitted]
    selection: Selection = Selection([], ())  # the panel's
    training: Training | None = None


@dataclass(frozen=True)
class Learner:
    """It sees the samples of `design` alone."""

    search: Search
    design: Design
    markers: Markers
    candidates: Candidates | None  # the wide model needs none
    seed: Sequence[int]

    def _values(self, rows: Array) -> Array:
        return self.search.store.values_at(rows, self.design.columns).T

    def _profiles(self, rows: Array) -> Profiles:
        cpgs = list(self.search.store.probes[rows])
        return Profiles.of(cpgs, self._values(rows), self.design.codes)

    def _fitted(self, rows: Array, scorer: Wide | Panel | Filling, gate: Gate | None) -> Fitted:
        store, settings = self.search.store, self.search.settings
        model = Model(
            levels=self.design.labels,
            cpgs=list(store.probes[rows]),
            scorer=scorer,
            gate=gate,
            temperatures={1: 1},
            min_probability=settings.min_probability,
            min_coverage=settings.min_coverage,
            training={
                "cohort": settings.cohort,
                "samples": self.design.sizes,
                "simulated": store.simulated,
                "seed": self.seed[0],
            },
        )
        return Fitted(model, np.r_[rows, self.markers.background] if gate else rows)

    def _wide(self, background: Profiles) -> Fitted:
        rows, rng = self.markers.rows, np.random.default_rng(self.seed).spawn(1)[0]
        own = self._profiles(rows)
        wide = fit_wide(self._values(rows), self.design.codes, own, self.markers.usual_spread, rng)
        return self._fitted(rows, wide, Gate(own, background))

    def _training(self, found: Candidates, folds: int, repeats: int) -> Training:
        codes, patients = self.design.codes, patients_of(self.design)
        rows = np.union1d(found.for_baseline, rows_of(c for some in found.by_level for c in some))
        betas, rng = pd.DataFrame(self._values(rows)), np.random.default_rng(self.seed)
        splits = [patient_folds(codes, patients, folds, rng) for _ in range(repeats)]
        filled = betas.fillna(betas.median()).to_numpy()
        return Training(filled, rows, codes, splits, self.search.settings)

    def _panel(self, training: Training, rows: Array, background: Profiles) -> Fitted:
        own, levels, rounds = (
            self._profiles(rows),
            len(self.design.labels),
            training.settings.rounds,
        )
        booster = boosting.multiclass(training.of(rows), training.codes, levels, rounds)
        return self._fitted(rows, Panel(booster, own.medians), Gate(own, background))

    def _elastic_net(self, training: Training, rows: Array) -> Fitted:
        net = elastic_net(training.of(rows), training.codes, training.splits[0])
        return self._fitted(rows, Filling(net, self._profiles(rows).medians), None)

    def learn(self, kinds: Collection[str], folds: int, repeats: int) -> Learned:
        """`folds` and `repeats` are those of the inner cross-validation."""
        background = self._profiles(self.markers.background)
        models = {"wide": self._wide(background)} if "wide" in kinds else {}
        if (found := self.candidates) is None:
            return Learned(models)
        training = self._training(found, folds, repeats)
        if "elastic_net" in kinds:
            models["elastic_net"] = self._elastic_net(training, found.for_baseline)
        if "panel" not in kinds:
            return Learned(models)
        selection = training.select(found.by_level)
        models["panel"] = self._panel(training, selection.rows, background)
        return Learned(models, selection, training)
