"""Do the called promoters look the same in another cohort?"""

from contextlib import suppress

import numpy as np
import pandas as pd

from methvar.analyses.promoters.rule import trimeans
from methvar.engine.from_sheet import sheet_patients
from methvar.engine.values import values_at
from methvar.errors import InputError, listing
from methvar.io.sheet import Level, Sheet
from methvar.io.store import Store
from methvar.stats.arrays import Array, group_codes
from methvar.stats.blocks import spans

_VALUES_PER_PIECE = 2**20
_KEYS = ["cohort", "promoter", "gene", "level"]
_PROBE_COLUMNS = [
    *_KEYS,
    "probe",
    "trimean",
    "trimean_there",
    "nearest",
    "contrast",
    "contrast_there",
]


def shared_levels(sheet: Sheet, group: Level, labels: list[str]) -> pd.Series:
    """Each sample's code among `labels`, for the samples that have one. Some may be absent."""
    column, codes = sheet.levels(group), pd.Series(np.nan, sheet.table.index)
    for code, label in enumerate(labels):
        with suppress(InputError):
            codes[sheet.has_level(group, [label]).notna()] = code
    if codes.isna().all():
        raise InputError(
            f"column '{column.name}' of {sheet.path} has none of the levels {listing(labels)}, but "
            f"{listing(column.dropna().unique())}. Match them with the cohort's `recode`."
        )
    return codes.dropna().astype(int)


def one_per_patient(
    sheet: Sheet, group: Level, labels: list[str], patient: Level | None
) -> pd.Series:
    """`shared_levels`, for each patient's first sample in each level."""
    codes = shared_levels(sheet, group, labels)
    samples = pd.DataFrame({"code": codes, "patient": sheet_patients(sheet, patient)[codes.index]})
    return codes[~samples.duplicated()]


def _contrast(centres: Array, level: Array, present: Array) -> Array:
    """The level's distance from the mean of the other levels that both cohorts have."""
    others = present[:, None] & (np.arange(len(centres))[:, None] != level)
    rest = np.where(others, centres, 0).sum(axis=0) / np.where(others.any(0), others.sum(0), np.nan)
    return centres[level, np.arange(len(level))] - rest


def replicate_probes(
    markers: pd.DataFrame, centres: Array, labels: list[str], other: Store, codes: pd.Series
) -> pd.DataFrame:
    """`markers` has a row per passing probe of a called promoter, and `centres` their trimeans."""
    level, places = (
        pd.Index(labels).get_indexer(markers["level"]),
        other.probes.get_indexer(markers["probe"]),
    )
    kept = (places >= 0) & np.isin(level, codes)
    level, centres, probes = level[kept], centres[:, kept], np.arange(kept.sum())
    rows, columns = places[kept], other.sheet.table.index.get_indexer(codes.index)
    present, there = np.isin(np.arange(len(labels)), codes), np.full(centres.shape, np.nan)
    for span in spans(len(rows), max(1, _VALUES_PER_PIECE // len(columns))):
        there[present, span] = trimeans(values_at(other, rows[span], columns), group_codes(codes))
    table = markers[kept].assign(
        cohort=other.folder.name,
        trimean=centres[level, probes],
        trimean_there=there[level, probes],
        nearest=np.abs(centres - there[level, probes]).argmin(axis=0) == level,
        contrast=_contrast(centres, level, present),
        contrast_there=_contrast(there, level, present),
    )
    return table[_PROBE_COLUMNS].dropna(subset="trimean_there")


def replicate_promoters(tables: list[pd.DataFrame]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """All cohorts' probes, and their summary by promoter."""
    probes = pd.concat(tables) if tables else pd.DataFrame(columns=_PROBE_COLUMNS)
    step = (probes["trimean_there"] - probes["trimean"]).astype(float)
    agrees = (probes["contrast"] * probes["contrast_there"] > 0).where(
        probes["contrast_there"].notna()
    )
    summary = (
        probes.assign(step=step, size=step.abs(), agrees=agrees.astype(float))
        .groupby(_KEYS, sort=False)
        .agg(
            probes=("probe", "size"),
            mean_difference=("step", "mean"),
            sd_difference=("step", "std"),
            mean_distance=("size", "mean"),
            nearest=("nearest", "mean"),
            same_direction=("agrees", "mean"),
        )
    )
    return probes, summary.reset_index()
