"""The figures of a comparison's regions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from methvar.analyses.comparisons.figures import count_axes
from methvar.analyses.regions.text import APPROACHES
from methvar.io.results import Results
from methvar.render import style
from methvar.render.style import CHANCE, INK, SELECTED, SIGNIFICANT, notice, panels, shortened

_BROWN_ONLY = "#CC79A7"


def _legend(figure: Figure, axes: Axes) -> None:
    legend = figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    for handle in legend.legend_handles:
        if isinstance(handle, PathCollection):
            handle.set_sizes([16])


def _title(results: Results, method: str) -> str:
    withheld = results.facts["shuffles"] and method in results.facts["withheld"]
    return results.title(method) + " (withheld)" * bool(withheld)


def chance(results: Results) -> Figure:
    summary = results.table("summary.tsv")
    lists = summary.groupby(["set", "approach"], sort=False)
    figure, all_axes = panels(lists.ngroups, 2, 0.2 * len(results.facts["methods"]) + 0.7)
    for axes, ((name, approach), rows) in zip(all_axes, lists, strict=True):
        places = np.arange(len(rows))
        if results.facts["shuffles"]:
            label = "permutations, up to the 95th percentile"
            axes.barh(places, rows["chance_95"], 0.6, color=CHANCE, label=label)
            axes.plot(
                rows["chance_median"], places, "|", color=INK, ms=10, label="median of permutations"
            )
        axes.plot(rows["selected"], places, "D", color=SELECTED, ms=5.5, label="selected")
        if results.facts["shuffles"]:
            axes.plot(
                rows["significant"], places, "o", color=SIGNIFICANT, ms=3, label="significant"
            )
        titles = [_title(results, method) for method in rows["method"]]
        count_axes(axes, titles, summary["tested"].max(), margin=0.4)
        tested = f"{rows['tested'].max():,} tested"
        axes.set_title(f"{shortened(name, 22)}, {APPROACHES[approach]} ({tested})", loc="left")
    for axes in all_axes[-2:]:
        axes.set_xlabel("Regions")
    _legend(figure, all_axes[0])
    return figure


def _effects(axes: Axes, rows: pd.DataFrame, method: str, call: str) -> None:
    average, brown = (rows[f"{approach}_{method}_{call}"].eq(True) for approach in APPROACHES)
    kinds = [
        (~average & ~brown, CHANCE, f"not {call}"),
        (~average & brown, _BROWN_ONLY, f"{call} by Brown only"),
        (average & ~brown, SELECTED, "on the average only"),
        (average & brown, SIGNIFICANT, "by both"),
    ]
    for kept, colour, label in kinds:
        # A few calls among thousands of regions must still be seen.
        size = np.clip(
            3000 / (len(rows) if colour == CHANCE else max((average | brown).sum(), 1)), 2, 12
        )
        x, y = rows.loc[kept, "delta_beta"], rows.loc[kept, "log2_var_ratio_m"]
        axes.scatter(x, y, size, colour, lw=0, rasterized=True, label=label)
    axes.axhline(0, color=INK, lw=0.4, zorder=0)
    axes.axvline(0, color=INK, lw=0.4, zorder=0)


def effects(results: Results) -> Figure:
    # DiffVar and limma, as in the DiffVar paper, if they ran.
    methods = sorted(results.facts["methods"], key=lambda key: key not in ("diffvar", "limma"))[:2]
    call = "significant" if results.facts["shuffles"] else "selected"
    calls = [f"{approach}_{method}_{call}" for approach in APPROACHES for method in methods]
    columns = ["set", "delta_beta", "log2_var_ratio_m", *calls]
    sets = results.table("regions.tsv.gz", columns).groupby("set", sort=False)
    figure, all_axes = panels(sets.ngroups * len(methods), len(methods), 2.2)
    cells = ((name, rows, method) for name, rows in sets for method in methods)
    for axes, (name, rows, method) in zip(all_axes, cells, strict=True):
        _effects(axes, rows, method, call)
        axes.set_title(f"{shortened(name, 22)}, {_title(results, method)}", loc="left")
    for axes in all_axes[:: len(methods)]:
        axes.set_ylabel("log₂ variance ratio (M-values)")
    for axes in all_axes[-len(methods) :]:
        axes.set_xlabel("Δβ of the region's average")
    _legend(figure, all_axes[0])
    return figure


def _locus(axes: Axes, rows: pd.DataFrame, colours: dict[str, str]) -> None:
    start, first = rows["pos"].min(), rows.iloc[0]
    width = max(rows["pos"].max() - start, 1)
    # The reference comes last, so that its narrow band is not buried.
    for at, (group, colour) in reversed(list(enumerate(colours.items()))):
        values = rows[rows["group"] == group].pivot(
            index=["pos", "probe"], columns="sample", values="beta"
        )
        x = values.index.get_level_values("pos").to_numpy() - start
        x = x + 0.015 * width * (at - (len(colours) - 1) / 2)
        axes.plot(x, values, "o-", color=colour, lw=0.3, ms=1.5, mew=0, alpha=0.5)
        axes.plot(x, values.median(axis=1), color=colour, lw=1.6, zorder=3)
    axes.set(ylim=(-0.02, 1.02), xlabel=f"Bases from {first['chrom']}:{start:,}")
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.xaxis.set_major_formatter(style.COUNTS)
    axes.set_title(f"{shortened(first['set'], 26)}\n{shortened(first['name'], 28)}", loc="left")


def loci(results: Results) -> Figure:
    profiles = results.table("profiles.tsv").groupby("locus")
    if not profiles.ngroups:
        return notice("No region is significant.")
    colours = style.group_colours(results)
    figure, all_axes = panels(profiles.ngroups, 3, 2.1)
    for axes, (_, rows) in zip(all_axes, profiles, strict=True):
        _locus(axes, rows, colours)
    for axes in all_axes[::3]:
        axes.set_ylabel("β")
    style.group_legend(figure, results)
    return figure
