"""Clinical values and follow-up, read from a sample sheet."""

from contextlib import suppress

import pandas as pd

from methvar.analyses.comparison.covariates import holds_categories, numbers, parsed
from methvar.analyses.comparison.design import Settings
from methvar.errors import InputError, listing
from methvar.io.sheet import Level, Sheet
from methvar.io.text import folded

_CODINGS = (("0", "1"), ("false", "true"), ("no", "yes"), ("alive", "dead"))


def has_column(sheet: Sheet, name: Level) -> bool:
    try:
        sheet.column(name)
    except InputError:
        return False
    return True


def _refuse(cells: pd.Series, sheet: Sheet, expected: str) -> None:
    if len(cells):
        raise InputError(
            f"column '{cells.name}' of {sheet.path} should hold {expected}, but sample "
            f"'{cells.index[0]}' has '{cells.iloc[0]}'. Correct it, or write NA."
        )


def clinical_values(sheet: Sheet, name: Level) -> pd.Series:
    """Floats for a number, text for a factor. The whole column decides which it is."""
    levels = sheet.levels(name)
    values = parsed(levels.dropna())
    if holds_categories(values):
        return levels.astype("str")
    _refuse(levels[values.index[values.isna()]], sheet, "numbers")
    return numbers(sheet, name)


def times(sheet: Sheet, name: Level) -> pd.Series:
    cells = sheet.column(name).dropna()
    _refuse(cells[~(parsed(cells) >= 0)], sheet, "follow-up times, as numbers from 0 up")
    values, dotted = numbers(sheet, name), cells[cells.str.contains(".", regex=False)]
    # Among days such as 962, a 2.680 is likely to be 2680.
    if dotted.str.fullmatch(r"[1-9]\d?\.\d{3}").all() and values.max() >= 100:
        _refuse(dotted, sheet, "times without a thousands mark")
    return values


def event_cells(sheet: Sheet, survival: Settings) -> pd.Series:
    """For each sample that has an entry, whether it is an event."""
    cells = sheet.levels(survival["event"]).dropna()
    place = f"column '{cells.name}' of {sheet.path} holds {listing(sorted(cells.unique()))}"
    if "event_levels" in survival:
        found = pd.Series(False, cells.index)
        for level in survival["event_levels"]:
            with suppress(InputError):  # another cohort may be the one that has this level
                found |= sheet.has_level(survival["event"], [level])[cells.index].notna()
        if not found.any() and cells.nunique() > 1:
            raise InputError(f"{place}, and none is among `event_levels`. List those of an event.")
        return found
    codes = cells.map(folded).astype("str").str.replace(r"^([01])[.,]0+$", r"\1", regex=True)
    for coding in _CODINGS:
        if codes.isin(coding).all():
            return codes == coding[1]
    raise InputError(f"{place}. List the values that mean an event as `event_levels`.")


def follow_up(sheet: Sheet, survival: Settings) -> pd.DataFrame:
    """`time` and `event` (1 or 0) for every sample of the sheet; NaN where missing."""
    event = event_cells(sheet, survival).astype(float)
    return times(sheet, survival["time"]).to_frame("time").assign(event=event)
