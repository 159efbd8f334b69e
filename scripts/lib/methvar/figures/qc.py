"""The figures of a cohort's quality control."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import BoundaryNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter

from methvar.figures import style
from methvar.figures.style import CHANCE, INK, SELECTED, notice, panels, shortened
from methvar.io.results import Results

_COLOURS = {"kept": style.NEUTRAL, "flagged": SELECTED, "removed": "#D55E00"}
_MOST_LABELS, _MOST_COLUMNS = 6, 40


def _samples(results: Results) -> pd.DataFrame:
    table = results.table("samples.tsv")
    marks = [table["removed"].notna(), table["flags"].notna()]
    return table.assign(standing=np.select(marks, ["removed", "flagged"], "kept"))


def _dots(axes: Axes, x: np.ndarray, y: pd.Series, samples: pd.DataFrame) -> None:
    """Samples coloured by their standing, the first few odd ones named."""
    axes.scatter(x, y, 12, samples["standing"].map(_COLOURS), lw=0, clip_on=False, zorder=3)
    for at in np.flatnonzero(samples["standing"] != "kept")[:_MOST_LABELS]:
        name = shortened(samples["sample"].iloc[at], 20)
        side = -1 if x[at] > (x.min() + x.max()) / 2 else 1
        place: dict[str, Any] = {"xytext": (4 * side, 2), "ha": "left" if side > 0 else "right"}
        axes.annotate(name, (x[at], y.iloc[at]), textcoords="offset points", fontsize=6, **place)


def densities(results: Results) -> Figure:
    table = results.table("densities.tsv").set_index("sample")
    standing = _samples(results).set_index("sample")["standing"][table.index]
    figure, (axes,) = panels(1, 1, 2.3)
    x = table.columns.astype(float)
    for name, colour in _COLOURS.items():
        lines = [np.column_stack([x, row]) for row in table[standing == name].to_numpy()]
        if lines:
            alpha = float(np.clip(8 / len(lines), 0.15, 0.9)) if name == "kept" else 1
            axes.add_collection(LineCollection(lines, colors=colour, alpha=alpha, lw=0.7))
            axes.plot([], [], color=colour, label=f"{name} ({len(lines):,})")
    axes.autoscale()
    axes.set(xlim=(0, 1), ylim=(0, None), xlabel="Methylation (β)", ylabel="Density")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def arrays(results: Results) -> Figure:
    samples, filters = (
        _samples(results),
        results.facts["store"]["provenance"]["settings"]["filters"],
    )
    measures = {
        "failed_share": ("Probes that failed detection", filters["sample_failures"]),
        "conversion": ("Bisulfite conversion", results.facts["limits"]["conversion"]),
    }
    measures = {name: parts for name, parts in measures.items() if samples[name].notna().any()}
    if not measures:
        return notice("The source has no detection p-values or control probes.")
    figure, all_axes = panels(len(measures), 2, 2.1)
    for axes, (name, (title, limit)) in zip(all_axes, measures.items(), strict=True):
        ordered = samples.dropna(subset=name).sort_values(name)
        beyond = ordered[name] > limit if name == "failed_share" else ordered[name] < limit
        ordered["standing"] = ordered["standing"].where(beyond, "kept")
        _dots(axes, np.arange(1, len(ordered) + 1), ordered[name], ordered)
        axes.axhline(limit, color=INK, ls="--", lw=0.8)
        axes.set(
            title=title, xlabel="Samples, from lowest to highest", xlim=(0.5, len(ordered) + 0.5)
        )
        axes.set(ylim=(0, None) if name == "failed_share" else (None, 1))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def sex(results: Results) -> Figure:
    samples = _samples(results).dropna(subset="x_ratio")
    if samples.empty:
        return notice("Sex was not predicted: that needs 100 probes known to lie on chromosome X.")
    figure, (axes,) = panels(1, 1, 1.9)
    stated = samples["stated_sex"].astype("str").fillna("not stated")
    differs = samples["flags"].astype("str").str.contains("sex", na=False)
    samples["standing"] = np.where(differs, "flagged", "kept")
    codes, names = pd.factorize(stated, sort=True)
    _dots(
        axes,
        samples["x_ratio"].to_numpy(),
        pd.Series(codes + np.linspace(-0.25, 0.25, len(codes))),
        samples,
    )
    axes.axvspan(*results.facts["limits"]["sex"], color="#EEEEEE", lw=0)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlim=(0, max(1.1, 1.15 * samples["x_ratio"].max())), ylim=(-0.6, len(names) - 0.4))
    axes.set(
        xlabel="Unmethylated probes on X, relative to the other chromosomes", ylabel="Stated sex"
    )
    axes.set_title("← female", loc="left")
    axes.set_title("male →", loc="right")
    return figure


def identity(results: Results) -> Figure:
    pairs, unrelated = results.table("identity.tsv"), np.array(results.facts["unrelated_agreement"])
    if pairs.empty and not unrelated.any():
        return notice("Identity was not checked: that needs two samples and 12 SNP (rs) probes.")
    figure, (axes,) = panels(1, 1, 1.9)
    edges, duplicate = np.linspace(0, 1, len(unrelated) + 1), pairs["verdict"] == "duplicate"
    layers = {
        "different individuals": (unrelated, CHANCE),
        "same patient in the sheet": (
            np.histogram(pairs["agreement"][~duplicate], edges)[0],
            _COLOURS["kept"],
        ),
        "unexpected match": (
            np.histogram(pairs["agreement"][duplicate], edges)[0],
            _COLOURS["removed"],
        ),
    }
    for shift, (label, (counts, colour)) in enumerate(layers.items()):
        if counts.any():
            width = (0.046, 0.032, 0.018)[shift]
            axes.bar(
                edges[:-1] + 0.025, counts, width, color=colour, label=f"{label} ({counts.sum():,})"
            )
    for limit in results.facts["limits"]["identity"]:
        axes.axvline(limit, color=INK, ls="--", lw=0.8)
    axes.set(
        yscale="log",
        xlim=(0, 1),
        xlabel="SNP probes with the same genotype",
        ylabel="Pairs of samples",
    )
    axes.set_ylim(0.6, max(12, axes.get_ylim()[1]))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set(major_formatter=style.COUNTS, minor_locator=NullLocator())
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def components(results: Results) -> Figure:
    table, shares = results.table("associations.tsv"), results.facts["shares"]
    if not shares:
        return notice("The samples do not vary, so there are no components.")
    q = table.pivot_table("q", "column", "component", sort=False)
    q = q[q.min(axis=1).rank(method="first") <= _MOST_COLUMNS]
    figure = Figure(figsize=(style.WIDTH, 2 + 0.22 * len(q)))
    grid = figure.add_gridspec(2, 1, height_ratios=[1, max(0.22 * len(q), 0.01)])
    bars = figure.add_subplot(grid[0])
    places = np.arange(1, len(shares) + 1)
    bars.bar(places, shares, 0.7, color=_COLOURS["kept"])
    bars.axhline(results.facts["chance_share"], color=INK, ls="--", lw=0.8)
    bars.set(ylabel="Variance", xticks=places, xlim=(0.5, len(shares) + 0.5))
    bars.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if q.empty:
        bars.set_xlabel("Component (the sheet has no column that can be tested against them)")
        return figure
    heat = figure.add_subplot(grid[1], sharex=bars)
    scale = BoundaryNorm([0, 1e-10, 1e-5, 0.01, 0.05, 1.001], 5)
    colours = colormaps["OrRd_r"].resampled(5).with_extremes(bad="white")
    mesh = heat.pcolormesh(q.columns, range(len(q)), q, cmap=colours, norm=scale, ec="white", lw=1)
    heat.set_yticks(range(len(q)), [shortened(name) for name in q.index])
    heat.set(xlabel="Component", ylim=(len(q) - 0.5, -0.5))
    key = figure.colorbar(mesh, ax=[bars, heat], label="q-value", shrink=0.8, aspect=14)
    key.set_ticks(list(scale.boundaries[1:-1]), labels=["1e-10", "1e-5", "0.01", "0.05"])
    return figure
