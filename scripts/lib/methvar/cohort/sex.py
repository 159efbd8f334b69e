"""Each sample's sex from chromosomes X and Y, and what the sheet's codes for it mean."""

from typing import Any

import numpy as np
import pandas as pd

from methvar.io.sex import as_sex, sex_column
from methvar.io.sheet import Level, Sheet

# What `predict_sex` reads. A store of release 0.1.0 has only the first three.
MEASURES = [
    "x_probes",
    "x_unmethylated",
    "other_unmethylated",
    "x_half",
    "other_half",
    "x_low_end",
    "y_definite",
    "y_ratio",
]
FEWEST_X_PROBES = 100
X_FEMALE_BELOW, X_MALE_ABOVE = 0.45, 0.65
Y_ABSENT_BELOW, Y_PRESENT_ABOVE = 0.25, 0.6
_EXCESS_HALF = 0.1
_FEWEST_DEFINITE = 1 / 3
_FEWEST_UNMETHYLATED, _MOST_HALF = 0.1, 0.5  # beyond these the array has failed
_LEAST_GAP = 0.15
_CLEAR_SHARE, _CLEAR_LEAD = 0.75, 3
_SEXES = ("female", "male")


def _two_clusters(values: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The upper and the lower, if a gap wider than either parts them; else no sample."""
    ordered = np.sort(values.dropna())
    if len(ordered) > 1:
        at = np.diff(ordered).argmax()
        below, above = ordered[at : at + 2]
        if above - below > max(_LEAST_GAP, below - ordered[0], ordered[-1] - above):
            return values >= above, values <= below
    return (pd.Series(False, values.index),) * 2


def predict_sex(measurements: pd.DataFrame) -> pd.DataFrame:
    """Female, male or unclear; missing where the probes are too few or the array has failed.

    An inactive X is half methylated where the active one is not at all. Placentas and tumours
    lose much of that, and tumours can lose Y, so no one sign makes a sample female.
    """
    found = measurements.reindex(columns=MEASURES)
    readable = (
        (found["x_probes"] >= FEWEST_X_PROBES)
        & ~(found["other_unmethylated"] < _FEWEST_UNMETHYLATED)
        & ~(found["other_half"].fillna(found["x_half"]) > _MOST_HALF)
    )
    found = found.where(readable)
    x_ratio, y_ratio = found["x_unmethylated"] / found["other_unmethylated"], found["y_ratio"]
    excess = found["x_half"] - found["other_half"]
    # Without other chromosomes to compare X with, the samples are compared with each other.
    upper, lower = _two_clusters(found["x_low_end"].where(x_ratio.isna()))

    few_unmethylated = (x_ratio < X_FEMALE_BELOW) | upper
    many_half = (excess > _EXCESS_HALF).where(excess.notna(), few_unmethylated)
    inactive_x = few_unmethylated & many_half
    one_x = ((x_ratio > X_MALE_ABOVE) | lower) & ~many_half
    has_y = y_ratio > Y_PRESENT_ABOVE
    # Betas can deny a Y, but not show one: subtracted background looks unmethylated.
    no_y = (y_ratio < Y_ABSENT_BELOW).where(y_ratio.notna(), found["y_definite"] < _FEWEST_DEFINITE)

    female = (inactive_x & ~has_y) | (no_y & (few_unmethylated | many_half))
    male = (has_y & ~inactive_x) | (one_x & ~no_y)
    calls = pd.Series(np.select([female, male], _SEXES, "unclear"), found.index)
    tried = x_ratio.notna() | y_ratio.notna() | upper | lower
    return pd.DataFrame(
        {"x_ratio": x_ratio, "y_ratio": y_ratio, "predicted_sex": calls.where(tried)}
    )


def _read_codes(cells: pd.Series, predicted: pd.Series) -> dict[str, str]:
    """What one or two codes mean, if a clear majority of the called samples agree on it."""
    codes, words = sorted(cells.dropna().unique()), as_sex(cells)
    if len(codes) > 2 or words.count() == cells.count():
        return {}
    called = cells.notna() & predicted.isin(_SEXES)
    for sexes in (_SEXES, _SEXES[::-1]):
        meanings = dict(zip(codes, sexes, strict=False))
        agrees = (cells.map(meanings) == predicted)[called]
        lead = agrees.sum() - (~agrees).sum()
        # Beside F, a U may mean unknown, so there each code needs a majority of its own.
        each = words.isna().all() or (agrees.groupby(cells).mean() > 0.5).sum() == len(codes)
        if agrees.mean() >= _CLEAR_SHARE and lead >= _CLEAR_LEAD and each:
            return meanings
    return {}


def sex_check(
    measurements: pd.DataFrame, sheet: Sheet, column: Level | None
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The kept samples' predicted and stated sex, and how the sheet's column was read."""
    table, name = predict_sex(measurements.loc[sheet.table.index]), sex_column(sheet, column)
    cells = sheet.levels(name) if name else pd.Series(np.nan, table.index, "str")
    codes = _read_codes(cells, table["predicted_sex"])
    stated = cells.map(codes) if codes else as_sex(cells)
    unread = sorted(cells[stated.isna()].dropna().unique())
    return table.assign(stated_sex=stated), {"column": name, "codes": codes, "unread": unread}
