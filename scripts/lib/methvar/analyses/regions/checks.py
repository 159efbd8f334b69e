"""Checks the regions that a comparison asks for."""

import re
from pathlib import Path

from methvar.analyses.context import Context
from methvar.analyses.regions.sets import NO_ISLANDS, bed_intervals, set_names
from methvar.digests import fingerprint
from methvar.engine.design import Settings
from methvar.errors import InputError, Problems
from methvar.io.annotation.own import OwnFiles, open_own
from methvar.workflow.study.cohorts import check_own_file

_SET_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,59}", re.ASCII)


def _own_annotation(cohort: str, context: Context) -> OwnFiles | None:
    """None if the cohort has a mistake of its own, or its files are yet to be simulated."""
    if cohort not in context.sheets or "simulated" in context.study["cohorts"][cohort]:
        return None
    return open_own(context.study["cohorts"][cohort].get("annotation", {}))


def _check_names(regions: Settings) -> None:
    names = set_names(regions)
    if not names:
        raise InputError("ask for `promoters: true`, `islands: true` or `bed: {NAME: FILE}`.")
    for name in names:
        if not _SET_NAME.fullmatch(name):
            raise InputError(
                f"'{name}' goes into file names. Use up to 60 letters, digits and _ . -, and "
                "begin with a letter or digit."
            )
    if len({name.casefold() for name in names}) < len(names):
        raise InputError("two sets' names differ only by letter case. Rename one.")
    if regions["promoters"] and "promoters" in regions["bed"]:
        raise InputError("a BED file is named 'promoters' too. Rename it, or remove `promoters`.")


def check(name: str, settings: Settings, context: Context) -> None:
    regions, problems = settings["regions"], Problems()
    own = _own_annotation(settings["cohort"], context)
    with problems.at("regions"):
        _check_names(regions)
    for key, file in regions["bed"].items():
        with problems.at(f"regions.bed.{key}"):
            regions["bed"][key] = check_own_file(file, context.study)
            bed_intervals(Path(regions["bed"][key]), own.build if own else None)
    if own and "positions" in own.gives and regions["islands"] and "islands" not in regions["bed"]:
        downloads = context.study["wiring"][settings["cohort"]].downloads
        if not downloads and not any("island" in file.columns for file in own.probes):
            problems.messages.append(f"regions.islands: {NO_ISLANDS}")
    problems.raise_any()
    regions["digest"] = fingerprint(map(Path, regions["bed"].values()))
