"""The samples of an analysis of subtypes."""

from methvar.engine.design import Design, Settings
from methvar.engine.from_sheet import as_named, build_design
from methvar.engine.settings import DesignSettings
from methvar.errors import InputError, listing
from methvar.io.sheet import Sheet

MOST_LEVELS = 12


def level_design(settings: Settings, sheet: Sheet, keep_repeats: bool = False) -> Design:
    """From `group`, `where`, the cohort's `patient`, and `levels` (by default all, sorted).

    Rank tests count samples as independent, so a patient's first sample stands for them in a level.
    """
    if "levels" not in settings:
        sheet, kept = as_named(settings, sheet), sheet.table.index
        for column, wanted in settings["where"].items():
            kept = kept.intersection(sheet.chosen(column, wanted).dropna().index)
        levels = sheet.factor(settings["group"], kept).dropna().unique()
        settings = settings.but(levels=tuple(sorted(levels)))
    if not 2 <= len(settings["levels"]) <= MOST_LEVELS:
        raise InputError(
            f"2 to {MOST_LEVELS} levels are needed, and '{settings['group']}' gives "
            f"{listing(settings['levels'])}. Choose among them with `levels`."
        )
    return build_design(DesignSettings.of(settings), sheet, keep_repeats)
