"""Every sample's scores on the discovery's probes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from methvar.analyses.comparison.design import Settings
from methvar.analyses.field_defects.signature import Signature, burden, class_means, score
from methvar.analyses.progression.candidates import Stage
from methvar.io.store import Store
from methvar.stats.arrays import Array
from methvar.stats.deviation import Deviations


@dataclass(frozen=True)
class Scored:
    """`table` has a row per sample, and so have the arrays."""

    table: pd.DataFrame
    values: Array
    found: Deviations

    def take(self, rows: Array) -> "Scored":
        parts = (part[rows] for part in self.found)
        return Scored(self.table.iloc[rows], self.values[rows], Deviations(*parts))


def _listing(stage: Stage, name: str, roles: tuple[str, str]) -> pd.DataFrame:
    design = stage.design
    table = {"cohort": stage.settings["cohort"], "sample": design.samples.index, "comparison": name}
    table |= {"role": np.array(roles)[design.codes], "group": np.array(design.labels)[design.codes]}
    return pd.DataFrame(table)


def _scored(table: pd.DataFrame, values: Array, found: Deviations, signature: Signature) -> Scored:
    table = table.reset_index(drop=True).assign(burden=burden(found, signature))
    table["probes"] = (~np.isnan(found.z)).sum(axis=1)
    return Scored(table.join(class_means(found.z, signature, "z_")), values, found)


def score_discovery(signature: Signature, stage: Stage, settings: Settings) -> Scored:
    design = stage.design
    values, control = signature.values(stage.store, design.columns), design.codes == 0
    table = _listing(stage, settings["discovery"], ("control", "at_risk"))
    scored = _scored(table, values, score(values, control, settings), signature)
    adjusted = score(values, control, settings, design.matrix[:, :-1])
    scored.table["burden_adjusted"] = np.nan if design.is_plain else burden(adjusted, signature)
    return scored


def _against(controls: Array, values: Array, settings: Settings) -> Deviations:
    is_control = np.arange(len(controls) + len(values)) < len(controls)
    found = score(np.vstack([controls, values]), is_control, settings)
    return Deviations(*(part[len(controls) :] for part in found))


def score_later(
    signature: Signature, name: str, stage: Stage, controls: Array, settings: Settings
) -> Scored:
    """Its cases: against the discovery's `controls` in the same cohort, else against its own."""
    design = stage.design
    values, case = signature.values(stage.store, design.columns), design.codes == 1
    if stage.store.folder != signature.store.folder:
        controls = values[~case]
    table = _listing(stage, name, ("control", "later"))[case]
    return _scored(table, values[case], _against(controls, values[case], settings), signature)


def score_outcome(
    signature: Signature, store: Store, controls: Array, settings: Settings
) -> Scored:
    """A cohort of tumours alone, against the discovery's controls: the score is frozen."""
    name, values = store.folder.name, signature.values(store, np.arange(store.n_samples))
    table = pd.DataFrame({"cohort": name, "sample": store.sheet.table.index, "comparison": None})
    table = table.assign(role="outcome", group=name)
    return _scored(table, values, _against(controls, values, settings), signature)
