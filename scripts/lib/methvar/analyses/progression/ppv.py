"""Do a comparison's top hypervariable probes move further the same way in later disease?"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from methvar.analyses.comparison.block import Block, mean_t
from methvar.analyses.comparison.design import Design, Settings, build_design
from methvar.analyses.comparison.methods.registry import chosen_methods
from methvar.analyses.comparison.observe import observe
from methvar.analyses.progression.sharing import halvings, individuals
from methvar.errors import InputError
from methvar.io.store import Store
from methvar.progress import reporting
from methvar.stats.arrays import Array
from methvar.stats.proportions import matched_share, matching_cells, wilson_interval

DIRECTIONS = {"hyper": 1, "hypo": -1}


@dataclass(frozen=True)
class Stage:
    """A comparison on its own samples, or on a part of them."""

    store: Store
    settings: Settings
    design: Design

    def part(self, keep: Array) -> "Stage":
        return replace(self, design=self.design.subset(keep))


def open_stage(store: Store, settings: Settings) -> Stage:
    return Stage(store, settings, build_design(settings, store.sheet))


class Candidates(NamedTuple):
    """Hypervariable probes by method and direction, best first; and all probes' controls."""

    ranked: dict[tuple[str, str], Array]
    control_mean: Array
    control_sd: Array


def _discover(stage: Stage, threads: int) -> Candidates:
    def describe(block: Block) -> dict[str, Array]:
        moments = block.beta.spread_moments
        return {
            "shift": moments.difference,
            "beta": block.beta.log2_var_ratio,
            "m": block.m.log2_var_ratio,
            "mean": moments.mean[0],
            "sd": np.sqrt(np.where(block.beta.testable, moments.variance[0], np.nan)),
        }

    methods = chosen_methods(stage.settings, stage.design)
    observed = observe(stage.store, stage.design, methods, describe, threads)
    figures, ranked = observed.figures, {}
    for method in methods:
        rank = observed.outcomes[method.name].rank
        for direction, sign in DIRECTIONS.items():
            offered = (rank > 0) & (figures[method.scale] > 0) & (sign * figures["shift"] > 0)
            rows = np.flatnonzero(offered)
            ranked[method.name, direction] = rows[np.argsort(rank[rows])]
    return Candidates(ranked, figures["mean"], figures["sd"])


def _later_t(stage: Stage, places: Array, threads: int) -> Array:
    """For each discovery probe, given its place in the later store (-1 if it has none)."""

    def describe(block: Block) -> dict[str, Array]:
        return {"t": np.where(block.beta.testable, mean_t(stage.design, block.beta)[0], np.nan)}

    t = observe(stage.store, stage.design, [], describe, threads).figures["t"]
    return np.where(places >= 0, t[places], np.nan)


def _tally(candidates: Candidates, t: Array, settings: Settings) -> pd.DataFrame:
    """Among each list's top probes: how many there are, progress, and would if drawn at random."""
    usable = ~np.isnan(t) & ~np.isnan(candidates.control_sd)
    cells = matching_cells(candidates.control_mean[usable], candidates.control_sd[usable])
    rows = []
    for (method, direction), ranked in candidates.ranked.items():
        progresses = DIRECTIONS[direction] * t > settings["t"]
        random = np.zeros(len(t))
        random[usable] = matched_share(progresses[usable], cells)
        for top in settings["top"]:
            best = ranked[usable[ranked]][:top]
            rows.append(
                [method, direction, top, len(best), progresses[best].sum(), random[best].sum()]
            )
    columns = ["method", "direction", "top", "n", "progress", "random"]
    return pd.DataFrame(rows, columns=columns).set_index(columns[:3])


