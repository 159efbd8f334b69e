"""Sex as a sample sheet states it."""

import pandas as pd

from methvar.io.sheet import Level, Sheet
from methvar.io.text import folded

_WORDS = {
    **dict.fromkeys(("f", "female", "woman", "w", "xx"), "female"),
    **dict.fromkeys(("m", "male", "man", "xy"), "male"),
}


def sex_column(sheet: Sheet, column: Level | None) -> str | None:
    """The one that the cohort names, or else the first that is headed as sex."""
    if column is not None:
        return str(sheet.column(column).name)
    return next((name for name in sheet.table if folded(name) in ("sex", "gender")), None)


def as_sex(cells: pd.Series) -> pd.Series:
    """`female`, `male`, or NaN for any other cell."""
    return cells.map(folded, na_action="ignore").map(_WORDS)
