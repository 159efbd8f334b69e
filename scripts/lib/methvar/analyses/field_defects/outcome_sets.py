"""The sets of scored samples that are tested against clinical columns and survival."""

from dataclasses import dataclass

import pandas as pd

from methvar.analyses.comparison.design import sheet_patients
from methvar.analyses.field_defects.signature import HYPERVARIABLE, SIGNS
from methvar.io.sheet import Level, Sheet

_BURDENS = ("burden", "burden_adjusted")
_SIGNS = dict.fromkeys(_BURDENS, 1) | {
    f"{kind}_{name}": sign for kind in ("z", "deviation") for name, sign in SIGNS.items()
}


@dataclass(frozen=True)
class SampleSet:
    """`scores` has a row per sample, sorted by id; higher is further from normal.

    In the role `matched`, rows are tumours, and scores are those of their earlier `partners`.
    """

    label: str
    role: str
    cohort: str
    sheet: Sheet
    scores: pd.DataFrame
    patients: pd.Series
    partners: pd.Series | None = None

    def recorded(self, values: pd.Series) -> pd.Series:
        """The samples' cells of a column; in a pair, the partner's cell fills a gap."""
        own = values[self.scores.index]
        if self.partners is None:
            return own
        return own.fillna(values[self.partners].set_axis(own.index))

    def one_per_patient(self, table: pd.DataFrame) -> pd.DataFrame:
        """Each patient's first complete row."""
        table = table.dropna()
        return table[~self.patients[table.index].duplicated()]


def headline_score(classes: dict[str, int]) -> str | None:
    """Depends on the discovery alone, so no outcome has a say in it."""
    largest = max(HYPERVARIABLE, key=classes.__getitem__)
    return f"z_{largest}" if classes[largest] else None


def _oriented(rows: pd.DataFrame) -> pd.DataFrame:
    scores = rows.set_index("sample").sort_index().reindex(columns=list(_SIGNS)).astype(float)
    return (scores * pd.Series(_SIGNS)).dropna(axis=1, how="all")


def sample_sets(
    scores: pd.DataFrame, sheets: dict[str, Sheet], patient_columns: dict[str, Level | None]
) -> list[SampleSet]:
    def as_set(
        label: str, role: str, rows: pd.DataFrame, partners: pd.Series | None = None
    ) -> SampleSet:
        cohort = rows["cohort"].iloc[0]
        patients = sheet_patients(sheets[cohort], patient_columns[cohort])
        return SampleSet(label, role, cohort, sheets[cohort], _oriented(rows), patients, partners)

    sets = []
    cases = scores[scores["role"] != "control"].fillna({"comparison": ""})
    for _, rows in cases.groupby(["role", "cohort", "comparison"], sort=False):
        role, group, comparison = rows.iloc[0][["role", "group", "comparison"]]
        label = f"cohort {group}" if role == "outcome" else f"{group} in {comparison}"
        sets.append(as_set(label, role, rows))

    earlier = scores[scores["role"].isin(["control", "at_risk"])]
    earlier = earlier[["cohort", "sample", "group", *_BURDENS]].rename(
        columns={"sample": "matched"}
    )
    tumours = scores.dropna(subset="matched").drop_duplicates(["cohort", "sample"])
    pairs = tumours[["cohort", "sample", "matched", "group"]].merge(
        earlier, on=["cohort", "matched"], suffixes=("_later", "")
    )
    if len(pairs):
        label = f"{pairs['group'].iloc[0]} matched to {pairs['group_later'].iloc[0]}"
        partners = pairs.set_index("sample")["matched"].sort_index()
        sets.append(as_set(label, "matched", pairs, partners))
    return sets
