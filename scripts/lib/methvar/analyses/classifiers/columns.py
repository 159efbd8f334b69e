"""The feature's tables and their columns."""

import pandas as pd

from methvar.io.results import Tables

# The results call the panel by its method.
NAMES = {"wide": "wide", "panel": "xgboost", "elastic_net": "elastic_net"}
NO_MATCH, LOW_COVERAGE = "no match", "low coverage"
DISTANCES = ["distance", "distance_limit", "background_distance", "background_limit"]

_CALLS = (
    "cohort sample truth best probability call role withheld coverage ... fold "
    f"{' '.join(DISTANCES)} top_cpgs"
)

TABLES = Tables(
    {
        "metrics.tsv": "evaluation model level metric value low high",
        "predictions.tsv": _CALLS,
        "all_predictions.tsv": f"model {_CALLS}",
        "left_out.tsv": "level samples nearest no_match called called_without_check",
        "curves.tsv": "evaluation model level sensitivity false_positive_rate precision",
        "calibration.tsv": "evaluation model samples probability accuracy low high",
        "wide_cpgs.tsv": "level probe gene weight ...",
        "selection.tsv": "fold level candidate kind n_probes step f1 pr_auc chosen",
        "stability.tsv": "level candidate kind folds in_model",
        "cpgs.tsv": "level candidate kind probe ...",
    },
    text="level truth best call withheld fold nearest gene",
    never_missing="evaluation cohort sample candidate probe",
    others=("facts.json", "model/model.json", "model/trees.json", "models/"),
)


def excess(calls: pd.DataFrame) -> pd.Series:
    """The larger of a sample's distances, each over its limit. Above 1 there is no match."""
    own, background = (calls[DISTANCES[at]] / calls[DISTANCES[at + 1]] for at in (0, 2))
    return own.where(~(background > own), background)
