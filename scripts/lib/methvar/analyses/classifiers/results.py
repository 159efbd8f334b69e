"""A classifier's tables, as its figures and report read them."""

import pandas as pd

from methvar.io.results import Results
from methvar.io.tables import read_table

# Levels, cohorts and genes may have names that look like numbers.
_TEXT = ("evaluation", "level", "cohort", "sample", "truth", "best", "call", "candidate", "fold")
MODEL_TITLES = {
    "xgboost": "XGBoost",
    "elastic_net": "Elastic net",
    "one_against_rest": "One against the rest",
}


def classifier_table(results: Results, name: str) -> pd.DataFrame:
    return read_table(results.folder / f"{name}.tsv", (*_TEXT, "probe", "withheld"))


def evaluation_title(evaluation: str) -> str:
    titles = {"nested_cv": "Nested cross-validation", "cv_published": "As published (optimistic)"}
    return titles.get(evaluation, f"Test cohort {evaluation}")
