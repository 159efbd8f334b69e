"""The regions of one comparison, from its settings to its results."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.regions.average import average_store
from methvar.analyses.regions.combine import combine
from methvar.analyses.regions.sets import match, read_sets, testable
from methvar.engine.comparison import Comparison, Plan
from methvar.engine.design import Design, Settings
from methvar.engine.from_sheet import build_design
from methvar.engine.membership import ProbeMap, Regions
from methvar.engine.methods.base import Method
from methvar.engine.methods.registry import chosen_methods
from methvar.engine.observe import observe
from methvar.engine.permute import draw_permutations
from methvar.engine.withholding import withheld_methods
from methvar.errors import placed
from methvar.io.store import Store
from methvar.progress import logger


@dataclass(frozen=True)
class TestedSet:
    """`approaches` holds `average` and `brown`, each as a comparison with a row per region."""

    regions: Regions
    match: dict[str, Any]
    approaches: dict[str, Comparison]
    scales: pd.DataFrame


@dataclass(frozen=True)
class RegionResults:
    settings: Settings
    store: Store
    design: Design
    methods: list[Method]
    withheld: dict[str, str]
    permutations: int
    sets: dict[str, TestedSet]


def compare_regions(
    store: Store, settings: Settings, seed: int, threads: int = 1, scratch: Path | None = None
) -> RegionResults:
    """The averages wait in a temporary folder inside `scratch`."""
    own = settings["regions"]
    intervals = read_sets(store, own)
    design = build_design(settings, store.sheet)
    methods, moves = (
        chosen_methods(settings, design),
        draw_permutations(store, design, settings, seed),
    )
    withheld = withheld_methods(store, design, methods)
    # On all probes, so that the moderated tests give the comparison's own p-values.
    test_results = observe(store, design, methods, lambda block: {}, threads).test_results
    tested = np.any([result.tested for result in test_results.values()], axis=0)
    every, usable = ProbeMap(store.annotation), ProbeMap(store.annotation[tested])
    sets = {}
    for name, table in intervals.items():
        with placed(f"regions, {name}"):
            regions = testable(table, usable, own["min_probes"])
        logger.info(f"{name}: testing {len(regions.table):,} regions")
        with TemporaryDirectory(dir=scratch, prefix=".averages-") as folder:
            averages = average_store(store, design, regions, Path(folder))
            plan = Plan(averages, settings | {"permutations": len(moves)}, withheld)
            average = replace(plan.run(seed, threads), both_scales=None)
        combined = combine(store, regions, methods, test_results, moves, own["agreement"], threads)
        chances = {name: combined.chances[name] for name in average.chances}
        brown = replace(average, test_results=combined.test_results, chances=chances)
        approaches = {"average": average, "brown": brown}
        sets[name] = TestedSet(regions, match(table, every, regions), approaches, combined.scales)
    return RegionResults(settings, store, design, methods, withheld, len(moves), sets)
