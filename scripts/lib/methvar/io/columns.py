"""Whether a sheet's column holds numbers, a factor's levels or ids, by its heading and cells."""

import re
from typing import Literal

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.numbers import AMBIGUOUS, as_number
from methvar.io.text import folded

# `either` is whole numbers that may be labels; `id` is text that few samples share.
Kind = Literal["number", "factor", "either", "id"]

_FEW_LEVELS, _SAMPLES_PER_LEVEL, _MOSTLY_DISTINCT = 10, 3, 0.75
_SMALLEST_BARCODE = 1e8
_BATCH = (
    r"batch|chip|slide|sentrix|plate(?!let)|array|platform|\b(run|lab|cent(re|er)|position|scan)\b"
)
_ID = r" ?(id|no|nr|num|number|code|barcode|identifier|name|index)"
_PERSON = r"patient|donor|individual|subject|participant|person"
_LABEL = (
    rf"\b({_PERSON}|subj|indiv|\w*batch|\w*chip|slide|sentrix|plate|array|platform|run|lab|scan"
    r"|cent(re|er)|position|fam|family|pair|twin|litter|cage|animal|mouse|household|site|hospital"
    r"|cohort|study|cluster|well|row|col|column|lane|lot|kit|block|operator|technician|replicate"
    rf"|group|type|subtype|class|race|ethnicity|region|country)({_ID})?\b"
    r"|\b(u?subjid|[fip]?id|pa?tid|code|barcode)\b"
)
_QUANTITY = (
    r"\b(age|years?|months?|weeks?|days?|hours?|time|duration|interval|pmi|bmi|weight|height"
    r"|size|dose|score|index|counts?|percent|percentage|pct|purity|reads|depth|coverage"
    r"|concentration|pressure|packs?|packyears|cigarettes|number of)\b"
)
_AMOUNT = re.compile(r"([+−-]?[\d.,]*\d(?:[eE][+-]?\d{1,2})?)( ?)((?:[^\W\d_]|%).*)?")
_UNITS = {
    "years": r"y|yo|y/o|y\.o|(yr|year)s?( old| of age)?",
    "months": r"(mo|mth|month)s?( old)?",
    "weeks": r"w|(wk|week)s?( old)?",
    "days": r"d|days?( old)?",
    "hours": r"h|(hr|hour)s?",
}
_OTHER_UNIT = r"%|min|k?g|[mμun]?(g|l|mol)(/\w+)?|[cmμun]m|gy|kg/m\^?2"
_ROUNDED = r"\d(?:[.,]\d{1,5})?[eE]\+?(?:09|1\d)|2\d{5}0{6}(?:\.0)?"
_MISSING_CODES = (-9999, -999, -99, -88, -77, -9, -8, -7, 777, 888, 997, 998, 999, 9999, 99999)


