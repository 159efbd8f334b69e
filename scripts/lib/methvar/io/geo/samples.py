"""A series' samples as a sheet, and the names under which its files may list them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

import pandas as pd

from methvar.io import text
from methvar.io.geo.header import Header
from methvar.io.sheet import Sheet, without_missing_marks

_CHIP, _POSITION = r"\d{9,12}", r"R\d\dC\d\d"
SLOT = re.compile(rf"(?<!\d)({_CHIP})_({_POSITION}|[A-L])(?![A-Za-z0-9])")  # 27K: a letter
_OWN_COLUMN = re.compile(r"sample|title|source name|description( \d+)?|platform")

Cells = dict[str, str]


def sample_sheet(
    accession: str, headers: list[Header], idat_names: Mapping[str, list[str]]
) -> Sheet:
    spellings: dict[str, str] = {}
    rows = {
        sample: _named_cells(header, at) | _characteristics(header, at, spellings)
        for header in headers
        for at, sample in enumerate(header.ids)
    }
    columns = [f"idat {name}" if name in spellings else name for name in ("chip", "position")]
    for sample, cells in rows.items():
        if slot := SLOT.search(" ".join(idat_names.get(sample, []))):
            cells.update(zip(columns, slot.groups(), strict=True))
    table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="sample"))
    table = table.fillna("").astype("str").sort_index()
    table = table.loc[:, (table != "").any()]
    return Sheet(table.apply(without_missing_marks), accession)


def sample_aliases(
    headers: list[Header], idat_names: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """Each sample's titles and chip position. Not its characteristics: an age is no id."""
    aliases = {}
    for header in headers:
        for at, sample in enumerate(header.ids):
            labels = [cell for name, cell in _named_cells(header, at).items() if name != "platform"]
            bracketed = [inner for label in labels for inner in re.findall(r"\[(.+?)\]", label)]
            values = list(_characteristics(header, at, {}).values())
            slots = _slots([*labels, *values, *idat_names.get(sample, [])])
            aliases[sample] = list(dict.fromkeys(filter(None, [*labels, *bracketed, *slots])))
    return aliases


def _column(header: Header, field: str, at: int) -> list[str]:
    return [row[at] for row in header.samples.get(field, [])]


def _named_cells(header: Header, at: int) -> Cells:
    cells = {
        "title": " ".join(_column(header, "title", at)),
        "source name": " ".join(_column(header, "source_name_ch1", at)),
    }
    for number, description in enumerate(_column(header, "description", at), 1):
        cells["description" if number == 1 else f"description {number}"] = description
    return cells | {"platform": header.gpl}


def _characteristics(header: Header, at: int, spellings: dict[str, str]) -> Cells:
    """Each cell by its own key, since lines are ragged. `spellings` keeps each key's first."""
    values = defaultdict(list)
    for cell in filter(None, _column(header, "characteristics_ch1", at)):
        key, colon, value = (part.strip() for part in cell.partition(":"))
        if not (colon and key):
            key, value = "characteristics", cell
        if _OWN_COLUMN.fullmatch(text.folded(key)):
            key = f"{key} (characteristic)"
        values[spellings.setdefault(text.folded(key), key)].append(value)
    return {key: "; ".join(dict.fromkeys(filter(None, found))) for key, found in values.items()}


def _slots(cells: list[str]) -> Iterable[str]:
    """Chip and position, written together or as one characteristic each."""
    yield from (slot[0] for cell in cells for slot in SLOT.finditer(cell))
    chips, positions = ([c for c in cells if re.fullmatch(part, c)] for part in (_CHIP, _POSITION))
    if len(chips) == len(positions) == 1:
        yield f"{chips[0]}_{positions[0]}"
