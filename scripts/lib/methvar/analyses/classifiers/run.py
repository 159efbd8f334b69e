"""A classifier, from its cohorts' stores to its model and tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
import xgboost
from scipy.special import expit

from methvar.analyses.classifiers import external, tables
from methvar.analyses.classifiers.calls import call_table, without_guesses
from methvar.analyses.classifiers.candidates import Search
from methvar.analyses.classifiers.columns import TABLES
from methvar.analyses.classifiers.learning import MODELS, Nested, Predictor
from methvar.analyses.classifiers.metrics import Evaluation
from methvar.analyses.classifiers.model import Model
from methvar.analyses.classifiers.samples import (
    NESTED,
    PUBLISHED,
    external_design,
    outer_folds,
    patients_of,
)
from methvar.analyses.classifiers.selection import rows_of
from methvar.analyses.classifiers.settings import CheckedClassifier
from methvar.engine.design import Design
from methvar.engine.from_sheet import level_design
from methvar.engine.promoters import promoter_regions
from methvar.engine.replicates import require_named_patients
from methvar.io.store import Store
from methvar.stats import boosting
from methvar.stats.arrays import Array
from methvar.stats.calibration import probabilities


@dataclass(frozen=True)
class Classifier:
    nested: Nested
    others: dict[str, Store]
    tests: dict[str, Design]
    seen: dict[str, pd.Index]  # by other cohort, its copies of training samples
    seed: int

    @property
    def _settings(self) -> CheckedClassifier:
        return self.nested.search.settings

    @cached_property
    def _temperatures(self) -> dict[str, float]:
        return {model: self.nested.temperature(model) for model in MODELS}

    @cached_property
    def _nested_calls(self) -> dict[str, pd.DataFrame]:
        return {model: self.nested.calls(model) for model in MODELS}

    def _read(self, cohort: str, rows: Array) -> Array:
        return external.read_as(self.nested.search.store, self.others[cohort], rows)

    def _calls(self, cohort: str, model: str) -> pd.DataFrame:
        scored = self.nested.final.predictors[model].score(partial(self._read, cohort))
        labels = self.nested.design.labels
        return call_table(scored, self._temperatures[model], labels, self._settings)

    def _binary_chances(self, cohort: str) -> Array:
        """Probabilities from each level's own CpGs against the rest, as the paper gives too."""
        training, selection, _, predictors = self.nested.final
        medians, odds = predictors["xgboost"].medians, []
        for code, rows in enumerate(map(rows_of, selection.chosen)):
            case, rounds = training.codes == code, self._settings.rounds
            booster = boosting.one_against_rest(training.of(rows), case, rounds)
            scorer = partial(boosting.margins, booster)
            own = Predictor(rows, medians[:, np.isin(selection.rows, rows)], scorer)
            odds.append(own.score(partial(self._read, cohort)).scores)
        return expit(np.hstack(odds))

    def _of_calls(self, name: str, model: str, design: Design, calls: pd.DataFrame) -> Evaluation:
        chances, called = calls.filter(regex="^p_").to_numpy(), calls["call"].notna().to_numpy()
        return Evaluation(name, model, design, chances, self.seed, called)

    def _evaluations(self) -> Iterator[Evaluation]:
        design, (training, selection, *_) = self.nested.design, self.nested.final
        for model, calls in self._nested_calls.items():
            yield self._of_calls(NESTED, model, design, calls)
        repeats = [training.multiclass_scores(selection.rows, folds) for folds in training.splits]
        chances = np.mean([probabilities(scores) for scores in repeats], axis=0)
        yield Evaluation(PUBLISHED, "xgboost", design, chances, self.seed)
        for name, test in self.tests.items():
            for model in MODELS:
                yield self._of_calls(name, model, test, self._calls(name, model).iloc[test.columns])
            chances = self._binary_chances(name)[test.columns]
            yield Evaluation(name, "one_against_rest", test, chances, self.seed, binary=True)

    def _predictions(self) -> Iterator[pd.DataFrame]:
        design, settings = self.nested.design, self._settings
        calls = self._nested_calls["xgboost"].assign(truth=design.groups, role=NESTED)
        yield calls.assign(cohort=settings.cohort, sample=design.samples.index)
        for name, other in self.others.items():
            ids, is_own = other.sheet.table.index, name == settings.cohort
            truth, role = pd.Series(None, ids, "str"), pd.Series("predict", ids)
            if is_own or name in self.tests:
                truth = other.sheet.levels(settings.group).astype("str")
            if test := self.tests.get(name):
                truth.iloc[test.columns], role.iloc[test.columns] = test.groups, "test"
            role[self.seen[name]] = "trained_on"
            calls = self._calls(name, "xgboost").set_axis(ids)
            calls = calls.assign(cohort=name, sample=ids, truth=truth, role=role)
            yield calls.drop(index=design.samples.index) if is_own else calls

    def tables(self) -> dict[str, pd.DataFrame]:
        evaluations = list(self._evaluations())
        calibrated = [found for found in evaluations if found.called is not None]
        predictions = without_guesses(pd.concat(self._predictions(), ignore_index=True))
        *first, last = TABLES.names("predictions.tsv")
        columns = [*first, *predictions.filter(regex="^p_"), last]
        selection = tables.selection_table(self.nested)
        return {
            "metrics": pd.concat(found.metrics() for found in evaluations),
            "predictions": predictions[columns].astype({"fold": "Int64"}),
            "curves": pd.concat(found.curves() for found in calibrated),
            "calibration": pd.concat(found.calibration() for found in calibrated),
            "selection": selection,
            "stability": tables.stability_table(selection),
            "cpgs": tables.cpg_table(self.nested),
        }

    def model(self) -> Model:
        design, store, settings = self.nested.design, self.nested.search.store, self._settings
        predictor = self.nested.final.predictors["xgboost"]
        return Model(
            levels=design.labels,
            cpgs=list(store.probes[predictor.rows]),
            medians=predictor.medians,
            booster=self.nested.final.booster,
            temperature=self._temperatures["xgboost"],
            min_probability=settings.min_probability,
            min_coverage=settings.min_coverage,
            training={
                "cohort": settings.cohort,
                "samples": design.sizes,
                "simulated": store.simulated,
                "seed": self.seed,
            },
        )

    def facts(self) -> dict[str, Any]:
        design, search = self.nested.design, self.nested.search
        return {
            "kind": "a classifier",
            "simulated": search.store.simulated,
            "settings": self._settings,
            "groups": design.sizes,
            "account": design.account,
            "patients": len(set(patients_of(design))),
            "folds": self.nested.folds.max() + 1,
            "probes": search.store.n_probes,
            "eligible": search.eligible.sum(),
            "cpgs": len(self.nested.final.selection.rows),
            "tests": {name: test.sizes for name, test in self.tests.items()},
            "temperatures": self._temperatures,
            "versions": {"XGBoost": xgboost.__version__, "scikit-learn": version("scikit-learn")},
        }


def train(
    stores: dict[str, Store], settings: CheckedClassifier, seed: int, threads: int = 1
) -> Classifier:
    store = stores[settings.cohort]
    design = level_design(settings, store.sheet, keep_repeats=True)
    require_named_patients(store, design, settings)
    folds = outer_folds(design, settings, seed)
    others = {name: stores[name] for name in (*settings.test, *settings.predict)}
    eligible = external.eligible_rows(store, list(others.values()))
    external.refuse_training_copies(store, design, eligible)
    twins = {name: external.copies(store, design, others[name], eligible) for name in others}
    tests = {}
    for name in settings.test:
        tests[name] = external_design(name, others[name].sheet, settings, design.labels)
        external.refuse_copies(twins[name], tests[name], name)
    promoters = None
    if rule := settings.rule:
        regions = promoter_regions(store, rule.upstream, rule.downstream)
        promoters = regions.where(regions.sizes >= rule.min_probes)
    nested = Nested.run(Search(store, eligible, promoters, settings), design, folds, seed, threads)
    return Classifier(nested, others, tests, {name: twins[name].index for name in twins}, seed)
