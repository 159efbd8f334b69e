"""Keeps a comparison's results when its cohort has changed only in samples that it does not hold.

The old store and the new are set side by side as the comparison sees them. So it runs again if a
filter now keeps other probes, if imputation or normalisation moved any of its values, or if its
design or its samples' rows in the sheet differ.
"""

from collections.abc import Collection
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from methvar.engine.confounding import confounded_batches, sex_confounded
from methvar.engine.design import REPEATS, Design
from methvar.engine.from_sheet import build_design
from methvar.engine.replicates import require_named_patients
from methvar.engine.settings import DesignSettings
from methvar.io.store import SCORES, Store
from methvar.io.tables import read_json, write_json
from methvar.stats.blocks import FOR_TRANSFER, blocks
from methvar.workflow.reruns.earlier import Earlier

# These change with any sample, and are compared by what they hold. No other input may change.
_BY_SAMPLE = ("betas.npy", "samples.tsv", "store.json", SCORES)
# Facts for the report on the cohort as a whole. Any other fact must be the same.
_OF_WHOLE_COHORT = ("samples", "missing_values", "clipped_values", "probes_removed", "merged")
_OF_WHOLE_SOURCE = ("parts", "settings")  # in its provenance


def restore_bystander(snakemake: Any, store: Store, settings: DesignSettings) -> bool:
    """For a job that reads the store only through the design of these `settings`.

    Takes from `store` the facts that are not compared, so that no result can come to depend on one.
    """
    earlier, store.facts = Earlier(snakemake), _compared(store.facts)
    files = [x for x in snakemake.input if Path(x) in map(store.folder.joinpath, _BY_SAMPLE)]

    def is_same() -> bool:
        return looks_same(Store(earlier.path(store.folder)), store, settings)

    if not earlier.restore(files, is_same):
        return False
    design = build_design(settings, store.sheet)
    for file in (Path(output) for output in snakemake.output if output.endswith(".json")):
        if "account" in (facts := read_json(file)):
            facts["account"]["left_out"] = design.account["left_out"]
            write_json(facts | {"samples_left_out": design.left_out}, file)
    return True


def looks_same(old: Store, new: Store, settings: DesignSettings) -> bool:
    before, now = (build_design(settings, store.sheet) for store in (old, new))
    require_named_patients(new, now, settings)
    return _equal(_view(old, before, settings), _view(new, now, settings)) and all(
        np.array_equal(old.read(x)[:, before.columns], new.read(x)[:, now.columns], equal_nan=True)
        for x in blocks(new.n_probes, new.n_samples, FOR_TRANSFER)
    )


def _view(store: Store, design: Design, settings: DesignSettings) -> list[Any]:
    """All but the values, and who is left out. Some of it is judged from the whole cohort."""
    samples, sheet, plain = design.samples.index, store.sheet, store.unscored_sheet
    return [
        _without(_compared(store.facts), ["measurements"]),
        replace(design, samples=design.samples.drop(columns="column"), left_out={}),
        design.left_out.get(REPEATS, []),
        replace(plain, table=plain.table.loc[samples]),
        store.measurements.loc[samples],
        sorted(sheet.levels(sheet.cohorts).unique()) if sheet.cohorts else None,
        confounded_batches(design, sheet, settings),
        sex_confounded(store, design),
    ]


def _compared(facts: dict[str, Any]) -> dict[str, Any]:
    return _without(facts, _OF_WHOLE_COHORT) | {
        "provenance": _without(facts["provenance"], _OF_WHOLE_SOURCE),
        "cell_types": {"types": facts.get("cell_types", {}).get("types", [])},
    }


def _without(facts: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in facts.items() if key not in keys}


def _equal(old: Any, new: Any) -> bool:
    if type(old) is not type(new):
        return False
    if is_dataclass(old):
        return all(_equal(getattr(old, x.name), getattr(new, x.name)) for x in fields(old))
    if isinstance(old, dict):
        return _equal(list(old.items()), list(new.items()))
    if isinstance(old, list | tuple):
        return len(old) == len(new) and all(map(_equal, old, new))
    if isinstance(old, pd.DataFrame | pd.Series):
        return old.equals(new)
    return np.array_equal(old, new) if isinstance(old, np.ndarray) else old == new
