"""One analysis of promoters, from its settings to its tables."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.promoters import probes, replication, tables
from methvar.analyses.promoters.parametric import parametric_table
from methvar.analyses.promoters.rule import Calls, Rule, call_promoters
from methvar.engine.confounding import confounded_batches
from methvar.engine.design import Design, Settings
from methvar.engine.levels import level_design
from methvar.engine.promoters import Promoters, promoter_regions
from methvar.engine.replicates import require_named_patients
from methvar.engine.settings import DesignSettings
from methvar.engine.values import values_at
from methvar.errors import InputError
from methvar.io.store import Store
from methvar.progress import in_parallel
from methvar.stats.arrays import Array
from methvar.stats.chance import global_p

_PERMUTATIONS_PER_BATCH = 50
_SMALL_VALUES = 3_000_000
_COMPARED_VALUES = 500_000


def _count_calls(calls: Calls) -> dict[str, int]:
    """A promoter counts once, although with two levels each call holds for both."""
    rules = {"call": calls.call, "call_published": calls.call_published}
    return {name: int(called.max(axis=0).sum()) for name, called in rules.items()}


def _calls_by_chance(
    call: Callable[[list[Array]], list[Calls]],
    design: Design,
    permutations: int,
    seed: int,
    threads: int,
) -> pd.DataFrame:
    orders = design.exchangeability.draw(
        permutations * design.can_permute, np.random.default_rng(seed)
    )
    starts = range(0, len(orders), _PERMUTATIONS_PER_BATCH)

    def count(start: int) -> list[dict[str, int]]:
        labellings = design.codes[orders[start : start + _PERMUTATIONS_PER_BATCH]]
        return [_count_calls(calls) for calls in call(list(labellings))]

    rows = [row for batch in in_parallel(count, starts, threads, "permutations") for row in batch]
    return pd.DataFrame(rows, columns=["call", "call_published"])


def _compared_rows(promoters: Promoters, calls: Calls, samples: int) -> Array:
    """The probes of called promoters, as in the paper; with no call, those of all promoters."""
    called = calls.call.sum(axis=0) > 0
    rows = np.unique(promoters.where(called).rows if called.any() else promoters.rows)
    return rows[:: -(-len(rows) * samples // _COMPARED_VALUES)]


def _about_replicate(codes: pd.Series, design: Design) -> dict[str, Any]:
    return {
        "groups": {design.labels[code]: n for code, n in codes.value_counts().sort_index().items()},
        "shared_samples": codes.index.isin(design.samples.index).sum(),
    }


def find_promoters(
    stores: dict[str, Store], settings: Settings, seed: int, threads: int = 1
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    store, rule = stores[settings["cohort"]], Rule.of(settings)
    design = level_design(settings, store.sheet)
    require_named_patients(store, design, settings)
    every = promoter_regions(store, settings["upstream"], settings["downstream"])
    promoters, labels = every.where(every.sizes >= rule.min_probes), design.labels
    if promoters.table.empty:
        raise InputError(
            f"none of the {len(every.table):,} promoters has {rule.min_probes} of the probes of "
            f"'{settings['cohort']}'. Use a matrix with whole promoters, or lower `min_probes`."
        )

    def read(rows: Array) -> Array:
        return values_at(store, rows, design.columns)

    def call(labellings: list[Array], every_p: bool = False) -> list[Calls]:
        return call_promoters(read, promoters, labellings, rule, every_p, design.skew_allowance)

    (calls,) = call([design.codes], every_p=True)
    is_small = len(promoters.rows) * len(design.codes) < _SMALL_VALUES
    permutations = settings.get("permutations", 100 if is_small else 40)
    chance = _calls_by_chance(call, design, permutations, seed, threads)
    figures = probes.probe_figures(store, design, threads)
    table = tables.promoter_table(promoters, calls, labels)

    members = tables.member_probes(table[table["call"]], promoters, calls, labels, store)
    markers = members[members.pop("passing")]
    centres = figures.trimean[:, markers.pop("row")]
    there = {
        name: replication.one_per_patient(
            stores[name].sheet, settings["group"], labels, settings["replicate_patients"][name]
        )
        for name in settings["replicate"]
    }
    replicated = [
        replication.replicate_probes(markers, centres, labels, stores[name], codes)
        for name, codes in there.items()
    ]
    replicated_probes, replicated_promoters = replication.replicate_promoters(replicated)

    top = tables.top_of_each_level(table, settings["loci"])
    loci = tables.member_probes(top, promoters, calls, labels, store)
    loci["pos"] = store.annotation["pos"].to_numpy()[loci["row"]]
    rows, limma = (
        _compared_rows(promoters, calls, len(design.codes)),
        probes.limma_significant(figures, rule.alpha),
    )
    found = {
        "promoters": table,
        "probes": probes.probe_table(store.probes, figures, labels),
        "markers": markers.assign(**{f"trimean_{x}": centres[at] for at, x in enumerate(labels)}),
        "chance": chance,
        "coverage": every.table["n_probes"]
        .value_counts()
        .sort_index()
        .rename("promoters")
        .reset_index(),
        "shapes": probes.shape_table(figures, labels),
        "parametric": parametric_table(
            read(rows), design.codes, figures, rows, rule.alpha, rule.delta
        ),
        "overlap": tables.overlap_table(
            promoters, calls, labels, limma, settings["regions"], store
        ),
        "replication": replicated_promoters,
        "replication_probes": replicated_probes,
        "loci": tables.sample_values(loci, store, design),
        "heat_map": tables.heat_map_table(table, promoters, calls, store, design),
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
        "replicates": {name: _about_replicate(codes, design) for name, codes in there.items()},
    }
