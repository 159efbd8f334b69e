"""What was measured, whichever table it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from methvar.analyses.methylight.columns import TABLES
from methvar.analyses.methylight.qpcr import Rows
from methvar.analyses.methylight.settings import MethylightSettings
from methvar.errors import InputError
from methvar.io.cells import find
from methvar.io.sheet import Sheet

MAX_MARKERS = 500


@dataclass(frozen=True)
class Dna:
    """Each sample's amount of DNA, or the Ct of a control reaction, which falls as DNA rises."""

    values: pd.Series
    label: str
    is_ct: bool = False

    @property
    def amount(self) -> pd.Series:
        return -self.values if self.is_ct else self.values


@dataclass(frozen=True)
class Assay:
    """`pmr` is samples × markers. `sheet` holds the table's other columns."""

    pmr: pd.DataFrame
    sheet: Sheet
    dna: Dna | None = None
    notes: list[str] = field(default_factory=list)
    curves: pd.DataFrame = field(default_factory=lambda: TABLES.frame("curves.tsv"))


def read_dna(rows: Rows, ids: pd.Series, settings: MethylightSettings) -> Dna:
    """From the column that the settings name, as the mean of each sample's rows."""
    (name,), is_ct = settings.dna_columns, settings.dna_ct is not None
    values = rows.amounts(name, np.nan if is_ct else 0).groupby(ids).mean()
    return Dna(values, str(rows.column(name).name), is_ct)


def chosen_markers(
    settings: MethylightSettings, present: Sequence[str], default: Sequence[str], what: str
) -> list[str]:
    excluded = {find(name, present, f"exclude: {what}") for name in settings.exclude}
    named = [find(name, present, f"markers: {what}") for name in settings.markers or ()]
    markers = [name for name in dict.fromkeys(named or default) if name not in excluded]
    if not 0 < len(markers) <= MAX_MARKERS:
        raise InputError(
            f"{settings.table} gives {len(markers):,} markers; it needs 1 to {MAX_MARKERS}. "
            "Name them with `markers`, or describe a table with a row per well under `wells`."
        )
    return markers
