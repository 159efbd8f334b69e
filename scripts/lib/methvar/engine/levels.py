"""The samples of an analysis of subtypes."""

from methvar.engine.design import Design
from methvar.engine.from_sheet import as_named, build_design
from methvar.engine.settings import DesignSettings, LevelKeys
from methvar.errors import InputError, listing
from methvar.io.sheet import Sheet

MOST_LEVELS = 12


def level_design(settings: LevelKeys, sheet: Sheet, keep_repeats: bool = False) -> Design:
    """From `group`, `where`, the cohort's `patient`, and `levels` (by default all, sorted).

    Rank tests count samples as independent, so a patient's first sample stands for them in a level.
    """
    keys = DesignSettings.of(settings)
    if not (levels := keys.levels):
        sheet, kept = as_named(keys, sheet), sheet.table.index
        for column, wanted in keys.where.items():
            kept = kept.intersection(sheet.chosen(column, wanted).dropna().index)
        levels = tuple(sorted(sheet.factor(keys.compared, kept).dropna().unique()))
    if not 2 <= len(levels) <= MOST_LEVELS:
        raise InputError(
            f"2 to {MOST_LEVELS} levels are needed, and '{keys.group}' gives "
            f"{listing(levels)}. Choose among them with `levels`."
        )
    return build_design(keys.but(levels=levels), sheet, keep_repeats)
