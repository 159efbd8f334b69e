"""The number parser: decimal points and commas, thousands marks, exponents and bounds."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from methvar.errors import InputError, listing
from methvar.io.text import MISSING, is_missing, present, refuse, tidy
from methvar.stats.arrays import Array

AMBIGUOUS = r"-?[1-9]\d{0,2}[.,]\d{3}"  # 1,234 and 1.234 may be about one or about a thousand
POINT_ZERO = r"^([+-]?\d+)[.,]0+$"
BELOW = "<≤= "  # what an upper bound starts with
_GROUPED = "-?[0-9]{1,3}([,. '’\xa0\u202f][0-9]{3}){1,3}"
_WHOLE = r"-?[0-9]{1,12}(\.0+)?"
_SCIENTIFIC = r"-?[1-9]([.,][0-9]{1,20})?[eE]\+?0{0,2}(1[01]|[0-9])"
_AS_FRACTIONS = "Write beta values as fractions from 0 to 1."
_STYLES = ((",", r"\."), (r"\.", ","), ("[ '’]", "[.,]"))  # thousands mark, decimal mark
_GROUP = re.compile(r"\d[., '’]\d{3}(?!\d)")


def _with_point(cell: str) -> str:
    return cell.replace("−", "-").replace(",", ".")


def as_number(cell: str) -> float | None:
    """A finite number, or None."""
    text = _with_point(cell)
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?", text) else None


def without_point(name: str) -> str:
    """pandas and SPSS save the id 7 as 7.0. Nothing else is dropped: 1.10 is not 1.1, nor 007 7."""
    return re.sub(POINT_ZERO, r"\1", name)


def without_bounds(cells: pa.Array) -> pa.Array:
    """A p-value written as a bound, such as `<1E-16`, is the largest that the bound allows."""
    cells = pc.utf8_ltrim_whitespace(cells)
    upper = pc.replace_substring_regex(cells, f"^[{BELOW}]+([^A-Za-z{BELOW}])", r"\1")
    return pc.if_else(pc.starts_with(cells, ">"), "1", upper)


def decimals(
    cells: pa.Array, place: Callable[[int], str], dtype: str = "float32", percents: bool = False
) -> Array:
    """NaN where missing. `place` names a cell by its position. With `percents`, `5%` is 0.05."""
    given = pc.if_else(pc.is_in(cells, pa.array(MISSING)), None, cells)
    try:
        return np.asarray(pc.replace_substring(given, ",", ".").cast(dtype))
    except pa.ArrowInvalid:
        values = np.full(len(cells), np.nan)
    for at, cell in enumerate(map(tidy, cells.to_pylist())):
        is_percent = re.fullmatch(r"[\d.,]+ ?%", cell) is not None
        digits, scale = (cell[:-1], 100) if is_percent and percents else (cell, 1)
        try:
            values[at] = float(_with_point(digits).replace("_", "?")) / scale  # as Python reads 1_0
        except ValueError:
            if not is_missing(cell):
                remedy = _AS_FRACTIONS if is_percent else "Write NA for a missing value."
                raise InputError(
                    f"{place(at)}: {listing([cell])} is not a number. {remedy}"
                ) from None
    with np.errstate(over="ignore"):
        return values.astype(dtype)


def _has_all_digits(cells: pd.Series) -> pd.Series:
    """Which numbers with an exponent are exact: 5.3468112E+07 is, but 5.35E+07 was rounded."""
    given = cells.str.replace(r"[eE].*|\D", "", regex=True).str.len()
    digits = cells.str.replace(r".*[eE]\+?", "", regex=True).astype("int64") + 1
    # Where others show that nothing was rounded, a few numbers lack only their last zeros.
    lacks_zeros = (digits <= given.max()) & (digits - given <= 2 + np.log10(len(cells)))
    # R writes 1e+05 and 1.2e+07, which are exact, because they are shorter.
    is_from_r = cells.str.contains("e") & ((cells.str.len() < digits) | (given == 1))
    return lacks_zeros | is_from_r


def whole_numbers(cells: pd.Series, path: Path, what: str, signed: bool = False) -> pd.Series:
    """Int64, from text cells indexed by line number. `what` names the quantity in an error."""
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


def shows_decimals(table: pd.DataFrame, mark: str) -> bool:
    """Whether some cell, such as `0,5`, proves that `mark` marks decimals."""
    return any(
        (cells.str.fullmatch(rf"-?\d+{mark}\d+") & ~cells.str.fullmatch(AMBIGUOUS)).any()
        for _, cells in table.items()
    )


def without_thousands_marks(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Removes thousands marks from those of `columns` in which they cannot mark decimals."""
    table = table.copy()
    marked = [name for name in columns if any(map(_GROUP.search, table[name].tolist()))]
    commas = bool(marked) and shows_decimals(table, ",") and not shows_decimals(table, r"\.")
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
