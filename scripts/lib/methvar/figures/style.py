"""One look for every figure."""

import textwrap
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from methvar.io.results import Results
from methvar.sections import FORMATS, figure_file

# Okabe and Ito's colours, which stay apart for colour-blind readers.
GROUP_COLOURS = ("#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#000000", "#E69F00", "#0072B2")
SELECTED, SIGNIFICANT, CHANCE, INK = "#E69F00", "#0072B2", "#B4B4B4", "#222222"
COUNTS = StrMethodFormatter("{x:,.0f}")
WIDTH = 7.2  # inches: two journal columns

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.frameon": False,
    "figure.titlesize": 9.5,
    "figure.labelsize": 8,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.hspace": 0.08,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # a $ in a user's label is a dollar sign
}


def panels(count: int, columns: int, height: float) -> tuple[Figure, list[Axes]]:
    columns = min(count, columns)
    rows = -(-count // columns)
    figure = Figure(figsize=(WIDTH, rows * height + 0.6))
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def notice(reason: str) -> Figure:
    """Stands in for a figure that has nothing to show."""
    figure = Figure(figsize=(WIDTH, 1))
    figure.text(0.5, 0.4, textwrap.fill(reason, 110), ha="center", va="center", color="#555555")
    return figure


def shortened(label: str, most: int = 32) -> str:
    return label if len(label) <= most else label[: most - 1] + "…"


def group_colours(count: int) -> np.ndarray:
    return np.resize(np.array(GROUP_COLOURS), count)


def strips(axes: Axes, groups: list[tuple[str, pd.Series]]) -> None:
    """A box and every sample's dot, for each group."""
    colours, rng = group_colours(len(groups)), np.random.default_rng(0)
    values = [part.dropna() for _, part in groups]
    axes.boxplot(values, widths=0.6, showfliers=False, medianprops={"color": INK})
    for at, (part, colour) in enumerate(zip(values, colours, strict=True), 1):
        axes.scatter(at + rng.uniform(-0.2, 0.2, len(part)), part, 6, colour, lw=0, zorder=3)
    labels = [
        f"{shortened(name, 16)}\n(n = {len(part)})"
        for (name, _), part in zip(groups, values, strict=True)
    ]
    axes.set_xticks(range(1, len(groups) + 1), labels)


def save_all(results: Results, drawers: Mapping[str, Callable[[Results], Figure]]) -> None:
    heading = f"{results.name}: {results.contrast}"
    heading += " (simulated data)" if results.facts["simulated"] else ""
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        for name, draw in drawers.items():
            figure = draw(results)
            figure.suptitle(textwrap.fill(heading, 90), x=0.01, ha="left", fontweight="bold")
            for extension in FORMATS:
                figure.savefig(figure_file(results.folder, name, extension))
