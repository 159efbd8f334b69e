"""Checks a progression against the comparisons that it names."""

from methvar.analyses.context import Context, Planned
from methvar.analyses.progression.candidates import DIRECTIONS
from methvar.analyses.progression.settings import ProgressionSettings
from methvar.errors import InputError


def check(name: str, settings: ProgressionSettings, context: Context) -> Planned:
    stages = context.stages([settings.discovery, *settings.later])
    if settings.discovery in settings.later:
        raise InputError(f"'{settings.discovery}' is the discovery. Remove it from `later`.")
    cells = {"later": settings.later, "top": settings.top, "direction": list(DIRECTIONS)}
    if discovery := context.planned.get(("comparisons", settings.discovery)):
        cells |= discovery.cells
    return Planned(settings, stages=stages, cells=cells)
