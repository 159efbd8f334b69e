"""A table with a row per sample, or per replicate, and a column of PMR per marker."""

import numpy as np
import pandas as pd

from methvar.analyses.methylight.assay import Assay, Dna, chosen_markers, dna_columns, model_columns
from methvar.analyses.methylight.qpcr import Rows, as_numbers, has_no_signal
from methvar.engine.design import Settings
from methvar.errors import InputError, listing
from methvar.io import text


def _holds_numbers(cells: pd.Series) -> bool:
    """Whether most cells do, so that a typing error is reported and does not hide a marker."""
    given = cells[~cells.map(text.is_missing)]
    return len(given) > 0 and (as_numbers(given).notna() | has_no_signal(given)).mean() >= 0.5


def _dna(rows: Rows, ids: pd.Series, settings: Settings) -> Dna | None:
    """None unless this table holds the column."""
    for name in dna_columns(settings):
        if rows.has(name):
            is_ct = "dna_ct" in settings
            values = rows.amounts(name, np.nan if is_ct else 0).groupby(ids).mean()
            return Dna(values, str(rows.column(name).name), is_ct)
    return None


def read_pmr(rows: Rows, settings: Settings) -> Assay:
    ids = rows.column(settings.get("sample_id", rows.table.columns[0]))
    rows.refuse(ids, ids == "", "is no sample id. Fill it in or remove the row.")
    described = [*model_columns(settings), *dna_columns(settings)]
    used = {ids.name, *(rows.column(name).name for name in described if rows.has(name))}
    columns = list(rows.table.columns)
    numeric = [name for name in columns if name not in used and _holds_numbers(rows.table[name])]
    if "markers" not in settings and {"ct", "cq"} & {text.folded(name) for name in numeric}:
        raise InputError(
            f"{rows.path} has a column of Ct values, which are not PMR. Describe a table with a "
            "row per well under `wells`, or name the control reaction's column as `dna_ct`."
        )
    markers = chosen_markers(settings, columns, numeric, f"{rows.path} has no column")
    pmr = pd.DataFrame({name: rows.amounts(name, no_signal=0) for name in markers})

    notes = []
    if "markers" not in settings:
        notes.append(
            f"Every column of numbers with no other use was read as PMR: {listing(markers, 50)}. "
            "Name any that is no marker under `exclude`."
        )
    if silent := sum(has_no_signal(rows.table[name]).sum() for name in markers):
        notes.append(f"Cells with no signal were read as PMR 0: {silent:,}.")
    if len(repeated := ids[ids.duplicated()].unique()):
        notes.append(f"Rows that share an id were averaged as replicates: {listing(repeated)}.")
    sheet = rows.sheet(ids, model_columns(settings))
    return Assay(pmr.groupby(ids).mean(), sheet, _dna(rows, ids, settings), notes)
