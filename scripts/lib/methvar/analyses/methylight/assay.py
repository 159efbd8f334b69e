"""What was measured, whichever table it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from methvar.engine.design import Settings
from methvar.errors import InputError
from methvar.io.cells import find
from methvar.io.sheet import Level, Sheet

MAX_MARKERS = 500
CURVE_COLUMNS = ["plate", "marker", "slope", "intercept", "efficiency", "r_squared", "standards"]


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
    curves: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=CURVE_COLUMNS))


def model_columns(settings: Settings) -> list[Level]:
    """The columns that the settings use to describe samples."""
    single = [
        settings[key] for key in ("group", "exposure", "patient", "strata") if key in settings
    ]
    return [*single, *settings["covariates"], *settings["where"]]


def dna_columns(settings: Settings) -> list[Level]:
    return [settings[key] for key in ("dna", "dna_ct") if key in settings]


def chosen_markers(
    settings: Settings, present: Sequence[str], default: Sequence[str], what: str
) -> list[str]:
    excluded = {find(name, present, f"exclude: {what}") for name in settings["exclude"]}
    named = [find(name, present, f"markers: {what}") for name in settings.get("markers", [])]
    markers = [name for name in dict.fromkeys(named or default) if name not in excluded]
    if not 0 < len(markers) <= MAX_MARKERS:
        raise InputError(
            f"{settings['table']} gives {len(markers):,} markers; it needs 1 to {MAX_MARKERS}. "
            "Name them with `markers`, or describe a table with a row per well under `wells`."
        )
    return markers
