"""The feature's tables and their columns."""

from methvar.io.results import Tables

TABLES = Tables(
    {
        "metrics.tsv": "evaluation model level metric value low high",
        "predictions.tsv": (
            "cohort sample truth best probability call role withheld coverage ... fold"
        ),
        "curves.tsv": "evaluation model level sensitivity false_positive_rate precision",
        "calibration.tsv": "evaluation model samples probability accuracy low high",
        "selection.tsv": "fold level candidate kind n_probes step f1 pr_auc chosen",
        "stability.tsv": "level candidate kind folds in_model",
        "cpgs.tsv": "level candidate kind probe ...",
    },
    text="level truth best call withheld fold",
    never_missing="evaluation cohort sample candidate probe",
    others=("facts.json", "model/model.json", "model/trees.json"),
)
