"""Times a classifier, tries it on damaged samples, and repeats it under permuted labels.

Usage: python -m benchmarks.classifier STUDY.yaml NAME [--seeds N] [--shuffles N] [--cores N]

Run the study first, in the same folder: this reads its stores.
"""

import argparse
import resource
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from methvar.analyses.classifiers.calls import call_table
from methvar.analyses.classifiers.columns import NAMES, NO_MATCH
from methvar.analyses.classifiers.model import Model
from methvar.analyses.classifiers.run import Classifier, train
from methvar.analyses.classifiers.settings import SAVED, CheckedClassifier
from methvar.analyses.classifiers.wide import masked
from methvar.engine.from_sheet import level_design
from methvar.io.store import Store
from methvar.stats import beta_to_m, m_to_beta
from methvar.stats.arrays import Array
from methvar.workflow.study.load import load_study


def permuted(folder: Path, settings: CheckedClassifier, rng: np.random.Generator) -> Store:
    """Labels move between samples, which suits cohorts with one sample for each patient."""
    store = Store(folder)
    samples = level_design(settings, store.sheet, keep_repeats=True).samples.index
    table = store.sheet.table.copy()
    column = store.sheet.column(settings.group).name
    table.loc[samples, column] = rng.permutation(table.loc[samples, column].to_numpy())
    store.sheet = replace(store.sheet, table=table)
    return store


def reported(classifier: Classifier) -> pd.Series:
    tables = classifier.tables()
    kept = ("auc", "accuracy", "called", "accuracy_called", "no_match")
    rows = tables["metrics"][lambda table: (table["level"] == "all") & table["metric"].isin(kept)]
    found = rows.set_index(["evaluation", "model", "metric"])["value"].to_dict()
    for row in tables["left_out"].itertuples():
        found["left_out", row.level, "called"] = row.called / row.samples
        found["left_out", row.level, "without_check"] = row.called_without_check / row.samples
    return pd.Series(found)


def on_damaged_samples(classifier: Classifier, seed: int) -> pd.Series:
    """Held-out samples with half their CpGs, or as from a simulated other laboratory; and noise."""
    nested, rng, found = classifier.nested, np.random.default_rng(seed), {}
    store, truth = nested.search.store, nested.design.groups
    offsets = pd.Series(rng.normal(0.2, 0.35, store.n_probes), store.probes)

    def whole(model: Model, values: Array) -> pd.DataFrame:
        return call_table(model, values)

    def halved(model: Model, values: Array) -> pd.DataFrame:
        return call_table(replace(model, min_coverage=0), masked(values, 0.5, rng))

    def shifted(model: Model, values: Array) -> pd.DataFrame:
        m_values = 0.8 * beta_to_m(values) + offsets[model.needs].to_numpy()
        return call_table(model, m_to_beta(m_values))

    some = store.values_at(np.arange(store.n_probes), nested.design.columns[:50]).T
    constants = np.linspace(0, 1, 21)[:, None].repeat(store.n_probes, axis=1)
    noise = np.r_[constants, rng.random(some.shape), rng.permuted(some, axis=1)]
    for kind in SAVED:
        for call in (whole, halved, shifted):
            calls = nested.held_out(kind, call)
            right, place = calls["best"] == truth, (call.__name__, NAMES[kind])
            found[*place, "accuracy"] = right.mean()
            found[*place, "right_but_no_match"] = (calls["withheld"][right] == NO_MATCH).mean()
        model = classifier.model(kind)
        calls = call_table(model, noise[:, store.probes.get_indexer(pd.Index(model.needs))])
        found["noise", NAMES[kind], "called"] = calls["call"].notna().mean()
    return pd.Series(found)


def summary(runs: list[pd.Series]) -> str:
    return pd.DataFrame(runs).agg(["mean", "min", "max"]).T.round(3).to_string()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("name")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--shuffles", type=int, default=0)
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    study = load_study(yaml.safe_load(arguments.study.read_text()))
    settings = study["classifiers"][arguments.name].without("test", "predict")
    folder, seed = Path(study.study.outdir, "cohorts", settings.cohort), study.study.seed

    def trained(store: Store, seed: int) -> Classifier:
        return train({settings.cohort: store}, settings, seed, arguments.cores)

    runs = []
    for own_seed in range(seed, seed + arguments.seeds):
        start, cpu = time.monotonic(), time.process_time()
        figures = reported(classifier := trained(Store(folder), own_seed))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in kB
        seconds, cpu = time.monotonic() - start, time.process_time() - cpu
        print(f"{seconds:.0f} s, {cpu:.0f} CPU s, {peak:.0f} MB")
        runs.append(pd.concat([figures, on_damaged_samples(classifier, own_seed)]))
    if runs:
        print(summary(runs))
    if arguments.shuffles:
        rng = np.random.default_rng(seed)
        stores = (permuted(folder, settings, rng) for _ in range(arguments.shuffles))
        runs = [reported(trained(store, seed)) for store in stores]
        print(f"Under {arguments.shuffles} permutations:\n{summary(runs)}")


if __name__ == "__main__":
    main()
