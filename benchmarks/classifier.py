"""Times a classifier on a cohort, and repeats it under permuted labels.

Usage: python -m benchmarks.classifier STUDY.yaml NAME [--shuffles N] [--cores N]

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

from methvar.analyses.classifiers.run import train
from methvar.analyses.classifiers.settings import CheckedClassifier
from methvar.engine.from_sheet import level_design
from methvar.io.store import Store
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


def mean_figures(store: Store, settings: CheckedClassifier, seed: int, cores: int) -> pd.Series:
    metrics = train({settings.cohort: store}, settings, seed, cores).tables()["metrics"]
    rows = metrics.query("level == 'all' and metric in ('auc', 'called')")
    return rows.set_index(["evaluation", "model", "metric"])["value"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("name")
    parser.add_argument("--shuffles", type=int, default=0)
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    study = load_study(yaml.safe_load(arguments.study.read_text()))
    settings = study["classifiers"][arguments.name].without("test", "predict")
    folder, seed = Path(study.study.outdir, "cohorts", settings.cohort), study.study.seed

    start = time.monotonic()
    print(mean_figures(Store(folder), settings, seed, arguments.cores).round(3).to_string())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in kB
    print(f"{time.monotonic() - start:.0f} s, {time.process_time():.0f} CPU s, {peak:.0f} MB")
    if arguments.shuffles:
        rng = np.random.default_rng(seed)
        stores = (permuted(folder, settings, rng) for _ in range(arguments.shuffles))
        runs = pd.DataFrame(mean_figures(s, settings, seed, arguments.cores) for s in stores)
        print(f"Under {arguments.shuffles} permutations:\n{runs.agg(['mean', 'std']).T.round(3)}")


if __name__ == "__main__":
    main()
