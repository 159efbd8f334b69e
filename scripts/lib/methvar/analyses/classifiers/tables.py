"""What was selected, and how steadily."""

import pandas as pd

from methvar.analyses.classifiers.learning import Learned, Nested

_CANDIDATE = ["level", "candidate", "kind"]


def _path(learned: Learned, labels: list[str]) -> pd.DataFrame:
    paths, sizes = learned.selection
    rows = [
        (label, added.name, added.kind, len(added.rows), step, f1, pr_auc, step <= size)
        for label, path, size in zip(labels, paths, sizes, strict=True)
        for step, (added, f1, pr_auc) in enumerate(path, 1)
    ]
    return pd.DataFrame(rows, columns=[*_CANDIDATE, "n_probes", "step", "f1", "pr_auc", "chosen"])


def selection_table(nested: Nested) -> pd.DataFrame:
    """The final model's paths, as fold `final`, then each fold's."""
    runs = {"final": nested.final} | {str(n): run for n, run in enumerate(nested.by_fold, 1)}
    paths = {fold: _path(learned, nested.design.labels) for fold, learned in runs.items()}
    return pd.concat(paths, names=["fold"]).reset_index("fold").reset_index(drop=True)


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
    table = pd.DataFrame(rows, columns=[*_CANDIDATE, "probe"])
    return table.join(medians.astype(float).round(6).add_prefix("median_"), on="probe")
