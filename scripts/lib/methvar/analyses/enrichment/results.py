"""An enrichment's tables, as its figures and the report read them."""

import pandas as pd

from methvar.io.results import Results

_NAMES = ("collection", "set", "resource", "column")


def enrichment_table(results: Results, file: str) -> pd.DataFrame:
    """A user's name stays text, be it NA. `label` tells a set from those of other collections."""
    table = results.table(file)
    table = table.fillna({name: "NA" for name in _NAMES if name in table})
    if "set" not in table:
        return table
    shared = table.groupby("set")["collection"].transform("nunique") > 1
    unclear = shared | ~table["set"].str.contains(r"[^\W\d]")
    return table.assign(label=table["set"].mask(unclear, table["collection"] + ": " + table["set"]))


def of_lead(results: Results, file: str) -> pd.DataFrame:
    table = enrichment_table(results, file)
    return table[table["method"] == results.facts["lead"]]
