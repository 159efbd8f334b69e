"""Reads the run's counterpart of each published figure from the result tables."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from methvar.analyses.published.columns import TABLES
from methvar.analyses.published.settings import CheckedFigure, Figure
from methvar.errors import InputError, listing, placed
from methvar.io.labels import spellings
from methvar.io.settings import Where
from methvar.io.tables import read_table

_NO_ROW = "The run gave no such result."


def _meets(table: pd.DataFrame, conditions: Where) -> pd.Series:
    kept = pd.Series(True, table.index)
    for column, levels in conditions.items():
        present = list(table[column].dropna().unique())
        kept &= table[column].isin([cell for level in levels for cell in spellings(level, present)])
    return kept


def _measures(figure: Figure, outdir: Path) -> dict[str, float]:
    """The counterpart first, then the columns that stand beside it. Empty if there is no row."""
    path, columns = outdir / figure.table, figure.columns
    try:
        table = read_table(path, None, columns or None)
    except ValueError:
        raise InputError(f"{path} lacks one of {listing(columns)}. Quote another.") from None
    rows = table[_meets(table, figure.rows)]
    if figure.share is not None:
        return {"share": _meets(rows, figure.share).mean()} if len(rows) else {}
    if not figure.value:
        return {"count": len(rows)}
    if len(rows) > 1:
        raise InputError(f"{len(rows):,} rows of {path} match. Add to `rows` until one does.")
    if rows.empty:
        return {}
    row = pd.to_numeric(rows.iloc[0], errors="coerce")
    beside = {column: row[column] for column in figure.beside}
    if figure.per:
        return {"share": row[figure.value] / (row[figure.per] or np.nan)} | beside
    return {figure.value: row[figure.value]} | beside


def figures_table(figures: Iterable[CheckedFigure], outdir: Path) -> pd.DataFrame:
    """A row for each figure and measure, with the `reason` where the run has no value."""
    rows = []
    for number, figure in enumerate(figures, 1):
        with placed(f"published figure '{figure.what}'"):
            measures = {} if figure.lacking else _measures(figure, outdir)
        about = {"figure": number, **figure.dump()}
        if pd.isna(next(iter(measures.values()), np.nan)):
            rows.append(about | {"value": np.nan, "reason": figure.lacking or _NO_ROW})
        else:
            rows += [about | {"measure": name, "value": value} for name, value in measures.items()]
    return TABLES.frame("figures.tsv", rows).astype({"value": float})
