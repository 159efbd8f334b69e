"""Gives a simulation its study's defaults, and checks it against the cohort that is its noise."""

from methvar.analyses.context import Context
from methvar.analyses.simulations.diffvar import GRID_PROBES
from methvar.analyses.simulations.noise import noise_columns
from methvar.engine.design import Settings
from methvar.errors import InputError, listing

DEFAULTS: dict[str, Settings] = {
    "variability": {"runs": 100, "probes": 6000, "samples": [50]},
    "diffvar": {"runs": 100, "probes": 10_000, "samples": list(range(10, 101, 10))},
    "methylight": {"runs": 10_000, "samples": [100]},
    "planner": {"runs": 20, "probes": 5000, "samples": [10, 20, 40, 80], "permutations": 200}
    | {"effect": 0.2, "carriers": 0.2, "affected": 0.05, "power": 0.8},
}
_OPTIONAL = {"diffvar": ("cohort", "where"), "planner": ("cohort", "where", "methods")}
MAX_VALUES = 25_000_000


def check(name: str, settings: Settings, context: Context) -> None:
    study = settings["study"]
    known = [*DEFAULTS[study], *_OPTIONAL.get(study, ())]
    if stray := [key for key in settings if key not in ("study", *known)]:
        raise InputError(f"the {study} study takes no {listing(stray)}, only {listing(known, 20)}.")
    settings |= DEFAULTS[study] | settings
    settings["samples"] = sorted(settings["samples"])
    probes = settings.get("probes", 1) * (GRID_PROBES if study == "diffvar" else 1)
    if probes * 2 * settings["samples"][-1] > MAX_VALUES:
        raise InputError(f"a run would hold over {MAX_VALUES:,} values. Lower `probes`.")
    if "cohort" not in settings:
        if study == "planner" or "where" in settings:
            raise InputError("add `cohort`, whose samples are the noise.")
        return
    cohort = context.entry("cohorts", settings["cohort"])
    settings.setdefault("where", {})
    settings |= {key: cohort[key] for key in ("patient",) if key in cohort}
    if sheet := context.sheets.get(settings["cohort"]):
        noise_columns(sheet, settings)
