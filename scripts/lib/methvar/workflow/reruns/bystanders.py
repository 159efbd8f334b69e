"""Keeps a comparison's results when its cohort has changed only in samples that it does not hold.

The old store and the new are set side by side as the comparison sees them. So it runs again if a
filter now keeps other probes, if imputation or normalisation moved any of its values, or if its
design or its samples' rows in the sheet differ.
"""

from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from methvar.digests import digest
from methvar.engine.confounding import confounded_batches, sex_confounded
from methvar.engine.design import REPEATS, Design
from methvar.engine.from_sheet import build_design
from methvar.engine.replicates import require_named_patients
from methvar.engine.settings import DesignSettings
from methvar.io.store import Store
from methvar.io.tables import read_json, write_json
from methvar.stats.blocks import FOR_TRANSFER, blocks
from methvar.workflow.reruns.earlier import Earlier


def restore_bystander(snakemake: Any, store: Store, settings: DesignSettings) -> bool:
    """For a job that reads the store only through the design of these `settings`."""
    earlier = Earlier(snakemake)
    files = [file for file in snakemake.input if Path(file).parent == store.folder]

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
        [digest(store.folder / file) for file in ("probes.tsv", "tss.tsv")],
        [store.build, store.simulated],
        replace(design, samples=design.samples.drop(columns="column"), left_out={}),
        design.left_out.get(REPEATS, []),
        replace(plain, table=plain.table.loc[samples]),
        store.measurements.loc[samples],
        sorted(sheet.levels(sheet.cohorts).unique()) if sheet.cohorts else None,
        confounded_batches(design, sheet, settings),
        sex_confounded(store, design),
    ]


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
