"""Checks a progression against the comparisons that it names."""

from methvar.analyses.context import Context
from methvar.engine.design import Settings
from methvar.errors import InputError

_OF_NO_EFFECT = ("permutations", "fdr", "overlap_top", "batches", "regions")


def require_two_groups(comparison: str, context: Context) -> None:
    context.entry("comparisons", comparison)
    design = context.designs.get(("comparisons", comparison))
    if design and design.kind != "two groups":
        raise InputError(f"'{comparison}' tests {design.kind}, but two groups are needed here.")


def check(name: str, settings: Settings, context: Context) -> None:
    for comparison in (settings["discovery"], *settings["later"]):
        require_two_groups(comparison, context)
    if settings["discovery"] in settings["later"]:
        raise InputError(f"'{settings['discovery']}' is the discovery. Remove it from `later`.")


def stage_settings(study: Settings, comparisons: list[str]) -> dict[str, Settings]:
    """Without the settings that only the comparison's own tables depend on."""
    return {
        name: {k: v for k, v in study["comparisons"][name].items() if k not in _OF_NO_EFFECT}
        for name in comparisons
    }
