"""Gives each group one colour for the whole study."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from methvar.analyses.context import Context
from methvar.render.palette import GROUP_COLOURS, Palette, colours
from methvar.workflow.features import FEATURES


def _unused_first(start: int, used: set[str]) -> Iterator[str]:
    safe = islice(colours(start), len(GROUP_COLOURS))
    return chain((colour for colour in safe if colour not in used), colours(start))


def group_colours(context: Context) -> dict[tuple[str, str], dict[str, str]]:
    """By feature and name. A folder gets its own groups only, so that no other can redraw it."""
    shown = {
        key: own.groups or (own.design.labels if own.design else [])
        for key, own in context.planned.items()
    }
    families: dict[Palette, list[str]] = defaultdict(list)
    for (feature, _), groups in shown.items():
        families[FEATURES[feature].palette or Palette(feature)] += groups
    given: dict[str, str] = {}
    for (_, start), family in families.items():
        for group in family:
            if group not in given:
                beside = {given.get(x) for own in shown.values() if group in own for x in own}
                used = {given[other] for other in family if other in given}
                given[group] = next(c for c in _unused_first(start, used) if c not in beside)
    return {key: {group: given[group] for group in groups} for key, groups in shown.items()}
