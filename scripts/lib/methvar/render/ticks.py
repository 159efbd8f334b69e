"""Has an axis work out its ticks once for each place that the layout gives it.

Matplotlib does so anew for the label, the title, the spine and the margin, in every pass.
"""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure


def remember_ticks(figure: Figure) -> None:
    """For a figure that is complete, since only a change of place or limits is noticed."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        for name in {"_update_ticks", "_get_ticklabel_bboxes"}.intersection(dir(type(axis))):
            setattr(axis, name, _until_moved(axis, getattr(axis, name)))


def _until_moved(axis: Any, work: Callable[..., Any]) -> Callable[..., Any]:
    last: list[Any] = [None, None]

    def remembered(*arguments: Any, **options: Any) -> Any:
        # Axes that share their ticks take the number of them from the size of one.
        deciding = (axis.get_major_locator().axis or axis).axes
        places = axis.axes.bbox.bounds, deciding.bbox.bounds, axis.axes.viewLim.bounds
        if last[0] != (state := (places, arguments, options)):
            last[:] = state, work(*arguments, **options)
        return last[1]

    return remembered
