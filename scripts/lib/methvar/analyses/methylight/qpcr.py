"""Tables of qPCR results, in which a sample may have many rows and a well no signal."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.cells import Level, find, matching, read_cells
from methvar.io.labels import one_spelling
from methvar.io.numbers import AMBIGUOUS, as_number, shows_decimals
from methvar.io.sheet import Sheet, without_missing_marks

_NO_SIGNAL = re.compile(r"undet(ermined|ected)?|not detected|no (ct|cq|amp|amplification)")


def has_no_signal(cells: pd.Series) -> pd.Series:
    return cells.isin([cell for cell in cells.unique() if _NO_SIGNAL.fullmatch(text.folded(cell))])


def as_numbers(cells: pd.Series) -> pd.Series:
    return cells.str.removesuffix("%").str.strip().map(as_number).astype(float)


@dataclass(frozen=True)
class Rows:
    """Text cells, indexed by what `indexed_by` says."""

    table: pd.DataFrame
    path: str
    indexed_by: str = "line"

    def has(self, name: Level) -> bool:
        return bool(matching(name, self.table.columns))

    def column(self, name: Level) -> pd.Series:
        return self.table[find(name, self.table.columns, f"{self.path} has no column")]

    def labels(self, name: Level) -> pd.Series:
        """A column in which the spellings of a label all take the commonest form."""
        return one_spelling(self.column(name))

    def refuse(self, cells: pd.Series, wrong: pd.Series, remedy: str) -> None:
        if wrong.any():
            line = wrong.idxmax()
            raise InputError(
                f"{self.path}, {self.indexed_by} {line}, column '{cells.name}': "
                f"{listing([cells[line]])} {remedy}"
            )

    def amounts(self, name: Level, no_signal: float) -> pd.Series:
        """Numbers from 0 up: NaN where missing, and `no_signal` for `Undetermined`."""
        cells = self.column(name)
        values, silent = as_numbers(cells), has_no_signal(cells)
        self.refuse(
            cells,
            values.isna() & ~silent & ~cells.map(text.is_missing).astype(bool),
            "is not a number. Write a number with no unit or thousands mark, Undetermined for no "
            "signal, or NA if it was not measured.",
        )
        self.refuse(cells, values < 0, "is negative. Correct it, or write NA.")
        with_comma = cells.str.contains(",")
        if cells[with_comma].str.fullmatch(AMBIGUOUS).all() and not shows_decimals(self.table, ","):
            self.refuse(
                cells,
                with_comma,
                "has a comma that could mark decimals or thousands. Write a decimal point and no "
                "thousands mark.",
            )
        return values.mask(silent, no_signal)

    def sheet(self, ids: pd.Series, needed: Iterable[Level]) -> Sheet:
        """A row for each of `ids`, with the columns that agree over a sample's rows."""
        cells = self.table.loc[ids.index].drop(columns=ids.name).apply(without_missing_marks)
        by_sample = cells.groupby(ids)
        varies = by_sample.nunique() > 1
        for name in (found for wanted in needed for found in matching(wanted, cells.columns)):
            if varies[name].any():
                sample = varies[name].idxmax()
                own = cells.loc[ids == sample, name].dropna().drop_duplicates()
                raise InputError(
                    f"{self.path}, lines {own.index[0]} and {own.index[1]}: sample '{sample}' has "
                    f"{listing(own)} in column '{name}'. Rows with one id are replicates: give "
                    "them one value, or name the column of ids with `sample_id`."
                )
        return Sheet(by_sample.first().loc[:, ~varies.any()], self.path)


def read_rows(path: Path) -> Rows:
    """TSV, CSV or xlsx, with whatever titles an instrument writes above the header."""
    return Rows(read_cells(path, "results"), str(path))
