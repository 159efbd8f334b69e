"""The figures of an analysis of promoters."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from methvar.io.results import Results
from methvar.render import style
from methvar.render.style import CHANCE, INK, SELECTED, SIGNIFICANT, notice, panels, shortened

_MOST_PROBES = 25
_STANDINGS = {"hyper": "higher in", "hypo": "lower in", "mixed": "higher and lower in"}
_DENSITY_BINS = np.linspace(0, 1, 21)
_SHAPE_COLOURS = ("#CFE3F0", "#7FB2D6", "#E69F00", "#A34700")
_STATE_COLOURS = ("#CFE3F0", "#7FB2D6", "#174A70")


def calls(results: Results) -> Figure:
    table, chance = results.table("promoters.tsv"), results.table("chance.tsv")
    counts = table.groupby("level")[["call", "call_published"]].sum()
    counts = counts.loc[list(results.facts["groups"])]
    counts.loc["Any level"] = pd.Series(results.facts["calls"])
    figure, (axes,) = panels(1, 1, 0.34 * len(counts) + 0.7)
    places = np.arange(len(counts))
    rules = {
        "call": ("strict rule", SIGNIFICANT, -0.2),
        "call_published": ("as published", SELECTED, 0.2),
    }
    for rule, (label, colour, shift) in rules.items():
        bars = axes.barh(places + shift, counts[rule], 0.38, color=colour, label=label)
        axes.bar_label(bars, padding=2)
    names = [shortened(level) for level in counts.index]
    if len(chance):
        worst = axes.barh(len(counts) + np.array([-0.2, 0.2]), chance.max(), 0.38, color=CHANCE)
        axes.bar_label(worst, padding=2)
        names.append(f"Most in {len(chance):,} permutations")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="Promoters called", xlim=(0, max(axes.get_xlim()[1], 5)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def _locus(axes: Axes, values: pd.DataFrame, promoter: pd.Series, colours: dict[str, str]) -> None:
    sign = 1 if promoter["strand"] == "+" else -1
    values = values.assign(x=sign * (values["pos"] - promoter["tss"]))
    for level, colour in colours.items():
        by_place = values[values["group"] == level].groupby("x")["beta"]
        low, middle, high = (by_place.quantile(share) for share in (0.25, 0.5, 0.75))
        axes.fill_between(low.index, low, high, color=colour, alpha=0.18, lw=0)
        axes.plot((low + 2 * middle + high) / 4, "o-", color=colour, ms=2.5, lw=1)
    passing = values.loc[values["passing"], "x"].unique()
    axes.plot(passing, np.full(len(passing), 1.05), "v", color=INK, ms=3)
    axes.set(ylim=(0, 1.1), yticks=[0, 0.5, 1], ylabel="β")
    standing = _STANDINGS[promoter["direction"]] if promoter["call"] else "not called for"
    level, q = shortened(promoter["level"], 20), promoter["q"]
    axes.set_title(f"{promoter['gene']}: {standing} {level}, q = {q:.2g}", loc="left")


def loci(results: Results) -> Figure:
    values, colours = results.table("loci.tsv.gz"), style.group_colours(results)
    promoters = results.table("promoters.tsv").set_index(["promoter", "level"], drop=False)
    shown = values.groupby(["promoter", "level"], sort=False)
    if not shown.ngroups:
        return notice("No promoter could be tested.")
    figure = Figure(figsize=(style.WIDTH, 1.25 * shown.ngroups + 0.9))
    grid = figure.subplots(shown.ngroups, 2, width_ratios=[2.2, 1], squeeze=False)
    for (left, right), (key, rows) in zip(grid, shown, strict=True):
        _locus(left, rows, promoters.loc[key], colours)
        rows = rows[rows["passing"]] if rows["passing"].any() else rows
        for level, colour in colours.items():
            betas = rows.loc[rows["group"] == level, "beta"].dropna()
            if len(betas):
                density = np.histogram(betas, _DENSITY_BINS, density=True)[0]
                right.stairs(density, _DENSITY_BINS, color=colour, lw=1)
        right.set(xlim=(0, 1), xticks=[0, 0.5, 1], yticks=[], ylabel="Density")
    grid[-1, 0].set_xlabel("Position from the start site (bp; upstream is negative)")
    grid[-1, 1].set_xlabel("Methylation (β)")
    style.group_legend(figure, results)
    return figure


def heat_map(results: Results) -> Figure:
    values, colours = results.table("heat_map.tsv.gz"), style.group_colours(results)
    if values.empty:
        return notice("No promoter could be tested.")
    order = {level: at for at, level in enumerate(colours)}
    keys = ["level", "promoter", "gene"]
    table = values.pivot(index=keys, columns=["group", "sample"], values="beta")
    table = table.loc[pd.MultiIndex.from_frame(values[keys].drop_duplicates())]
    table = table.iloc[np.argsort(table.index.get_level_values(0).map(order), kind="stable")]
    table = table.iloc[:, np.argsort(table.columns.get_level_values(0).map(order), kind="stable")]
    figure = Figure(figsize=(style.WIDTH, 1.4 + 0.115 * len(table)))
    strip, axes = figure.subplots(
        2, sharex=True, height_ratios=[1, len(table)], gridspec_kw={"hspace": 0}
    )
    groups = table.columns.get_level_values(0).map(order).to_numpy()
    palette = ListedColormap(list(colours.values()))
    strip.imshow(
        [groups], palette, vmin=-0.5, vmax=len(order) - 0.5, aspect="auto", interpolation="none"
    )
    strip.set_axis_off()
    if not results.facts["calls"]["call"]:
        strip.set_title("No promoter was called: these are the nearest misses", loc="left")
    image = axes.imshow(table, "cividis", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    genes = [shortened(str(gene), 16) for _, _, gene in table.index]
    axes.set_yticks(range(len(table)), genes, fontsize=6.5)
    for label, key in zip(axes.get_yticklabels(), table.index, strict=True):
        label.set_color(colours[key[0]])
    for edge in np.flatnonzero(np.diff(groups)):
        axes.axvline(edge + 0.5, color="white", lw=1.2)
    axes.set(xticks=[], xlabel="Samples")
    figure.colorbar(
        image, ax=[strip, axes], label="Methylation (β)", shrink=min(1, 16 / len(table))
    )
    style.group_legend(figure, results)
    return figure


def replication(results: Results) -> Figure:
    table, colours = results.table("replication_probes.tsv"), style.group_colours(results)
    if table.empty:
        return notice("No called promoter was measured in a cohort under `replicate`.")
    cohorts = table.groupby("cohort", sort=False)
    figure, all_axes = panels(cohorts.ngroups, 3, 2.3)
    for axes, (cohort, rows) in zip(all_axes, cohorts, strict=True):
        axes.plot([0, 1], [0, 1], color=CHANCE, lw=0.8)
        axes.scatter(
            rows["trimean"], rows["trimean_there"], 8, rows["level"].map(colours), lw=0, zorder=3
        )
        axes.set(xlim=(0, 1), ylim=(0, 1), aspect=1, title=f"{len(rows):,} probes")
        axes.set_xlabel(f"Trimean in {shortened(results.facts['settings']['cohort'], 20)}")
        axes.set_ylabel(f"Trimean in {shortened(str(cohort), 20)}")
    shown = {level: colours[level] for level in table["level"].unique()}
    handles = [Line2D([], [], ls="", marker="o", color=colour) for colour in shown.values()]
    figure.legend(
        handles, [shortened(level) for level in shown], loc="outside lower center", ncols=5
    )
    return figure


def coverage(results: Results) -> Figure:
    table, least = results.table("coverage.tsv"), results.facts["settings"]["min_probes"]
    counts = table.groupby(table["n_probes"].clip(upper=_MOST_PROBES))["promoters"].sum()
    figure, (axes,) = panels(1, 1, 1.7)
    bare, counts = counts.get(0, 0), counts.drop(0, errors="ignore")
    for label, colour, part in [
        ("too few", CHANCE, counts[counts.index < least]),
        ("tested", style.NEUTRAL, counts[counts.index >= least]),
    ]:
        if len(part):
            axes.bar(part.index, part, color=colour, label=f"{label} ({part.sum():,})")
    pooled = f" (last bar: {_MOST_PROBES} or more)" if _MOST_PROBES in counts.index else ""
    axes.set(xlabel=f"Probes in the promoter{pooled}", ylabel="Promoters")
    axes.set_title(f"Promoters with no probe: {bare:,}", loc="right")
    axes.yaxis.set(major_formatter=style.COUNTS, major_locator=MaxNLocator(4, integer=True))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if len(counts):
        axes.legend()
    return figure


def shapes(results: Results) -> Figure:
    table, levels = results.table("shapes.tsv"), list(results.facts["groups"])
    titles = {"beta": "Distribution of β", "m": "Distribution of M", "state": "State, by trimean"}
    figure, all_axes = panels(3, 3, 0.25 * len(levels) + 1.3)
    for axes, (kind, title) in zip(all_axes, titles.items(), strict=True):
        counts = table[table["of"] == kind].pivot_table("probes", "level", "type", sort=False)
        shares = counts.div(counts.sum(axis=1), axis=0).fillna(0)
        colours = _STATE_COLOURS if kind == "state" else _SHAPE_COLOURS
        for colour, (name, share) in zip(colours, shares.items(), strict=True):
            left = shares.cumsum(axis=1)[name] - share
            axes.barh(
                range(len(share)), share, 0.75, left, color=colour, label=name.replace("_", " ")
            )
        names = [shortened(level, 14) for level in levels] if kind == "beta" else [""] * len(levels)
        axes.set_yticks(range(len(levels)), names)
        axes.set(title=title, xlabel="Probes")
        axes.set(xlim=(0, 1), ylim=(len(levels) - 0.5, -0.5), xticks=[0, 0.5, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(*all_axes[0].get_legend_handles_labels(), loc="outside lower left", ncols=4)
    figure.legend(*all_axes[2].get_legend_handles_labels(), loc="outside lower right", ncols=3)
    return figure
