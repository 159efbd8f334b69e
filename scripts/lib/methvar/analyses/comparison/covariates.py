"""Turning columns of the sample sheet into columns of a model."""

import re

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.sheet import Level, Sheet
from methvar.io.text import as_number

_MOST_CODED_LEVELS = 10
_SMALLEST_BARCODE = 1e8


def parsed(cells: pd.Series) -> pd.Series:
    return cells.map(as_number, na_action="ignore").astype(float)


def numbers(sheet: Sheet, name: Level, samples: pd.Index | None = None) -> pd.Series:
    cells = sheet.column(name) if samples is None else sheet.column(name)[samples]
    values = parsed(cells)
    place = f"column '{cells.name}' of {sheet.path}"
    if len(wrong := cells[values.isna() & cells.notna()]):
        raise InputError(
            f"{place} should hold numbers, but sample '{wrong.index[0]}' has "
            f"{listing(wrong.unique())}. Write a number or NA; or, for a covariate that holds "
            f"categories, set `covariate_types: {{{name}: factor}}`."
        )
    with_comma = cells[cells.str.contains(",", na=False)]
    if len(with_comma) and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in with_comma):
        raise InputError(
            f"{place}: the comma in '{with_comma.iloc[0]}' (sample '{with_comma.index[0]}') could "
            "mark decimals or thousands. Write a decimal point and no thousands mark."
        )
    return values


def holds_categories(values: pd.Series) -> bool:
    """Text, or codes such as batch 1, 2, 3 or chip barcodes, on which a slope means nothing."""
    if values.isna().mean() >= 0.5:
        return True
    if values.isna().any() or (values % 1 != 0).any():
        return False
    few = values.nunique() <= min(_MOST_CODED_LEVELS, len(values) / 3)
    return few or values.min() >= _SMALLEST_BARCODE


def covariate_columns(
    sheet: Sheet, name: Level, samples: pd.Index, kind: str | None
) -> tuple[pd.DataFrame, str]:
    """The model's columns for these samples, and a sentence on how the covariate was read."""
    levels = sheet.levels(name)[samples]
    if levels.nunique() < 2:
        return pd.DataFrame(index=samples), f"Covariate '{name}' has one value and changes nothing."
    if kind == "factor" or (kind is None and holds_categories(parsed(levels))):
        note = f"Covariate '{name}' is a factor with {levels.nunique()} levels."
        return pd.get_dummies(levels, drop_first=True, dtype=float), note
    values = numbers(sheet, name, samples)
    return (values - values.mean()).to_frame(), f"Covariate '{name}' is a number (one slope)."
