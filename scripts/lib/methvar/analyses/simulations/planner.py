"""How many samples, and which test: effects planted in a cohort's own noise."""

from functools import partial

import numpy as np
import pandas as pd

from methvar.analyses.simulations.noise import Noise
from methvar.analyses.simulations.settings import PlannerSettings
from methvar.analyses.simulations.trial import Row, Trial, discoveries, example_table, run_all
from methvar.engine.methods.registry import BY_DEFAULT, METHODS
from methvar.engine.permute import Tallies
from methvar.engine.settings import ComparisonSettings
from methvar.io.store import InMemory
from methvar.stats.arrays import Array, zero_filled

_AS_IN_A_COMPARISON = ComparisonSettings(cohort="any")
FDR = _AS_IN_A_COMPARISON.fdr


def plant(betas: Array, settings: PlannerSettings, rng: np.random.Generator) -> Array:
    """Moves the carriers of the first probes towards the opposite state; returns those probes."""
    rows, size = max(1, round(settings.affected * len(betas))), betas.shape[1] // 2
    leaning = zero_filled(betas[:rows] - 0.5).sum(axis=1, keepdims=True)
    carriers = rng.random((rows, size)) < settings.carriers
    change = carriers * np.where(leaning < 0, settings.effect, -settings.effect)
    betas[:rows, size:] = np.clip(betas[:rows, size:] + change, 0, 1)
    return np.arange(len(betas)) < rows


def _run(
    trial: Trial, noise: Noise, settings: PlannerSettings, rng: np.random.Generator
) -> list[Row]:
    betas = noise.draw(trial.size, rng)
    planted = plant(betas, settings, rng)
    test_results = trial.test(betas)
    permutations = trial.design.permutations(settings.permutations, rng)
    tallies = Tallies(trial.design, trial.methods, test_results, permutations)
    tallies.permute(InMemory(betas), 1)
    chances = tallies.chances()
    return [
        trial.cell("plan", kind, method, measure) | {"value": value}
        for method, result in test_results.items()
        for kind, kept in {"selected": True, "significant": chances[method].fdr[:] <= FDR}.items()
        for measure, value in discoveries(result.selected & kept, planted).items()
    ]


def simulate(
    settings: PlannerSettings, seed: int, threads: int, noise: Noise
) -> tuple[pd.DataFrame, pd.DataFrame]:
    names = settings.methods or [method.name for method in BY_DEFAULT]
    tests = {METHODS[name].title: (name, getattr(_AS_IN_A_COMPARISON, name)) for name in names}
    sizes, rng = settings.samples, np.random.default_rng(seed)
    runs = [partial(_run, Trial(size, tests), noise, settings) for size in sizes] * settings.runs
    betas = noise.draw(sizes[len(sizes) // 2], rng)
    planted = min(plant(betas, settings, rng).sum(), 3)
    shown = {"no change": -1} | {f"planted probe {row + 1}": row for row in range(planted)}
    return run_all(runs, seed, threads), example_table(betas, shown)


def recommendations(rates: pd.DataFrame, power: float) -> list[Row]:
    """For each method's significant probes: the smallest size that has the power, or the largest.

    Best first. A method whose true FDR is clearly above the nominal one is not `enough`.
    """
    table = rates.query("scenario == 'significant'").set_index(["measure", "method", "samples"])
    table = table.sort_index()
    found = table.loc["power", ["value", "low", "high"]].rename(columns={"value": "power"})
    found["fdr"] = table.loc["fdr", "value"]
    found["enough"] = (found["power"] >= power) & (table.loc["fdr", "low"] <= FDR)
    found = found.reset_index()
    fitting = found[found["enough"]].sort_values(["samples", "power"], ascending=[True, False])
    largest = found[found["samples"] == found["samples"].max()]
    ranked = pd.concat([fitting, largest.sort_values("power", ascending=False)])
    return ranked.drop_duplicates("method").to_dict("records")
