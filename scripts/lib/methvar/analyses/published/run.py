"""Reads the run's counterpart of each published figure from the result tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from methvar.errors import InputError, listing, placed
from methvar.io.cells import Level
from methvar.io.labels import spellings
from methvar.io.tables import read_table

Figure = Any

_NO_ROW = "The run gave no such result."
_COLUMNS = ["figure", "what", "paper", "at", "table", "measure", "value", "reason"]


def quoted_columns(figure: Figure) -> list[str]:
    single = [figure[key] for key in ("value", "per") if key in figure]
    named = [*figure["rows"], *figure.get("share", {}), *single, *figure["beside"]]
    return list(dict.fromkeys(named))


def _meets(table: pd.DataFrame, conditions: Mapping[str, list[Level]]) -> pd.Series:
    kept = pd.Series(True, table.index)
    for column, levels in conditions.items():
        present = list(table[column].dropna().unique())
        kept &= table[column].isin([cell for level in levels for cell in spellings(level, present)])
    return kept


def _measures(figure: Figure, outdir: Path) -> dict[str, float]:
    """The counterpart first, then the columns that stand beside it. Empty if there is no row."""
    path, columns = outdir / figure["table"], quoted_columns(figure)
    try:
        table = read_table(path, None, columns or None)
    except ValueError:
        raise InputError(f"{path} lacks one of {listing(columns)}. Quote another.") from None
    rows = table[_meets(table, figure["rows"])]
    if "share" in figure:
        return {"share": _meets(rows, figure["share"]).mean()} if len(rows) else {}
    if "value" not in figure:
        return {"count": len(rows)}
    if len(rows) > 1:
        raise InputError(f"{len(rows):,} rows of {path} match. Add to `rows` until one does.")
    if rows.empty:
        return {}
    row = pd.to_numeric(rows.iloc[0], errors="coerce")
    beside = {column: row[column] for column in figure["beside"]}
    if "per" in figure:
        return {"share": row[figure["value"]] / (row[figure["per"]] or np.nan)} | beside
    return {figure["value"]: row[figure["value"]]} | beside


def figures_table(figures: Any, outdir: Path) -> pd.DataFrame:
    """A row for each figure and measure, with the `reason` where the run has no value."""
    rows = []
    for number, figure in enumerate(figures, 1):
        with placed(f"published figure '{figure['what']}'"):
            measures = {} if "lacking" in figure else _measures(figure, outdir)
        about = {"figure": number, **figure.dump()}
        if pd.isna(next(iter(measures.values()), np.nan)):
            rows.append(about | {"value": np.nan, "reason": figure.get("lacking", _NO_ROW)})
        else:
            rows += [about | {"measure": name, "value": value} for name, value in measures.items()]
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"value": float})
