"""Every sample's scores on the discovery's probes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from methvar.analyses.comparison.design import Settings
from methvar.analyses.field_defects.signature import (
    Signature,
    class_means,
    class_sums,
    hit_share,
    score,
)
from methvar.analyses.progression.candidates import Stage
from methvar.io.store import Store
from methvar.stats.arrays import Array
from methvar.stats.deviation import Deviations

TOP_PROBES = 300


@dataclass(frozen=True)
class Scored:
    """Each has a row per sample. `top_z` has only the best hypervariable probes."""

    table: pd.DataFrame
    hits: Array
    top_z: Array


def _listing(stage: Stage, name: str, roles: tuple[str, str]) -> pd.DataFrame:
    design = stage.design
    table = {"cohort": stage.settings["cohort"], "sample": design.samples.index, "comparison": name}
    table |= {"role": np.array(roles)[design.codes], "group": np.array(design.labels)[design.codes]}
    return pd.DataFrame(table)


def _scored(
    table: pd.DataFrame, signature: Signature, score_piece: Callable[[Signature], Deviations]
) -> Scored:
    hits, sums, top_z = np.empty((len(table), len(signature.rows)), np.float16), [], []
    is_top = signature.hypervariable & (np.cumsum(signature.hypervariable) <= TOP_PROBES)
    for span in signature.spans():
        found = score_piece(piece := signature.where(span))
        hits[:, span] = found.hits
        sums.append(class_sums(found.z, piece))
        top_z.append(found.z[:, is_top[span]])
    table = table.reset_index(drop=True).assign(
        burden=hit_share(hits[:, signature.hypervariable], 1),
        probes=np.count_nonzero(~np.isnan(hits), axis=1),
    )
    return Scored(table.join(class_means(sums, "z_")), hits, np.hstack(top_z))


def score_discovery(signature: Signature, stage: Stage, settings: Settings) -> Scored:
    design, table = stage.design, _listing(stage, settings["discovery"], ("control", "at_risk"))

    def scored(covariates: Array | None) -> Scored:
        def score_piece(piece: Signature) -> Deviations:
            values = piece.values(stage.store, design.columns)
            return score(values, design.codes == 0, settings, covariates)

        return _scored(table, signature, score_piece)

    adjusted = np.nan if design.is_plain else scored(design.matrix[:, :-1]).table["burden"]
    plain = scored(None)
    plain.table["burden_adjusted"] = adjusted
    return plain


def control_values(piece: Signature, stage: Stage) -> Array:
    return piece.values(stage.store, stage.design.columns[stage.design.codes == 0])


def _against(
    reference: Stage, store: Store, columns: Array, settings: Settings
) -> Callable[[Signature], Deviations]:
    def score_piece(piece: Signature) -> Deviations:
        controls, values = control_values(piece, reference), piece.values(store, columns)
        is_control = np.arange(len(controls) + len(values)) < len(controls)
        found = score(np.vstack([controls, values]), is_control, settings)
        return Deviations(*(part[len(controls) :] for part in found))

    return score_piece


def score_later(
    signature: Signature, name: str, stage: Stage, discovery: Stage, settings: Settings
) -> Scored:
    """Its cases: against the discovery's controls in the same cohort, else against its own."""
    case = stage.design.codes == 1
    reference = discovery if stage.store.folder == discovery.store.folder else stage
    scorer = _against(reference, stage.store, stage.design.columns[case], settings)
    return _scored(_listing(stage, name, ("control", "later"))[case], signature, scorer)


def score_outcome(
    signature: Signature, store: Store, discovery: Stage, settings: Settings
) -> Scored:
    """A cohort of tumours alone, against the discovery's controls: the score is frozen."""
    name = store.folder.name
    table = pd.DataFrame({"cohort": name, "sample": store.sheet.table.index, "comparison": None})
    scorer = _against(discovery, store, np.arange(store.n_samples), settings)
    return _scored(table.assign(role="outcome", group=name), signature, scorer)
