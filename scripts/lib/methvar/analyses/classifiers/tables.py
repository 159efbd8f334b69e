"""What was selected, and how steadily."""

import pandas as pd

from methvar.analyses.classifiers.columns import TABLES
from methvar.analyses.classifiers.learning import Nested

_CANDIDATE = ["level", "candidate", "kind"]


def selection_table(nested: Nested) -> pd.DataFrame:
    """The final model's paths, as fold `final`, then each fold's."""
    runs = {"final": nested.final} | {str(n): run for n, run in enumerate(nested.by_fold, 1)}
    rows = [
        (fold, label, added.name, added.kind, len(added.rows), step, f1, pr_auc, step <= size)
        for fold, run in runs.items()
        for label, path, size in zip(nested.design.labels, *run.selection, strict=True)
        for step, (added, f1, pr_auc) in enumerate(path, 1)
    ]
    return TABLES.frame("selection.tsv", rows)


def stability_table(selection: pd.DataFrame) -> pd.DataFrame:
    chosen = selection[selection["chosen"]].drop_duplicates(["fold", *_CANDIDATE])
    table = (
        chosen.assign(in_model=chosen["fold"] == "final", folds=chosen["fold"] != "final")
        .groupby(_CANDIDATE, sort=False, as_index=False)
        .agg(folds=("folds", "sum"), in_model=("in_model", "any"))
        .sort_values(["folds", "in_model"], ascending=False, kind="stable")
    )
    return pd.concat([table[table["level"] == level] for level in selection["level"].unique()])


def cpg_table(nested: Nested) -> pd.DataFrame:
    """The final model's CpGs, with each level's median beta."""
    labels, probes = nested.design.labels, nested.search.store.probes
    predictor = nested.final.predictors["xgboost"]
    medians = pd.DataFrame(predictor.medians.T, probes[predictor.rows], labels)
    rows = [
        (label, candidate.name, candidate.kind, probes[row])
        for label, chosen in zip(labels, nested.final.selection.chosen, strict=True)
        for candidate in chosen
        for row in candidate.rows
    ]
    table = TABLES.frame("cpgs.tsv", rows)
    return table.join(medians.astype(float).round(6).add_prefix("median_"), on="probe")
