"""Nested cross-validation of the whole procedure, and calibration on held-out samples."""

import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from methvar.analyses.classifiers.candidates import Search
from methvar.analyses.classifiers.learning import Fitted, Learned, Learner
from methvar.analyses.classifiers.markers import find_markers
from methvar.analyses.classifiers.match import Gate, limits_from
from methvar.analyses.classifiers.model import Model
from methvar.analyses.classifiers.settings import MODELS
from methvar.analyses.classifiers.wide import masked
from methvar.engine.design import Design
from methvar.progress import in_parallel
from methvar.stats.arrays import Array
from methvar.stats.calibration import fit_temperature

COVERAGES = (1, 0.5, 0.2, 0.05, 0.01)


@dataclass(frozen=True)
class Nested:
    """The procedure, run on all samples, without each fold, and without each pair of folds.

    A fold is scored by the run without it. That run is calibrated on the runs that lack one more
    fold, each scoring that other fold, so that the fold has no part in its own calibration.
    """

    search: Search
    design: Design
    folds: Array
    seed: int
    without: dict[frozenset[int], Learned]

    @classmethod
    def run(
        cls,
        search: Search,
        design: Design,
        folds: Array,
        seed: int,
        threads: int,
        kinds: Collection[str] = MODELS,
        most_aside: int = 2,
    ) -> "Nested":
        """With a `most_aside` of 1, only the final models can be calibrated."""
        count, settings = folds.max() + 1, search.settings
        omissions = [
            aside for size in range(most_aside + 1) for aside in combinations(range(count), size)
        ]
        kept = [~np.isin(folds, aside) for aside in omissions]
        markers = find_markers(search.store, search.eligible, design, kept, seed)
        candidates = search.candidates(design, kept, threads) if set(kinds) != {"wide"} else None

        def learn(at: int) -> Learned:
            aside, samples = omissions[at], Design(design.samples[kept[at]], design.labels)
            only_calibrates = len(aside) == most_aside
            repeats = 1 if settings.racing and only_calibrates else settings.repeats
            own_seed = [seed, 1, len(aside), *aside]
            learner = Learner(
                search, samples, markers[at], candidates[at] if candidates else None, own_seed
            )
            return learner.learn(kinds, count, repeats)

        # The elastic net's solver stops after 100 passes, which only adds a little shrinkage.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            runs = in_parallel(learn, range(len(omissions)), threads, "training in every fold")
        without = dict(zip(map(frozenset, omissions), runs, strict=True))
        return cls(search, design, folds, seed, without)

    @property
    def final(self) -> Learned:
        return self.without[frozenset()]

    @property
    def by_fold(self) -> list[Learned]:
        return [self.without[frozenset([fold])] for fold in range(self.folds.max() + 1)]

    def _values(self, fitted: Fitted, fold: int) -> Array:
        return self.search.store.values_at(fitted.rows, self.design.columns[self.folds == fold]).T

    def calibrated(self, kind: str, *aside: int) -> Fitted:
        """The model without the fold `aside`, or the final one."""
        coverages = COVERAGES if kind == "wide" else (1,)
        codes, scores, distances = [], [], []
        for fold in sorted(set(self.folds.tolist()) - set(aside)):
            inner = self.without[frozenset([fold, *aside])].models[kind]
            truth = self.design.codes[self.folds == fold]
            parts = inner.model.parts(self._values(inner, fold))
            rng = np.random.default_rng([self.seed, 4, fold, *aside])
            thinned = (masked(parts[0], share, rng) for share in coverages)
            codes.append(truth)
            scores.append([inner.model.scorer.score(values).scores for values in thinned])
            if gate := inner.model.gate:
                distances.append([p.distances(x, truth) for p, x in zip(gate, parts, strict=True)])
        held_out = np.concatenate(codes)
        found = [fit_temperature(some, held_out) for some in np.concatenate(scores, axis=1)]
        # Fewer CpGs never make a model surer.
        temperatures = dict(zip(coverages, np.maximum.accumulate(found).tolist(), strict=True))
        model, rows = self.without[frozenset(aside)].models[kind]
        if gate := model.gate:
            pairs = zip(gate, np.concatenate(distances, axis=1), strict=True)
            gate = Gate(*(replace(p, limits=limits_from(own, held_out)) for p, own in pairs))
        return Fitted(replace(model, temperatures=temperatures, gate=gate), rows)

    def held_out(self, kind: str, call: Callable[[Model, Array], pd.DataFrame]) -> pd.DataFrame:
        """What `call` says of each sample with the model that lacks its fold, in design order."""
        tables = []
        for fold in range(self.folds.max() + 1):
            fitted = self.calibrated(kind, fold)
            table = call(fitted.model, self._values(fitted, fold)).assign(fold=fold + 1)
            tables.append(table.set_axis(np.flatnonzero(self.folds == fold)))
        return pd.concat(tables).sort_index()
