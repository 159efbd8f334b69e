"""Rank tests of each score against each clinical column."""

from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy import special, stats

from methvar.analyses.field_defects.columns import OUTCOME_TABLES
from methvar.analyses.field_defects.outcome_sets import SampleSet, losses
from methvar.io.settings import Cells
from methvar.stats.multiple import benjamini_hochberg

FEWEST_PATIENTS, FEWEST_IN_LEVEL = 6, 3


def _usable(
    samples: SampleSet, score: str, values: pd.Series
) -> tuple[pd.DataFrame, dict[str, object]]:
    points, lost = samples.usable(pd.DataFrame({"score": samples.scores[score], "value": values}))
    points = points.set_axis(["y", "x"], axis=1)
    if not is_numeric_dtype(values):
        rare = points.groupby("x")["y"].transform("size") < FEWEST_IN_LEVEL
        points, lost[f"a level of under {FEWEST_IN_LEVEL} patients"] = points[~rare], rare.sum()
    return points, {"patients": len(points)} | losses(lost)


def _rank_test(x: pd.Series, y: pd.Series) -> dict[str, Any]:
    if len(x) < FEWEST_PATIENTS:
        where = "" if is_numeric_dtype(x) else f" shared by {FEWEST_IN_LEVEL} or more"
        return {"reason": f"fewer than {FEWEST_PATIENTS} patients have a value{where}"}
    if x.nunique() < 2:
        return {"reason": f"it has one value, or the others have under {FEWEST_IN_LEVEL} patients"}
    if y.nunique() < 2:
        return {"reason": "the score is the same in all"}
    if is_numeric_dtype(x):
        rho, p = stats.spearmanr(x, y)
        # The t approximation gives 0 for a perfect order, which chance gives 2 times in n!.
        return {"test": "Spearman", "statistic": rho, "p": max(p, 2 / special.factorial(len(x)))}
    groups = [group for _, group in y.groupby(x)]
    if len(groups) == 2:
        u, p = stats.mannwhitneyu(groups[1], groups[0])
        return {"test": "Wilcoxon", "statistic": u / len(groups[0]) / len(groups[1]), "p": p}
    h, p = stats.kruskal(*groups)
    return {"test": "Kruskal-Wallis", "statistic": h, "p": p}


def clinical_tables(
    sets: list[SampleSet], columns: Cells, headline: str | None
) -> dict[str, pd.DataFrame]:
    """The tests, and the points behind those of the headline score and behind any at q < 0.05."""
    rows, points = [], []
    for samples in sets:
        main = "burden" if samples.role == "matched" else headline
        for column in (name for name in columns if samples.sheet.has_column(name)):
            values = samples.recorded(samples.sheet.values(column))
            about = samples.about | {"column": str(values.name)}
            if samples.scores.columns.empty:
                rows.append(about | {"headline": True, "reason": "no sample has a score"})
                points.append(pd.DataFrame())
            for score in samples.scores:
                used, sizes = _usable(samples, score, values)
                found = _rank_test(used["x"], used["y"])
                rows.append(about | {"score": score, "headline": score == main} | sizes | found)
                names = {"y": "score_value", "x": "value" if is_numeric_dtype(values) else "level"}
                used = used.rename(columns=names).rename_axis("sample").reset_index()
                points.append(used.assign(**about, score=score))
    tests = OUTCOME_TABLES.frame("clinical.tsv", rows)
    tests["q"] = benjamini_hochberg(tests["p"])
    shown = tests.index[tests["p"].notna() & (tests["headline"] | (tests["q"] < 0.05))]
    drawn = OUTCOME_TABLES.stacked("clinical_points.tsv", [points[at] for at in shown])
    return {"clinical": tests, "clinical_points": drawn}
