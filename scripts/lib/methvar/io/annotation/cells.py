"""Coded values, flags, chromosomes and strands, from text cells indexed by line number."""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from methvar.errors import listing
from methvar.io.annotation import spellings
from methvar.io.numbers import without_point
from methvar.io.text import is_missing, key, present, refuse

_UNPLACED = ("0", "*", "MULTI")
_CHROMOSOME_NAMES = {"23": "X", "24": "Y", "MT": "M", "X": "X", "Y": "Y", "M": "M"}
_STRANDS = {"+": "+", "1": "+", "+1": "+", "-": "-", "−": "-", "-1": "-"}


def _by_distinct(cells: pd.Series, value_of: Callable[[str], object], dtype: str) -> pd.Series:
    codes, distinct = cells.factorize()
    values = pd.array([value_of(cell) for cell in distinct], dtype=dtype)
    return pd.Series(values.take(codes, allow_fill=True), cells.index)


def coded(cells: pd.Series, field: str, path: Path) -> pd.Series:
    """Design, channel or island relation, in the model's words."""
    cells, values = present(cells), spellings.VALUES[field]
    unknown = [cell for cell in cells.dropna().unique() if key(cell) not in values]
    usual = listing(dict.fromkeys(filter(None, values.values())))
    refuse(cells, cells.isin(unknown), path, f"is no value of `{field}`. Write one of {usual}.")
    dtype = "Int8" if field == "design" else "str"
    return _by_distinct(cells, lambda cell: values[key(cell)], dtype)


def flags(cells: pd.Series) -> pd.Series:
    """True unless the cell is empty or says no: it may name the SNP or the reason."""
    is_set = _by_distinct(present(cells), lambda cell: key(cell) not in spellings.FALSE, "boolean")
    return is_set.fillna(False).astype(bool)


def _chromosome(cell: str) -> str | None:
    name = without_point(re.sub("(?i)^chr", "", cell))
    if name.upper() in _UNPLACED or is_missing(name):
        return None
    return f"chr{_CHROMOSOME_NAMES.get(name.upper(), name.lstrip('0'))}"


def chromosomes(cells: pd.Series) -> pd.Series:
    return _by_distinct(cells, _chromosome, "str")


def strands(cells: pd.Series, path: Path) -> pd.Series:
    values = _by_distinct(
        cells, lambda cell: _STRANDS.get(without_point(cell.removeprefix("'"))), "str"
    )
    refuse(cells, values.isna(), path, "is not a strand. Write + or -.")
    return values
