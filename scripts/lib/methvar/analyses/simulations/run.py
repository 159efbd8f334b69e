"""One simulation, from its settings to its tables."""

import pandas as pd

from methvar.analyses.simulations import diffvar, methylight, planner, variability
from methvar.analyses.simulations.noise import Noise
from methvar.engine.design import Settings
from methvar.io.store import Store

_KINDS = {
    "variability": "five tests of variability",
    "diffvar": "DiffVar against the F and Bartlett tests",
    "methylight": "weighted regression of MethyLight values",
    "planner": "power and FDR by sample size",
}


def simulate(
    settings: Settings, store: Store | None, seed: int, threads: int = 1
) -> tuple[dict[str, pd.DataFrame], Settings]:
    study, noise = settings["study"], Noise(store, settings, seed) if store else None
    facts: Settings = {"settings": settings, "kind": _KINDS[study], "simulated": True}
    if noise and store:
        facts["noise"] = {"samples": noise.samples, "probes": noise.probes}
        facts["noise"]["simulated"] = store.simulated
    if study == "planner" and noise:
        rates, examples = planner.simulate(settings, seed, threads, noise)
        facts["plan"] = planner.recommendations(rates, settings["power"])
    elif study == "diffvar":
        rates, examples = diffvar.simulate(settings, seed, threads, noise)
    else:
        paper = variability if study == "variability" else methylight
        rates, examples = paper.simulate(settings, seed, threads)
    return {"rates": rates, "examples": examples}, facts
