"""Columns of text cells, indexed by line number, as typed values."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pyarrow as pa

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.annotation import spellings

_GROUPED = "-?[0-9]{1,3}([,. '’\xa0\u202f][0-9]{3}){1,3}"
# R writes 100000 as 1e+05. A spreadsheet's 5.35E+07 has lost digits, and is refused.
_WHOLE = r"-?[0-9]{1,12}(\.0+)?|[0-9](\.[0-9]+)?e\+0[0-9]"
_MISSING = (*text.MISSING_CELLS, "nan", "na", "n/a", "NULL")
_UNPLACED = ("0", "*", "MULTI")
_CHROMOSOME_NAMES = {"23": "X", "24": "Y", "MT": "M", "X": "X", "Y": "Y", "M": "M"}
_STRANDS = {"+": "+", "1": "+", "+1": "+", "-": "-", "−": "-", "-1": "-"}


def present(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.isin(_MISSING))


def refuse(cells: pd.Series, wrong: pd.Series, path: Path, complaint: str) -> None:
    """Names the first wrong cell, if there is one."""
    if wrong.any():
        line, cell = next(iter(cells[wrong.to_numpy(dtype=bool)].items()))
        raise InputError(f"{path}, line {line}: {listing([cell])} {complaint}")


def whole_numbers(cells: pd.Series, path: Path, what: str, signed: bool = False) -> pd.Series:
    cells = present(cells)
    complaint = f"is not {what}. Write a whole number with all its digits, or NA."
    if not cells.dropna().str.fullmatch("-?[0-9]{1,12}").all():
        cells = cells.mask(
            cells.str.fullmatch(_GROUPED), cells.str.replace(r"[^\d-]", "", regex=True)
        )
        refuse(cells, cells.notna() & ~cells.str.fullmatch(_WHOLE), path, complaint)
    numbers = pd.Series(pa.array(cells).cast(pa.float64()).to_pandas().to_numpy(), cells.index)
    refuse(cells, (numbers % 1 > 0) | ((numbers < 0) & (not signed)), path, complaint)
    return numbers.astype("Int64")


def _by_distinct(cells: pd.Series, value_of: Callable[[str], object], dtype: str) -> pd.Series:
    codes, distinct = cells.factorize()
    values = pd.array([value_of(cell) for cell in distinct], dtype=dtype)
    return pd.Series(values.take(codes, allow_fill=True), cells.index)


def coded(cells: pd.Series, field: str, path: Path) -> pd.Series:
    """Design, channel or island relation, in the model's words."""
    cells, values = present(cells), spellings.VALUES[field]
    unknown = [cell for cell in cells.dropna().unique() if spellings.key(cell) not in values]
    usual = listing(dict.fromkeys(filter(None, values.values())))
    refuse(cells, cells.isin(unknown), path, f"is no value of `{field}`. Write one of {usual}.")
    dtype = "Int8" if field == "design" else "str"
    return _by_distinct(cells, lambda cell: values[spellings.key(cell)], dtype)


def flags(cells: pd.Series) -> pd.Series:
    """True unless the cell is empty or says no: it may name the SNP or the reason."""
    is_set = _by_distinct(
        present(cells), lambda cell: spellings.key(cell) not in spellings.FALSE, "boolean"
    )
    return is_set.fillna(False).astype(bool)


def _chromosome(cell: str) -> str | None:
    name = (cell[3:] if cell.lower().startswith("chr") else cell).removesuffix(".0")
    if name.upper() in _UNPLACED or text.is_missing(name):
        return None
    return f"chr{_CHROMOSOME_NAMES.get(name.upper(), name.lstrip('0'))}"


def chromosomes(cells: pd.Series) -> pd.Series:
    return _by_distinct(cells, _chromosome, "str")


def strands(cells: pd.Series, path: Path) -> pd.Series:
    values = _by_distinct(cells, lambda cell: _STRANDS.get(cell.lstrip("'")), "str")
    refuse(cells, values.isna(), path, "is not a strand. Write + or -.")
    return values
