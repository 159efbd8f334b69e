"""Sample sheets, and matching the config's names and levels to them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from methvar.errors import InputError, choices, listing
from methvar.io import text
from methvar.io.cells import Level as Level
from methvar.io.cells import find, heads_ids, matching, one_spelling, read_cells


@dataclass(frozen=True)
class Sheet:
    """Text cells, NaN where missing, sorted by sample id so that the file's order never matters."""

    table: pd.DataFrame
    path: str

    def column(self, name: Level) -> pd.Series:
        table = self.table.reset_index().set_index(self.table.index)
        return table[find(name, table.columns, f"{self.path} has no column")]

    def levels(self, name: Level) -> pd.Series:
        """A column in which cells that only spell a label differently share its commonest form."""
        return one_spelling(self.column(name))

    def has_level(self, name: Level, wanted: Iterable[Level]) -> pd.Series:
        """For each sample, the wanted level that it has, as the sheet spells it; else NaN."""
        column = self.levels(name)
        present = list(column.value_counts().index)
        matched = []
        for level in wanted:
            found = matching(level, present)
            if not found:
                raise InputError(
                    f"column '{column.name}' of {self.path} has no level '{level}'. "
                    + choices(level, present)
                )
            if len(found) > 1:
                raise InputError(
                    f"{level} could mean any of {listing(found)} in column '{column.name}' of "
                    f"{self.path}. Write the one you mean in quotes, or give them one spelling."
                )
            matched += found
        return column.where(column.isin(matched))


def without_missing_marks(cells: pd.Series) -> pd.Series:
    """Beside `+`, as in a column of receptor status, `-` is a level."""
    is_level = (cells == "-") & cells.str.fullmatch(r"\++").any()
    return cells.mask(cells.map(text.is_missing) & ~is_level)


def _usual_ids(table: pd.DataFrame) -> pd.Series:
    """The first column, unless it repeats itself and just one other is headed as ids."""
    first, headed = table.iloc[:, 0], list(filter(heads_ids, table.columns))
    return table[headed[0]] if len(headed) == 1 and not first.is_unique else first


def read_sheet(path: Path, id_column: Level | None = None) -> Sheet:
    """TSV, CSV or xlsx, plain or Illumina's. Ids are in `id_column`, or else the first column."""
    table = read_cells(path)
    if id_column is None:
        ids = _usual_ids(table)
    else:
        ids = table[find(id_column, table.columns, f"{path} has no column")]
    if (ids == "").any():
        raise InputError(
            f"{path}, line {(ids == '').idxmax()}: no sample id in column '{ids.name}'. "
            "Fill it in or remove the row."
        )
    if ids.duplicated().any():
        first = ids[ids.duplicated()].iloc[0]
        lines = " and ".join(map(str, ids.index[ids == first][:2]))
        raise InputError(
            f"{path}: column '{ids.name}' repeats the sample ids "
            f"{listing(ids[ids.duplicated()].unique())} (first on lines {lines}). Give each sample "
            "one row, or name the column that holds the ids with `sample_id`."
        )
    cells = table.set_index(ids.name).sort_index()
    return Sheet(cells.apply(without_missing_marks), str(path))
