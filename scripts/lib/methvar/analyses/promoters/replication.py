"""Do the called promoters look the same in another cohort?"""

from contextlib import suppress

import numpy as np
import pandas as pd

from methvar.analyses.promoters.rule import trimeans
from methvar.engine.design import Design
from methvar.engine.from_sheet import sheet_patients
from methvar.errors import InputError, listing
from methvar.io.sheet import Level, Sheet
from methvar.io.store import Store
from methvar.stats.arrays import Array, group_codes
from methvar.stats.blocks import FOR_TRANSFER, blocks


def shared_design(sheet: Sheet, group: Level, labels: list[str], patient: Level | None) -> Design:
    """Another cohort's samples that have one of the `labels`. Some labels may be absent."""
    column, codes = sheet.levels(group), pd.Series(np.nan, sheet.table.index)
    for code, label in enumerate(labels):
        with suppress(InputError):
            codes[sheet.has_level(group, [label]).notna()] = code
    if codes.isna().all():
        raise InputError(
            f"column '{column.name}' of {sheet.path} has none of the levels {listing(labels)}, but "
            f"{listing(column.dropna().unique())}. Match them with the cohort's `recode`."
        )
    samples = pd.DataFrame({"column": range(len(codes)), "code": codes})
    samples["patient"] = sheet_patients(sheet, patient)
    return Design(samples.dropna(subset="code").astype({"code": int}), labels)


def _contrast(centres: Array, level: Array, present: Array) -> Array:
    """The level's distance from the mean of the other levels that both cohorts have."""
    others = present[:, None] & (np.arange(len(centres))[:, None] != level)
    rest = np.where(others, centres, 0).sum(axis=0) / np.where(others.any(0), others.sum(0), np.nan)
    return centres[level, np.arange(len(level))] - rest


def replicate_probes(
    markers: pd.DataFrame, centres: Array, other: Store, design: Design
) -> pd.DataFrame:
    """`markers` has a row per passing probe of a called promoter, and `centres` their trimeans."""
    level = pd.Index(design.labels).get_indexer(markers["level"])
    places = other.probes.get_indexer(markers["probe"])
    codes, columns = design.codes[~design.repeats], design.columns[~design.repeats]
    kept = (places >= 0) & np.isin(level, codes)
    level, centres, probes = level[kept], centres[:, kept], np.arange(kept.sum())
    present, there = np.isin(np.arange(len(centres)), codes), np.full(centres.shape, np.nan)
    for span in blocks(len(level), len(columns), FOR_TRANSFER):
        values = other.values_at(places[kept][span], columns)
        there[present, span] = trimeans(values, group_codes(codes))
    table = markers[kept].assign(
        cohort=other.name,
        trimean=centres[level, probes],
        trimean_there=there[level, probes],
        nearest=np.abs(centres - there[level, probes]).argmin(axis=0) == level,
        contrast=_contrast(centres, level, present),
        contrast_there=_contrast(there, level, present),
    )
    return table.dropna(subset="trimean_there")


def replicate_promoters(probes: pd.DataFrame) -> pd.DataFrame:
    """The summary by promoter of all cohorts' `replicate_probes`."""
    step = (probes["trimean_there"] - probes["trimean"]).astype(float)
    product = probes["contrast"] * probes["contrast_there"]
    agrees = (product > 0).where(probes["contrast_there"].notna())
    summary = (
        probes.assign(step=step, size=step.abs(), agrees=agrees.astype(float))
        .groupby(["cohort", "promoter", "gene", "level"], sort=False)
        .agg(
            probes=("probe", "size"),
            mean_difference=("step", "mean"),
            sd_difference=("step", "std"),
            mean_distance=("size", "mean"),
            nearest=("nearest", "mean"),
            same_direction=("agrees", "mean"),
        )
    )
    return summary.reset_index()
