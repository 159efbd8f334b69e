"""Control probes, from a manifest's [Controls] section or a table of their own."""

from pathlib import Path

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.annotation.table import AnnotationTable, open_table
from methvar.io.numbers import whole_numbers
from methvar.io.text import refuse

_COLUMNS = {
    "address": "address",
    "type": "control_type",
    "colour": "channel",
    "name": "control_name",
}


def control_columns(table: AnnotationTable) -> dict[str, int]:
    """Without a header, the columns are in the order of Illumina's section."""
    if table.is_manifest:
        return {"probe": 0}
    found = {name: at[0] for name, field in _COLUMNS.items() if (at := table.named(field))}
    if not any(table.header) and table.sample[0][0].isdigit():
        found = dict(zip(_COLUMNS, range(len(table.header)), strict=False))
    if not {"address", "type"} <= found.keys():
        raise InputError(
            f"{table.path} is no table of controls: it begins {listing(table.header)}. Give an "
            "Illumina manifest, or the columns address, type, colour and name."
        )
    return found


def _typed(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    addresses = whole_numbers(table["address"], path, "an address")
    refuse(table["address"], addresses.isna(), path, "is not an address. Remove the row.")
    table = table.reindex(columns=list(_COLUMNS), fill_value="")
    return table.assign(address=addresses.astype("int64")).reset_index(drop=True)


def from_section(lines: list[str], table: AnnotationTable) -> pd.DataFrame | None:
    rows = text.split_rows(lines, table.separator, table.path)
    rows = [row for row in rows if not text.is_blank_or_comment(row)]
    width = len(_COLUMNS)
    padded = [(row + [""] * width)[:width] for row in rows]
    places = [f"{at + 1} of [Controls]" for at in range(len(rows))]
    return _typed(pd.DataFrame(padded, places, list(_COLUMNS), "str"), table.path) if rows else None


def read_controls(path: Path) -> pd.DataFrame:
    table = open_table(path)
    section: list[str] = []
    body = table.read(control_columns(table), trailer=section)
    controls = from_section(section, table) if table.is_manifest else _typed(body, path)
    if controls is None:
        raise InputError(f"{path} has no [Controls] section. Check that it was copied whole.")
    return controls
