"""Checks the regions that a comparison asks for."""

import re
from pathlib import Path

from methvar.analyses.context import Context, Needs, Planned
from methvar.analyses.regions.sets import NO_ISLANDS, bed_intervals
from methvar.analyses.regions.settings import CheckedRegions, RegionSets, RegionsSettings
from methvar.errors import InputError, Problems
from methvar.io.annotation.own import OwnFiles, open_own

_SET_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,59}", re.ASCII)


def _own_annotation(cohort: str, context: Context) -> OwnFiles | None:
    """None if the cohort has a mistake of its own, or its files are yet to be simulated."""
    if not (wiring := context.wiring.get(cohort)) or wiring.store_settings.simulated:
        return None
    return open_own(wiring.store_settings.own_annotation)


def _check_names(regions: RegionSets) -> None:
    names = regions.names
    if not names:
        raise InputError(
            "ask for `de_novo: true`, `promoters: true`, `islands: true` or `bed: {NAME: FILE}`."
        )
    for name in names:
        if not _SET_NAME.fullmatch(name):
            raise InputError(
                f"'{name}' goes into file names. Use up to 60 letters, digits and _ . -, and "
                "begin with a letter or digit."
            )
    if len({name.casefold() for name in names}) < len(names):
        raise InputError("two sets' names differ only by letter case. Rename one.")
    if regions.promoters and "promoters" in regions.bed:
        raise InputError("a BED file is named 'promoters' too. Rename it, or remove `promoters`.")


def is_asked_for(settings: RegionsSettings) -> bool:
    """Also where nothing is, so that the check can say so."""
    regions = settings.regions
    return regions is not None and bool(regions.names or not regions.de_novo)


def needs(settings: RegionsSettings, context: Context) -> Needs:
    has_promoters = settings.regions and settings.regions.promoters
    return {settings.cohort: {"positions", "tss"} if has_promoters else {"positions"}}


def check(name: str, settings: RegionsSettings, context: Context) -> Planned:
    checked, problems = CheckedRegions.of(context.comparison(name), settings), Problems()
    regions, own = checked.regions, _own_annotation(settings.cohort, context)
    with problems.at("regions"):
        _check_names(regions)
    for key, file in regions.bed.items():
        with problems.at(f"regions.bed.{key}"):
            bed_intervals(Path(context.own_file(file)), own.build if own else None)
    if own and "positions" in own.gives and regions.islands and "islands" not in regions.bed:
        downloads = context.wiring[settings.cohort].downloads
        if not downloads and not any("island" in file.columns for file in own.probes):
            problems.messages.append(f"regions.islands: {NO_ISLANDS}")
    problems.raise_any()
    design = context.design("comparisons", name)
    checked = checked.but(regions=regions.without("de_novo", "max_gap"))
    return Planned(checked, [settings.cohort], files=list(regions.bed.values()), design=design)