def _ppv_rows(honest: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """`honest` is the mean tally over splits, so a split weighs by the probes it offers."""
    table = pd.DataFrame({"n": np.ceil(honest["n"]).astype(int)})
    table["ppv"] = honest["progress"] / honest["n"]
    bounds = [
        wilson_interval(share, n) if n else (np.nan, np.nan)
        for share, n in zip(table["ppv"], table["n"], strict=True)
    ]
    table[["low", "high"]] = bounds
    table["baseline"] = honest["random"] / honest["n"]
    table["ppv_published"] = published["progress"] / published["n"]
    table["n_published"] = published["n"]
    return table


class _Validation:
    """One later comparison, set against the discovery."""

    def __init__(self, name: str, discovery: Stage, later: Stage, settings: Settings) -> None:
        self.later, self.settings = later, settings
        self.places = later.store.probes.get_indexer(discovery.store.probes)
        if (self.places < 0).all():
            raise InputError(
                f"'{name}' and the discovery have no probe in common: one has ids such as "
                f"'{later.store.probes[0]}', the other '{discovery.store.probes[0]}'. Use cohorts "
                "with the same kind of probe id."
            )
        stages = discovery, later
        cohorts = ["" if settings["shared_ids"] else stage.settings["cohort"] for stage in stages]
        self.earlier_people, self.people = individuals([s.design for s in stages], cohorts)
        self.shared = np.intersect1d(self.earlier_people, self.people)

    def tally(self, candidates: Candidates, without: Array, threads: int) -> pd.DataFrame:
        stage = self.later.part(~np.isin(self.people, without))
        return _tally(candidates, _later_t(stage, self.places, threads), self.settings)


def _split_tallies(
    discovery: Stage, validations: dict[str, _Validation], seed: int, threads: int
) -> dict[str, list[pd.DataFrame]]:
    """For later comparisons that share the same individuals, so one discovery serves them all.

    A split that leaves either side too small, or confounded, is passed over.
    """
    first = next(iter(validations.values()))
    people, splits = first.earlier_people, first.settings["splits"]
    halves = halvings(discovery.design, people, first.shared, np.random.default_rng(seed))
    tallies = defaultdict(list)
    for half in reporting(islice(halves, splits), lambda done: f"split {done} of {splits}"):
        with suppress(InputError):
            keep = np.isin(people, half) | ~np.isin(people, first.shared)
            candidates = _discover(discovery.part(keep), threads)
            for name, validation in validations.items():
                with suppress(InputError):
                    without = validation.earlier_people[keep]
                    tallies[name].append(validation.tally(candidates, without, threads))
    return tallies


def progression(
    discovery: Stage, laters: dict[str, Stage], settings: Settings, seed: int, threads: int = 1
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The PPV table, and the facts that the report states beside it."""
    validations = {name: _Validation(name, discovery, laters[name], settings) for name in laters}
    sharing: dict[bytes, dict[str, _Validation]] = defaultdict(dict)
    for name, validation in validations.items():
        if len(validation.shared):
            key = np.isin(validation.earlier_people, validation.shared).tobytes()
            sharing[key][name] = validation
    splits: dict[str, list[pd.DataFrame]] = {}
    for alike in sharing.values():
        splits |= _split_tallies(discovery, alike, seed, threads)

    candidates, tables, facts = _discover(discovery, threads), {}, {}
    for name, validation in validations.items():
        published = validation.tally(candidates, np.empty(0), threads)
        tallies = splits.get(name, []) if len(validation.shared) else [published]
        tables[name] = _ppv_rows(sum(tallies, 0 * published) / max(len(tallies), 1), published)
        facts[name] = {
            "groups": validation.later.design.labels,
            "shared_individuals": len(validation.shared),
            "splits": len(splits.get(name, [])),
            "common_probes": (validation.places >= 0).sum(),
        }
    methods = chosen_methods(discovery.settings, discovery.design)
    stores = [stage.store for stage in (discovery, *laters.values())]
    return pd.concat(tables, names=["later"]).reset_index(), {
        "settings": settings,
        "simulated": any(store.simulated for store in stores),
        "groups": discovery.design.labels,
        "kind": discovery.design.kind,
        "methods": {method.name: {"title": method.title} for method in methods},
        "later": facts,
    }
