"""Every sample's scores on the discovery's probes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from methvar.analyses.field_defects.eligible import covariates_of, eligible
from methvar.analyses.field_defects.hits import (
    FEWEST,
    MOST_PROBES,
    MOST_SAMPLES,
    burden,
    hit_counts,
    hit_share,
    score,
)
from methvar.analyses.field_defects.settings import FieldDefectsSettings
from methvar.analyses.field_defects.signature import Signature, class_means
from methvar.engine.effects import CLASSES
from methvar.engine.stages import Stage
from methvar.io.store import Store
from methvar.stats.arrays import Array, evenly
from methvar.stats.deviation import Deviations

TOP_PROBES = 300

Scorer = Callable[[Signature], Deviations]


@dataclass(frozen=True)
class Scored:
    """What is kept of samples x probes, which for a large cohort would not fit in memory."""

    table: pd.DataFrame  # a row per sample
    frequencies: dict[str, Array]  # by role, each probe's share of samples with a hit
    some_hits: Array  # of the cases at the hypervariable probes, for the Monte-Carlo tests
    top_z: Array  # samples x the best hypervariable probes


def _listing(stage: Stage, name: str, roles: tuple[str, str]) -> pd.DataFrame:
    design = stage.design
    table = {"cohort": stage.settings.cohort, "sample": design.samples.index, "comparison": name}
    table |= {"role": np.array(roles)[design.codes], "group": design.groups}
    return pd.DataFrame(table)


def _scored(table: pd.DataFrame, signature: Signature, scorer: Scorer, cases: Array) -> Scored:
    """`cases` are the rows of `table` from which `some_hits` come."""
    roles = {role: (table["role"] == role).to_numpy() for role in table["role"].unique()}
    frequencies = {role: np.empty(len(signature.rows)) for role in roles}
    is_top = signature.hypervariable & (np.cumsum(signature.hypervariable) <= TOP_PROBES)
    counts, probes = np.zeros((2, len(table)), np.int64), np.zeros(len(table), np.int64)
    sums = np.zeros((2, len(table), len(CLASSES)))
    few, some_hits, top_z = cases[evenly(len(cases), MOST_SAMPLES)], [], []
    for span in signature.spans():
        found = scorer(piece := signature.where(span))
        counts += hit_counts(found.hits[:, piece.hypervariable], 1)
        probes += hit_counts(found.hits, 1)[1]
        for role, rows in roles.items():
            frequencies[role][span] = hit_share(found.hits[rows], 0)
        usable = piece.hypervariable & ~np.isnan(found.hits[cases]).all(axis=0)
        some_hits.append(found.hits[np.ix_(few, usable)].astype(np.float16))
        sums += piece.class_sums(found.z)
        top_z.append(found.z[:, is_top[span]])
    table = table.reset_index(drop=True).assign(burden=burden(counts), probes=probes)
    hits = np.hstack(some_hits)
    hits = hits[:, evenly(hits.shape[1], MOST_PROBES)].astype(float)
    return Scored(table.join(class_means([sums], "z_")), frequencies, hits, np.hstack(top_z))


def score_discovery(signature: Signature, settings: FieldDefectsSettings) -> Scored:
    stage = signature.discovery
    design, table = stage.design, _listing(stage, settings.discovery, ("control", "at_risk"))

    def score_piece(piece: Signature) -> Deviations:
        return score(piece.values(stage.store, design.columns), design.codes == 0, settings)

    return _scored(table, signature, score_piece, np.flatnonzero(design.codes))


def adjusted_burdens(signature: Signature, settings: FieldDefectsSettings) -> pd.Series:
    """Burdens from a regression on the discovery's covariates, for the samples that have them."""
    stage = signature.discovery
    if stage.design.is_plain:
        return pd.Series(dtype=float)
    samples = eligible(stage).design.samples
    known, covariates = covariates_of(stage, samples.index)
    samples = samples[known]
    control = samples.index.isin(stage.design.samples.query("code == 0").index)
    counts = np.zeros((2, len(samples)), np.int64)
    for piece in signature.where(signature.hypervariable).pieces():
        values = piece.values(stage.store, samples["column"].to_numpy())
        counts += hit_counts(score(values, control, settings, covariates).hits, 1)
    return pd.Series(burden(counts), samples.index)


def _against(stage: Stage, store: Store, columns: Array, settings: FieldDefectsSettings) -> Scorer:
    """Scores against the discovery's controls in their cohort, and elsewhere the stage's own."""

    def score_piece(piece: Signature) -> Deviations:
        reference = piece.discovery if piece.is_from(stage.store) else stage
        controls, values = piece.group_values(reference, 0), piece.values(store, columns)
        is_control = np.arange(len(controls) + len(values)) < len(controls)
        found = score(np.vstack([controls, values]), is_control, settings)
        return Deviations(*(part[len(controls) :] for part in found))

    return score_piece


def score_later(
    signature: Signature,
    name: str,
    stage: Stage,
    settings: FieldDefectsSettings,
    matched: pd.Series,
) -> Scored:
    """Scores a later stage's cases. The Monte-Carlo tests take the `matched`, if enough."""
    case = stage.design.codes == 1
    scorer = _against(stage, stage.store, stage.design.columns[case], settings)
    table = _listing(stage, name, ("control", "later"))[case]
    tested = np.flatnonzero(table["sample"].isin(matched))
    cases = tested if len(tested) >= FEWEST else np.arange(len(table))
    return _scored(table, signature, scorer, cases)


def score_uncompared(
    signature: Signature, name: str, stage: Stage, settings: FieldDefectsSettings
) -> pd.DataFrame:
    """The eligible samples that the comparison leaves out, which outcome tests still need."""
    everyone, is_later = eligible(stage), name != settings.discovery
    table = _listing(everyone, name, ("control", "later" if is_later else "at_risk"))
    wanted = ~table["sample"].isin(stage.design.samples.index)
    if is_later:
        wanted &= table["role"] == "later"
    if not wanted.any():
        return table[wanted]
    columns = everyone.design.columns[wanted]
    scorer = _against(stage, stage.store, columns, settings)
    return _scored(table[wanted], signature, scorer, np.arange(0)).table


def score_outcome(
    signature: Signature, store: Store, settings: FieldDefectsSettings
) -> pd.DataFrame:
    """A cohort of tumours alone, against the discovery's controls: the score is frozen."""
    name = store.name
    table = pd.DataFrame({"cohort": name, "sample": store.sheet.table.index, "comparison": None})
    scorer = _against(signature.discovery, store, np.arange(store.n_samples), settings)
    return _scored(table.assign(role="outcome", group=name), signature, scorer, np.arange(0)).table