def words_of(heading: object) -> str:
    """`patientID`, `Patient_Id` and GEO's `patient id:ch1` are all `patient id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", str(heading))
    return spaced.casefold().strip().removesuffix(" ch")


def says(pattern: str, heading: object) -> bool:
    return re.search(pattern, words_of(heading)) is not None


def names_batch(heading: object) -> bool:
    return says(_BATCH, heading)


def names_person(heading: object) -> bool:
    with_id = rf"({_PERSON}|subj|indiv|pat|pt|record|cases?( submitter)?){_ID}|usubjid|pid"
    return says(rf"^({_PERSON})$|\b({with_id})$", heading)


def _amount(cell: str) -> tuple[float | None, str]:
    """The number and its unit. A bare letter, as in stage `2A`, is no unit."""
    if (value := as_number(cell)) is not None or not (found := _AMOUNT.fullmatch(cell)):
        return value, ""
    value, suffix = as_number(found[1]), folded(found[3] or "")
    if not found[2] and found[3] in ("D", "H", "G", "L"):  # wells and subtypes
        return None, ""
    unit = next((name for name, forms in _UNITS.items() if re.fullmatch(forms, suffix)), None)
    is_word = found[2] and re.fullmatch(r"[^\W\d_]{2,}( \w+)?", suffix)
    if value is not None and (unit or is_word or re.fullmatch(_OTHER_UNIT, suffix)):
        return value, unit or suffix
    return None, ""


def _amounts(cells: pd.Series) -> pd.DataFrame:
    """`value` and `unit` of the cells that are not missing."""
    cells = cells.dropna()
    read = {cell: _amount(cell) for cell in cells.unique()}
    table = pd.DataFrame([read[cell] for cell in cells], cells.index, ["value", "unit"])
    return table.astype({"value": float})


def _is_known(unit: str) -> bool:
    return unit in _UNITS or re.fullmatch(_OTHER_UNIT, unit) is not None


def kind_of(cells: pd.Series) -> Kind:
    """Numbers with a stray word among them count as `number`, so that the word is reported."""
    amounts, levels, n = _amounts(cells), cells.nunique(), cells.count()
    values, units = amounts["value"].dropna(), set(amounts["unit"]) - {""}
    # The last word says what a column is: `patient MMSE` is no label.
    label = says(rf"({_LABEL})$", cells.name)
    quantity = says(_QUANTITY, cells.name) and not says(rf"({_LABEL}) index$", cells.name)
    if label and quantity:  # `age at scan` is an age, but `days to scan` is left to its cells
        label, quantity = False, says(r"\bage\b", cells.name)
    few = levels <= max(2, min(_FEW_LEVELS, n / _SAMPLES_PER_LEVEL))
    if any(map(_is_known, units)) and not label and levels > 2:
        steps = few and not quantity and (len(values) < n or amounts["unit"].nunique() > 1)
        return "factor" if steps else "number"  # steps such as `untreated`, `24 h`, `7 d`
    if len(values) < n or units:
        mostly_words = 2 * len(values) <= n and values.nunique() <= (3 if quantity else _FEW_LEVELS)
        if not (label or mostly_words or levels <= 2 or (units and few)):
            return "number"
        too_many = levels > _FEW_LEVELS and (quantity or levels > n / 2)
        return "id" if too_many and not label else "factor"
    if (values % 1 != 0).any():
        return "number" if not label else "factor" if few else "either"
    if few or label or (values.min() >= _SMALLEST_BARCODE and not quantity):
        return "factor"
    return "number" if quantity or levels > _MOSTLY_DISTINCT * n else "either"


def rounded_barcodes(cells: pd.Series) -> pd.Series:
    """The cells in which a spreadsheet kept only the first digits of a long number."""
    rounded = cells[cells.str.fullmatch(_ROUNDED, na=False)]
    return rounded.iloc[:0] if says(_QUANTITY, cells.name) else rounded


def unit_of(cells: pd.Series) -> str:
    """The unit written in the cells, or else the unit of time in the heading."""
    headed = (unit for unit in _UNITS if says(rf"\b{unit}?\b", cells.name))
    return max(_amounts(cells)["unit"], default="") or next(headed, "")


def as_numbers(cells: pd.Series, place: str, remedy: str = "") -> pd.Series:
    """Floats, without their unit. `remedy` is added to the error for a cell that is no number."""
    amounts, known = _amounts(cells), cells.dropna()
    if len(wrong := known[amounts["value"].isna()]):
        raise InputError(
            f"{place} should hold numbers, but sample '{wrong.index[0]}' has "
            f"{listing(wrong.unique())}. Put NA or a number in its place, with the others' unit "
            f"if they have one, in the sheet or with `recode`.{remedy}"
        )
    units = amounts["unit"].drop_duplicates()
    if len(units) > 1 and not (set(units) == {"", "years"} and says(r"\bage\b", cells.name)):
        examples = ", ".join(f"'{known[sample]}' (sample '{sample}')" for sample in units.index[:4])
        raise InputError(f"{place} mixes units: {examples}. Give every value in one unit.{remedy}")
    with_comma = known[known.str.contains(",")]
    if len(with_comma) and with_comma.str.fullmatch(rf"{AMBIGUOUS}([^\d,].*)?").all():
        raise InputError(
            f"{place}: the comma in '{with_comma.iloc[0]}' (sample '{with_comma.index[0]}') could "
            "mark decimals or thousands. Write a decimal point and no thousands mark."
        )
    return amounts["value"].reindex(cells.index).rename(cells.name)


def missing_codes(values: pd.Series) -> pd.Series:
    """Values that seem to code for missing, such as −9 or 999 among ages, far from all others."""
    coded = values.isin(_MISSING_CODES) | ((values == -1) & ~values.between(-0.99, 1).any())
    others = values[~coded].dropna()
    apart = ((values < 0) & (others.min() >= 0)) | (values.abs() > 5 * others.abs().max())
    return values[coded & apart]
