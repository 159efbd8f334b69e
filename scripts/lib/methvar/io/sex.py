"""Sex as a sample sheet states it."""

import re

import pandas as pd

from methvar.io.sheet import Level, Sheet
from methvar.io.text import folded

_WORDS = {
    **dict.fromkeys(("f", "female", "females", "woman", "women", "w", "girl", "xx"), "female"),
    **dict.fromkeys(("m", "male", "males", "man", "men", "boy", "xy"), "male"),
}
# Not any heading with the word in it: `age at first sex` is none.
_HEADING = re.compile(
    r"((patient|pt|fetal|foetal|infant|child|baby|donor|subject|sample|reported|biological|demographic|characteristics|is)[\W_]*)?"
    r"(sex|gender|female|male|geschlecht|geslacht|sexe|sexo|sesso)"
    r"[\W_]*(ch1|code|factor|at[\W_]*birth|\(.*\)|\[.*\])?"
)


def sex_column(sheet: Sheet, column: Level | None) -> str | None:
    """The one that the cohort names, or else the first that is headed as sex."""
    if column is not None:
        return sheet.heading(column)
    headed = [name for name in sheet.table if _HEADING.fullmatch(folded(name))]
    return min(headed, key=lambda name: folded(name) not in ("sex", "gender"), default=None)


def as_sex(cells: pd.Series) -> pd.Series:
    """`female`, `male`, or NaN for any other cell."""
    return cells.map(folded, na_action="ignore").map(_WORDS)
