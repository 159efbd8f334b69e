"""Standard curves: Ct = intercept + slope × log10(quantity)."""

import numpy as np
import pandas as pd

from methvar.analyses.methylight.columns import TABLES
from methvar.analyses.methylight.settings import Wells
from methvar.errors import InputError
from methvar.io.cells import find

_USUAL_EFFICIENCY = (0.8, 1.2)
_USUAL_R_SQUARED = 0.98


def _fitted(standards: pd.DataFrame, place: str) -> dict[str, float]:
    x, ct = np.log10(standards["known"]), standards["ct"]
    slope, intercept = np.polyfit(x, ct, 1)
    if slope > -1:
        raise InputError(
            f"{place} give a slope of {slope:.2f}, but Ct should fall by about 3.3 for each "
            "tenfold amount. `standard_quantity` must hold amounts, not dilution factors."
        )
    r_squared = x.corr(ct) ** 2
    return {"slope": slope, "intercept": intercept, "r_squared": r_squared, "standards": len(x)}


def standard_curves(wells: pd.DataFrame, targets: list[str], own: Wells, path: str) -> pd.DataFrame:
    """A curve for each plate of each target.

    The first that exists of: its entry in `curves`, the plate's standards, the target's standards
    on all plates, and `slope`. A curve that was given with no intercept has NaN.
    """
    given = {
        find(name, wells["marker"].unique(), f"wells.curves: {path} has no target"): curve.dump()
        for name, curve in own.curves.items()
    }
    standards = wells[(wells["known"] > 0) & np.isfinite(wells["ct"])]
    curves = []
    needed = wells.loc[wells["marker"].isin(targets), ["plate", "marker"]].drop_duplicates()
    for plate, marker in sorted(needed.itertuples(index=False)):
        everywhere = standards[standards["marker"] == marker]
        series = [everywhere[everywhere["plate"] == plate], everywhere]
        series = [part for part in series if part["known"].nunique() > 1]
        if marker in given:
            curve = given[marker]
        elif series:
            curve = _fitted(series[0], f"{path}: the standards of '{marker}'")
        elif own.slope:
            curve = {"slope": own.slope}
        else:
            raise InputError(
                f"{path} has no standards at two amounts for '{marker}'. Under `wells`, name "
                "their column as `standard_quantity`, or give `curves` or a `slope` (-3.32 if "
                "each cycle doubles the product)."
            )
        efficiency = 10 ** (-1 / curve["slope"]) - 1
        curves.append({"plate": plate, "marker": marker, "efficiency": efficiency, **curve})
    return TABLES.frame("curves.tsv", curves)


def quantities(wells: pd.DataFrame, curves: pd.DataFrame) -> pd.Series:
    """With no intercept the unit is arbitrary, and cancels against the reference's."""
    curve = wells.join(curves.set_index(["plate", "marker"]), on=["plate", "marker"])
    return 10 ** ((wells["ct"] - curve["intercept"].fillna(0)) / curve["slope"])


def doubtful(curves: pd.DataFrame) -> list[str]:
    is_usual = curves["efficiency"].between(*_USUAL_EFFICIENCY)
    return list(curves.loc[~is_usual | (curves["r_squared"] < _USUAL_R_SQUARED), "marker"].unique())
