"""The models' CpGs, and how steadily the panel's were selected."""

import numpy as np
import pandas as pd

from methvar.analyses.classifiers.calls import support
from methvar.analyses.classifiers.columns import TABLES
from methvar.analyses.classifiers.model import Model
from methvar.analyses.classifiers.nested import Nested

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


def _with_medians(table: pd.DataFrame, model: Model) -> pd.DataFrame:
    medians = pd.DataFrame(model.scorer.medians.T, model.cpgs, model.levels)
    return table.join(medians.astype(float).round(6).add_prefix("median_"), on="probe")


def panel_table(nested: Nested) -> pd.DataFrame:
    probes, selection = nested.search.store.probes, nested.final.selection
    rows = [
        (label, candidate.name, candidate.kind, probes[row])
        for label, chosen in zip(nested.design.labels, selection.chosen, strict=True)
        for candidate in chosen
        for row in candidate.rows
    ]
    return _with_medians(TABLES.frame("cpgs.tsv", rows), nested.final.models["panel"].model)


def wide_table(nested: Nested) -> pd.DataFrame:
    """Each CpG under the level for which it does most: its mean support of that level's samples."""
    store, design = nested.search.store, nested.design
    model, rows = nested.final.models["wide"]
    rows = rows[: len(model.cpgs)]
    added = support(model, store.values_at(rows, design.columns).T, design.codes)
    weights = pd.DataFrame(np.array(list(added))).groupby(design.codes).mean().to_numpy()
    codes = weights.argmax(axis=0)
    genes = store.annotation["gene"].iloc[rows].to_numpy() if "gene" in store.annotation else None
    levels, weight = np.array(design.labels)[codes], weights.max(axis=0)
    table = pd.DataFrame({"level": levels, "probe": model.cpgs, "gene": genes, "weight": weight})
    return _with_medians(table.iloc[np.lexsort((-weight, codes))], model)
