"""Follow-up times and events, read from a sample sheet."""

import pandas as pd

from methvar.analyses.field_defects.settings import Survival
from methvar.errors import InputError, listing
from methvar.io.columns import says, unit_of
from methvar.io.labels import plain, spellings
from methvar.io.settings import Cells
from methvar.io.sheet import Level, Sheet

_CODINGS = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"), ("alive", "dead"))


def _refuse(cells: pd.Series, sheet: Sheet, expected: str) -> None:
    if len(cells):
        raise InputError(
            f"column '{cells.name}' of {sheet.path} should hold {expected}, but sample "
            f"'{cells.index[0]}' has '{cells.iloc[0]}'. Correct it, or write NA."
        )


def times(sheet: Sheet, name: Level) -> pd.Series:
    cells, values = sheet.column(name).dropna(), sheet.numbers(name)
    _refuse(cells[values[cells.index] < 0], sheet, "follow-up times, as numbers from 0 up")
    dotted = cells[cells.str.contains(".", regex=False)]
    # Among days such as 962, a 2.680 is likely to be 2680.
    if dotted.str.fullmatch(r"[1-9]\d?\.\d{3}").all() and values.max() >= 100:
        _refuse(dotted, sheet, "times without a thousands mark")
    return values


def event_column(sheet: Sheet, survival: Survival) -> pd.Series:
    return sheet.naming(survival.event, survival.event_levels or ()).levels(survival.event).dropna()


def event_cells(sheet: Sheet, survival: Survival) -> pd.Series:
    """For each sample that has an entry, whether it is an event."""
    cells = event_column(sheet, survival)
    place = f"column '{cells.name}' of {sheet.path} holds {listing(sorted(cells.unique()))}"
    if survival.event_levels:
        # Another cohort may be the one that has a level.
        written = sheet.cells(cells.name).dropna().unique().tolist()
        own = [level for level in survival.event_levels if spellings(level, written)]
        found = sheet.chosen(survival.event, own)[cells.index].notna()
        if not found.any() and cells.nunique() > 1:
            raise InputError(f"{place}, and none is among `event_levels`. List those of an event.")
        return found
    codes = cells.map(plain).astype("str")
    # Under such a heading, a 1 or a yes may as well mean no event.
    inverse = says(r"\b(alive|living|survived|survivor|cens|censor(ed|ing)?)\b", cells.name)
    for coding in _CODINGS[-1:] if inverse else _CODINGS:
        if codes.isin(coding).all():
            return codes == coding[1]
    raise InputError(f"{place}. List the values that mean an event as `event_levels`.")


def _one_time(sheet: Sheet, names: Cells, event: pd.Series) -> pd.Series:
    """Of two columns, the one that censored patients fill less holds the time of the event."""
    if len({unit_of(sheet.column(name)) for name in names} - {""}) > 1:
        raise InputError(f"the columns {listing(names)} have different units. Give both in one.")
    columns = [times(sheet, name) for name in names]
    # A zero may stand for no time.
    filled = [((x[event == 0] > 0).sum(), -(x[event == 1] > 0).sum()) for x in columns]
    if filled[0] == filled[-1] and not columns[0].equals(columns[-1]):
        raise InputError(
            f"the columns {listing(names)} of {sheet.path} are filled alike, so it is unclear "
            "which holds the times of events. Leave that one empty for censored samples."
        )
    of_events, of_censored = (0, -1) if filled[0] < filled[-1] else (-1, 0)
    return columns[of_events].where(event == 1, columns[of_censored])


def _require_both_outcomes(sheet: Sheet, names: Cells, known: pd.DataFrame) -> None:
    """Refuses times given only for events, or only for censored samples, as they bias the tests."""
    timed = (known["time"] > 0).groupby(known["event"]).agg(["mean", "sum", "size"])
    for code, whom, least in [(0, "censored samples", 0.1), (1, "samples with an event", 0.5)]:
        if len(timed) == 2 and timed["mean"][code] < least * timed["mean"][1 - code]:
            raise InputError(
                f"in {sheet.path}, {timed['sum'][code] or 'none'} of the {timed['size'][code]} "
                f"{whom} have a time in {listing(names)}. If another column holds theirs, give "
                "both, as in `time: [days_to_death, days_to_last_follow_up]`."
            )


def follow_up(sheet: Sheet, survival: Survival) -> pd.DataFrame:
    """`time` and `event` (1 or 0) for every sample of the sheet; NaN where missing."""
    event = event_cells(sheet, survival).astype(float).reindex(sheet.table.index)
    known = pd.DataFrame({"time": _one_time(sheet, survival.time, event), "event": event})
    _require_both_outcomes(sheet, survival.time, known)
    return known
