"""What a sample sheet's columns and levels are likely to mean."""

import re

import pandas as pd

from methvar.engine.design import SMALLEST_GROUP
from methvar.errors import InputError
from methvar.io.columns import names_batch, names_person, says, words_of
from methvar.io.sheet import Sheet
from methvar.io.text import folded

_MOST_LEVELS, _FEWEST_PAIRS, _PAIRED_SHARE = 8, 7, 0.8
_GROUP = r"group|status|condition|disease|diagnos|phenotype|class|tissue|type|histolog|source"
_NOT_A_GROUP = r"\b(sex|gender|batch|chip|slide|plate|sentrix|position|platform|paired|event)\b"
_SURELY_GROUPS = ("group", "groups", "sample group")
_ROLE = r"yes|no|true|false|case|patient|control|ctrl|healthy|normal"
_UNAFFECTED = r"\b(normals?|controls?|ctrl|healthy)\b"
_CONTROL = r"\b(normals?|controls?|ctrl|healthy|benign|untreated)\b(?! ?like)|\bnon ?(tumou?r|canc)"
_EARLY = r"adjacent|precursor|pre ?(malig|canc|neo)|plasia|adenoma|polyp|cirrho|regress|in situ"


def usable_levels(sheet: Sheet, column: str) -> pd.Series:
    """Their sizes, in alphabetical order."""
    sizes = sheet.levels(column).value_counts().sort_index()
    return sizes[sizes >= SMALLEST_GROUP]


def control_level(levels: pd.Index) -> str | None:
    """`normal` before `normal, adjacent`, `benign` or `untreated`."""

    def doubts(level: str) -> tuple[bool, bool, int]:
        return says(_EARLY, level), not says(_UNAFFECTED, level), len(level)

    return min((level for level in levels if says(_CONTROL, level)), key=doubts, default=None)


def earliest_first(levels: list[str]) -> list[str]:
    return sorted(levels, key=lambda level: not says(_EARLY, level))


def patient_column(sheet: Sheet) -> str | None:
    """Of several, the one that best shows who gave more than one sample."""

    def names_people(name: str) -> bool:
        """A column `patient` may instead say who is one."""
        levels = sheet.levels(name).dropna().unique()
        roles = set(levels) == {"0", "1"} or any(re.fullmatch(_ROLE, folded(x)) for x in levels)
        return len(levels) > _MOST_LEVELS or (len(levels) > 1 and not roles)

    named = filter(names_people, filter(names_person, sheet.intact))
    return max(named, key=lambda name: sheet.levels(name).dropna().duplicated().any(), default=None)


def group_columns(sheet: Sheet) -> list[str]:
    """Those that divide the samples into groups, the likeliest first."""
    patient = patient_column(sheet)

    def fits(name: str) -> bool:
        cells, sizes = sheet.levels(name).dropna(), usable_levels(sheet, name)
        if words_of(name) in _SURELY_GROUPS:
            return len(sizes) >= 2
        if names_batch(name) and control_level(sizes.index) is None:
            return False
        many = len(sizes) > _MOST_LEVELS and not says(_GROUP, name)
        divides = len(sizes) >= 2 and not many and sizes.sum() >= 0.8 * len(cells)
        return divides and not says(_NOT_A_GROUP, name) and name != patient

    def promise(name: str) -> tuple[bool, bool]:
        return control_level(usable_levels(sheet, name).index) is not None, says(_GROUP, name)

    return sorted(filter(fits, sheet.intact), key=promise, reverse=True)


def is_paired(sheet: Sheet, patient: str, column: str, levels: list[str]) -> bool:
    """Whether nearly all of the smaller group has one partner in the other."""
    sides = sheet.levels(column)
    counts = pd.crosstab(sheet.levels(patient), sides).reindex(columns=levels, fill_value=0)
    pairs, smaller = (counts == 1).all(axis=1).sum(), min((sides == x).sum() for x in levels)
    return bool((counts <= 1).all(axis=None)) and pairs >= max(
        _FEWEST_PAIRS, _PAIRED_SHARE * smaller
    )


def _is_readable(sheet: Sheet, name: str) -> bool:
    try:
        return sheet.values(name).nunique() > 1
    except InputError:
        return False


def usual_covariates(sheet: Sheet) -> list[str]:
    named = [name for name in sheet.table if says(r"\b(age|sex|gender)\b", name)]
    return [name for name in named if _is_readable(sheet, name)]


def numeric_columns(sheet: Sheet) -> list[str]:
    return [k for k in sheet.table if _is_readable(sheet, k) and sheet.kind(k) == "number"]
