"""One simulation, from its settings to its tables."""

from typing import Any

import pandas as pd

from methvar.analyses.simulations import diffvar, methylight, planner, variability
from methvar.analyses.simulations.noise import Noise
from methvar.analyses.simulations.settings import (
    ArraySimulation,
    CheckedSimulation,
    PlannerSettings,
)
from methvar.io.store import Store

_KINDS = {
    "variability": "five tests of variability",
    "diffvar": "DiffVar against the F and Bartlett tests",
    "methylight": "weighted regression of MethyLight values",
    "planner": "power and FDR by sample size",
}


def simulate(
    settings: CheckedSimulation, store: Store | None, seed: int, threads: int = 1
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    facts = {"settings": settings, "kind": _KINDS[settings.study], "simulated": True}
    noise = Noise(store, ArraySimulation.of(settings), seed) if store else None
    if noise:
        facts["noise"] = {key: getattr(noise, key) for key in ("samples", "probes", "simulated")}
    if settings.study == "planner" and noise:
        plan = PlannerSettings.of(settings)
        rates, examples = planner.simulate(plan, seed, threads, noise)
        facts["plan"] = planner.recommendations(rates, plan.power)
    elif settings.study == "diffvar":
        rates, examples = diffvar.simulate(ArraySimulation.of(settings), seed, threads, noise)
    elif settings.study == "variability":
        rates, examples = variability.simulate(ArraySimulation.of(settings), seed, threads)
    else:
        rates, examples = methylight.simulate(settings, seed, threads)
    return {"rates": rates, "examples": examples}, facts
