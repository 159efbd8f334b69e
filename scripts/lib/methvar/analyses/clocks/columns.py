"""The feature's tables and their columns."""

import pandas as pd

from methvar.io.results import Results, Tables

TABLES = Tables(
    {
        "scores.tsv": "sample ...",
        "tests.tsv": (
            "clock against analysis groups adjusted_for samples effect correlation p q significant "
            "reason"
        ),
        "points.tsv": "against panel sample group value",
    },
    text="analysis groups adjusted_for group reason",
    never_missing="sample clock panel",
)


def read_scores(results: Results) -> pd.DataFrame:
    """By sample. A clock may have the name of a column of text, such as `group`."""
    return results.table("scores.tsv").set_index("sample").apply(pd.to_numeric, errors="coerce")
