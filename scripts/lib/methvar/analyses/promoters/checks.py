"""Checks an analysis of promoters against its cohorts."""

from pathlib import Path

from methvar.analyses.context import Context
from methvar.analyses.promoters.replication import shared_levels
from methvar.digests import fingerprint
from methvar.engine.design import Settings
from methvar.engine.levels import level_design
from methvar.errors import InputError, placed
from methvar.workflow.study.cohorts import check_own_file


def check(name: str, settings: Settings, context: Context) -> None:
    cohort = context.entry("cohorts", settings["cohort"])
    settings |= {key: cohort[key] for key in ("patient", "batches") if key in cohort}
    with placed("regions"):
        regions = settings["regions"].items()
        settings["regions"] = {key: check_own_file(file, context.study) for key, file in regions}
        settings["regions_digest"] = fingerprint(map(Path, settings["regions"].values()))
    with placed("replicate"):
        others = settings["replicate"]
        settings["replicate_patients"] = {
            other: context.entry("cohorts", other).get("patient") for other in others
        }
    if not (sheet := context.sheets.get(settings["cohort"])):
        return
    design = context.designs["promoters", name] = level_design(settings, sheet)
    for other in others:
        with placed("replicate"):
            if other == settings["cohort"]:
                raise InputError(f"'{other}' is the cohort itself. Name another.")
            if other in context.sheets:
                shared_levels(context.sheets[other], settings["group"], design.labels)
