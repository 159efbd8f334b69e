"""Gives each group one colour for the whole study."""

from collections.abc import Iterator
from itertools import chain, islice

from methvar.analyses.context import Context
from methvar.render.palette import GROUP_COLOURS, colours
from methvar.workflow.sections import entries

# Each family of sections deals from its own place in the palette, so that a new comparison does
# not recolour, and so redraw, the subtypes of the promoters.
_FAMILIES = (
    (0, ("comparisons", "regions", "field_defects")),
    (3, ("promoters", "classifiers")),
    (0, ("simulations",)),
    (0, ("methylight",)),
)


def _groups(section: str, name: str, context: Context) -> list[str]:
    """Those that the figures of one folder can show side by side."""
    settings, keys = entries(context.study, section)[name], [(section, name)]
    if section == "simulations":
        return [] if settings["study"] == "methylight" else ["control", "case"]
    if section == "regions":
        keys = [("comparisons", name)]
    if section == "field_defects":
        stages = (settings["discovery"], *settings["later"], *settings["validate"])
        keys = [("comparisons", stage) for stage in stages]
    return [
        label for key in keys if key in context.designs for label in context.designs[key].labels
    ]


def _unused_first(start: int, used: set[str]) -> Iterator[str]:
    safe = islice(colours(start), len(GROUP_COLOURS))
    return chain((colour for colour in safe if colour not in used), colours(start))


def group_colours(context: Context) -> dict[str, dict[str, dict[str, str]]]:
    """By section, name and group. A folder gets its own groups only: no other can redraw it."""
    shown = {
        section: {name: _groups(section, name, context) for name in entries(context.study, section)}
        for _, sections in _FAMILIES
        for section in sections
    }
    together = [groups for folders in shown.values() for groups in folders.values()]
    given: dict[str, str] = {}
    for start, sections in _FAMILIES:
        family = [group for key in sections for groups in shown[key].values() for group in groups]
        for group in family:
            if group not in given:
                beside = {given.get(other) for own in together if group in own for other in own}
                used = {given[other] for other in family if other in given}
                given[group] = next(c for c in _unused_first(start, used) if c not in beside)
    return {
        section: {name: {group: given[group] for group in own} for name, own in folders.items()}
        for section, folders in shown.items()
    }
