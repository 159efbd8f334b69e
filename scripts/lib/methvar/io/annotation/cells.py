"""Columns of text cells, indexed by line number, as typed values."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.annotation import spellings

_GROUPED = "-?[0-9]{1,3}([,. '’\xa0\u202f][0-9]{3}){1,3}"
_WHOLE = r"-?[0-9]{1,12}(\.0+)?"
_SCIENTIFIC = r"-?[1-9]([.,][0-9]{1,20})?[eE]\+?0{0,2}(1[01]|[0-9])"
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


def _has_all_digits(cells: pd.Series) -> pd.Series:
    """Of numbers with an exponent: 5.3468112E+07 has, and a spreadsheet's 5.35E+07 has not."""
    given = cells.str.replace(r"[eE].*|\D", "", regex=True).str.len()
    digits = cells.str.replace(r".*[eE]\+?", "", regex=True).astype("int64") + 1
    # Where others show that nothing was rounded, a few numbers lack only their last zeros.
    lacks_zeros = (digits <= given.max()) & (digits - given <= 2 + np.log10(len(cells)))
    # R writes 1e+05 and 1.2e+07, which are exact, because they are shorter.
    is_from_r = cells.str.contains("e") & ((cells.str.len() < digits) | (given == 1))
    return lacks_zeros | is_from_r


def whole_numbers(cells: pd.Series, path: Path, what: str, signed: bool = False) -> pd.Series:
    cells = plain = present(cells)
    complaint = f"is not {what}. Write a whole number with all its digits, or NA."
    if not cells.dropna().str.fullmatch("-?[0-9]{1,12}").all():
        ungrouped = cells.str.replace(r"[^\d-]", "", regex=True)
        plain = cells.mask(cells.str.fullmatch(_GROUPED), ungrouped).str.replace(",", ".")
        fits = np.array(cells.isna() | plain.str.fullmatch(_WHOLE))
        if (has_exponent := cells.str.fullmatch(_SCIENTIFIC).to_numpy(dtype=bool)).any():
            fits[has_exponent] = _has_all_digits(cells[has_exponent])
        refuse(cells, pd.Series(~fits), path, complaint)
    numbers = pd.Series(pa.array(plain).cast(pa.float64()).to_pandas().to_numpy(), cells.index)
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
    name = re.sub(r"(?i)^chr|[.,]0+$", "", cell)
    if name.upper() in _UNPLACED or text.is_missing(name):
        return None
    return f"chr{_CHROMOSOME_NAMES.get(name.upper(), name.lstrip('0'))}"


def chromosomes(cells: pd.Series) -> pd.Series:
    return _by_distinct(cells, _chromosome, "str")


def strands(cells: pd.Series, path: Path) -> pd.Series:
    values = _by_distinct(cells, lambda cell: _STRANDS.get(re.sub(r"^'|[.,]0+$", "", cell)), "str")
    refuse(cells, values.isna(), path, "is not a strand. Write + or -.")
    return values
