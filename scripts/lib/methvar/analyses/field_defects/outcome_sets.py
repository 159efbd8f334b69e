"""The sets of scored samples that are tested against clinical columns and survival."""

from collections import Counter
from dataclasses import dataclass, replace

import pandas as pd

from methvar.analyses.field_defects.signature import HYPERVARIABLE, SIGNS
from methvar.engine.from_sheet import sheet_patients
from methvar.io.sheet import Level, Sheet

_BURDENS = ("burden", "burden_adjusted")
_SIGNS = dict.fromkeys(_BURDENS, 1) | {
    f"{kind}_{name}": sign for kind in ("z", "deviation") for name, sign in SIGNS.items()
}


@dataclass(frozen=True)
class SampleSet:
    """`scores` has a row per sample, sorted by id; higher is further from normal.

    In the role `matched`, rows are tumours, and scores are those of their earlier `partners`.
    In the role `outcome`, `seen` lists the samples whose patients another cohort has too.
    """

    label: str
    role: str
    cohort: str
    sheet: Sheet
    scores: pd.DataFrame
    patients: pd.Series
    partners: pd.Series | None = None
    seen: tuple[str, ...] = ()

    @property
    def about(self) -> dict[str, str]:
        """The columns that name it in a table."""
        return {"set": self.label, "role": self.role, "cohort": self.cohort}

    def recorded(self, values: pd.Series) -> pd.Series:
        """The samples' cells of a column; in a pair, the partner's cell fills a gap."""
        own = values[self.scores.index]
        if self.partners is None:
            return own
        return own.fillna(values[self.partners].set_axis(own.index))

    def usable(self, table: pd.DataFrame) -> tuple[pd.DataFrame, Counter[str]]:
        """Each patient's first complete row, and how many others are left out for each reason."""
        why = ("no " + table.isna().idxmax(axis=1)).where(table.isna().any(axis=1))
        why[why.index.isin(self.seen)] = "an id that another cohort has, going by shared_ids"
        repeats = self.patients[why.index[why.isna()]].duplicated()
        why[repeats.index[repeats]] = "a patient already counted"
        return table[why.isna()], Counter(why.dropna())


def losses(reasons: Counter[str]) -> dict[str, object]:
    """The tables' columns on the samples left out."""
    why = ", ".join(f"{n} with {reason}" for reason, n in reasons.most_common() if n)
    return {"left_out": reasons.total(), "left_out_why": why or None}


def headline_score(classes: dict[str, int]) -> str | None:
    """The z-score of the larger hypervariable class, chosen without looking at any outcome."""
    largest = max(HYPERVARIABLE, key=classes.__getitem__)
    return f"z_{largest}" if classes[largest] else None


def _oriented(rows: pd.DataFrame) -> pd.DataFrame:
    scores = rows.set_index("sample").sort_index().reindex(columns=list(_SIGNS)).astype(float)
    return (scores * pd.Series(_SIGNS)).dropna(axis=1, how="all")


def sample_sets(
    scores: pd.DataFrame,
    sheets: dict[str, Sheet],
    patient_columns: dict[str, Level | None],
    shared_ids: bool,
) -> list[SampleSet]:
    patients = {x: sheet_patients(sheets[x], patient_columns[x]) for x in sheets}

    def as_set(
        label: str, role: str, rows: pd.DataFrame, partners: pd.Series | None = None
    ) -> SampleSet:
        cohort = rows["cohort"].iloc[0]
        own = _oriented(rows)
        return SampleSet(label, role, cohort, sheets[cohort], own, patients[cohort], partners)

    def seen(samples: SampleSet) -> tuple[str, ...]:
        """An outcome cohort is evidence only as far as its patients are new."""
        others = scores[(scores["role"] != "outcome") & (scores["cohort"] != samples.cohort)]
        people = {patients[x][y].casefold() for x, y in others[["cohort", "sample"]].to_numpy()}
        own = samples.patients
        return tuple(own.index[own.index.isin(others["sample"]) | own.str.casefold().isin(people)])

    sets = []
    cases = scores[scores["role"] != "control"].fillna({"comparison": ""})
    for _, rows in cases.groupby(["role", "cohort", "comparison"], sort=False):
        role, group, comparison = rows.iloc[0][["role", "group", "comparison"]]
        label = f"cohort {group}" if role == "outcome" else f"{group} in {comparison}"
        found = as_set(label, role, rows)
        sets.append(replace(found, seen=seen(found)) if role == "outcome" and shared_ids else found)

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
