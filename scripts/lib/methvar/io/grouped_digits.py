"""Columns of numbers that a spreadsheet saved with thousands marks."""

import re

import pandas as pd

from methvar.io.numbers import as_number

_STYLES = ((",", r"\."), (r"\.", ","), ("[ '’]", "[.,]"))  # thousands mark, decimal mark
_EITHER = r"-?[1-9]\d{0,2}[.,]\d{3}"  # 1,234 and 1.234 may be about one or about a thousand
_GROUP = re.compile(r"\d[., '’]\d{3}(?!\d)")


def _shows_decimals(table: pd.DataFrame, mark: str) -> bool:
    return any(
        (cells.str.fullmatch(rf"-?\d+{mark}\d+") & ~cells.str.fullmatch(_EITHER)).any()
        for _, cells in table.items()
    )


def without_thousands_marks(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Only where the file shows which mark is which. Other columns stay as they were typed."""
    table = table.copy()
    marked = [name for name in columns if any(map(_GROUP.search, table[name].tolist()))]
    commas = bool(marked) and _shows_decimals(table, ",") and not _shows_decimals(table, r"\.")
    for name in marked:
        cells = table[name]
        numbers = cells[cells.str.contains(r"\d")]
        for thousands, decimal in _STYLES:
            end = rf"({decimal}\d+)?"
            grouped = numbers.str.fullmatch(rf"-?[1-9]\d{{0,2}}({thousands}\d{{3}})+{end}")
            if not (grouped | numbers.str.fullmatch(rf"-?\d{{1,3}}{end}")).all():
                continue
            is_clear = any(as_number(cell) is None for cell in numbers[grouped])
            if is_clear or (commas and decimal == ","):
                table.loc[numbers.index, name] = numbers.str.replace(thousands, "", regex=True)
                break
    return table
