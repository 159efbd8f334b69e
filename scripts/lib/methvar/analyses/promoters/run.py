"""One analysis of promoters, from its settings to its tables."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.promoters import probes, replication
from methvar.analyses.promoters.columns import TABLES
from methvar.analyses.promoters.parametric import parametric_table
from methvar.analyses.promoters.rule import Caller, Calls
from methvar.analyses.promoters.settings import CheckedPromoters
from methvar.analyses.promoters.tables import Called
from methvar.engine.confounding import confounded_batches
from methvar.engine.design import Design
from methvar.engine.from_sheet import level_design
from methvar.engine.promoters import Promoters, promoter_regions
from methvar.engine.replicates import require_named_patients
from methvar.engine.settings import DesignSettings
from methvar.errors import InputError
from methvar.io.results import Results
from methvar.io.store import Store
from methvar.progress import reporting
from methvar.stats.arrays import Array
from methvar.stats.blocks import spans
from methvar.stats.chance import global_p

_PERMUTATIONS_PER_BATCH = 50
_SMALL_VALUES = 3_000_000
_COMPARED_VALUES = 500_000


def _count_calls(calls: Calls) -> dict[str, int]:
    """A promoter counts once, although with two levels each call holds for both."""
    rules = {"call": calls.call, "call_published": calls.call_published}
    return {name: int(called.max(axis=0).sum()) for name, called in rules.items()}


def _compared_rows(promoters: Promoters, calls: Calls, samples: int) -> Array:
    """The probes of called promoters, as in the paper; with no call, those of all promoters."""
    called = calls.call.sum(axis=0) > 0
    rows = np.unique(promoters.where(called).rows if called.any() else promoters.rows)
    return rows[:: -(-len(rows) * samples // _COMPARED_VALUES)]


def _about_replicate(there: Design, design: Design) -> dict[str, Any]:
    there = replace(there, samples=there.samples[~there.repeats])
    return {
        "groups": {label: n for label, n in there.sizes.items() if n},
        "shared_samples": there.samples.index.isin(design.samples.index).sum(),
    }


def find_promoters(
    stores: dict[str, Store],
    settings: CheckedPromoters,
    seed: int,
    threads: int = 1,
    searches: dict[str, Results] | None = None,
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    store = stores[settings.cohort]
    design = level_design(settings, store.sheet)
    require_named_patients(store, design, settings)
    every = promoter_regions(store, settings.upstream, settings.downstream)
    promoters, labels = every.where(every.sizes >= settings.min_probes), design.labels
    if promoters.table.empty:
        raise InputError(
            f"none of the {len(every.table):,} promoters has {settings.min_probes} of the probes "
            f"of '{settings.cohort}'. Use a matrix with whole promoters, or lower `min_probes`."
        )

    def read(rows: Array) -> Array:
        return store.values_at(rows, design.columns)

    caller = Caller(read, promoters, settings, design.skew_allowance, threads)
    calls = caller.with_every_p(design.codes)
    is_small = len(promoters.rows) * len(design.codes) < _SMALL_VALUES
    count = (settings.permutations or (100 if is_small else 40)) * design.can_permute
    labellings = design.codes[design.exchangeability.draw(count, np.random.default_rng(seed))]
    batches = (list(labellings[span]) for span in spans(count, _PERMUTATIONS_PER_BATCH))
    counts = (_count_calls(permuted) for batch in batches for permuted in caller.calls(batch))
    progress = reporting(counts, lambda done: f"permutation {done} of {count}")
    chance = TABLES.frame("chance.tsv", list(progress))
    figures = probes.probe_figures(store, design, threads)
    called = Called(store, design, promoters, calls)

    members = called.members(called.table.query("call"))
    markers = members[members.pop("passing")]
    centres = figures.trimean[:, markers.pop("row")]
    group, patients = settings.group, settings.replicate_patients
    others = {
        name: replication.shared_design(stores[name].sheet, group, labels, patients[name])
        for name in settings.replicate
    }
    parts = [replication.replicate_probes(markers, centres, stores[x], others[x]) for x in others]
    replicated = TABLES.stacked("replication_probes.tsv", parts)

    rows = _compared_rows(promoters, calls, len(design.codes))
    limma = probes.limma_significant(figures, settings.alpha)
    found = {
        "promoters": called.table,
        "probes": probes.probe_table(store.probes, figures, labels),
        "markers": markers.assign(**{f"trimean_{x}": centres[at] for at, x in enumerate(labels)}),
        "chance": chance,
        "coverage": every.table.groupby("n_probes").size().reset_index(name="promoters"),
        "shapes": probes.shape_table(figures, labels),
        "parametric": parametric_table(read(rows), design.codes, figures, rows, settings),
        "overlap": called.overlap(limma, settings.regions, searches or {}),
        "replication": replication.replicate_promoters(replicated),
        "replication_probes": replicated,
        "loci": called.loci(settings.loci),
        "heat_map": called.heat_map(),
    }
    observed = _count_calls(calls)
    return found, {
        "settings": settings,
        "simulated": any(other.simulated for other in stores.values()),
        "kind": "several groups",
        "groups": design.sizes,
        "account": design.account,
        "samples_left_out": design.left_out,
        "confounding": confounded_batches(design, store.sheet, DesignSettings.of(settings)),
        "promoters": {"annotated": len(every.table), "tested": len(promoters.table)},
        "shuffles": len(chance),
        "calls": observed,
        "allowance": design.skew_allowance,
        "global_p": {x: global_p(chance[x].to_numpy(), n) for x, n in observed.items()},
        "replicates": {name: _about_replicate(there, design) for name, there in others.items()},
    }
