"""The figures of a search for regions."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from methvar.analyses.de_novo import text
from methvar.io.results import Results
from methvar.render.genome import genome_axis
from methvar.render.style import (
    CHANCE,
    COUNTS,
    INK,
    SIGNIFICANT,
    WIDTH,
    group_colours,
    notice,
    panels,
    shortened,
)
from methvar.render.words import number, p_value

_ISLANDS = {"island": "#1B7837", "shore": "#7FBF7B", "shelf": "#D9F0D3"}
_SHADE, _GENE_ROWS = "#F0F0F0", 3


def de_novo_genome(results: Results) -> Figure:
    if (table := results.table("de_novo_scores.tsv.gz")).empty:
        return notice("No window has a score above 1.")
    summary, signed = (
        results.table("de_novo_summary.tsv"),
        results.facts["kind"] != "several groups",
    )
    figure, all_axes = panels(len(summary), 1, 2.1)
    heights = table["score"] * (2 * table["leading"] - 1 if signed else 1)
    for axes, row in zip(all_axes, summary.itertuples(), strict=True):
        x, shades = genome_axis(axes, table)
        axes.update_datalim([(x.min(), 0), (x.max(), 0)])
        own = table["test"] == row.test
        hit = own & (table["score"] >= row.threshold)
        axes.scatter(x[own], heights[own], 2.5, shades[own], lw=0, rasterized=True)
        size = np.clip(2000 / max(hit.sum(), 1), 3, 12)
        axes.scatter(x[hit], heights[hit], size, SIGNIFICANT, lw=0, rasterized=True)
        for side in (1, -1)[: 1 + signed] if pd.notna(row.family_threshold) else ():
            axes.axhline(side * row.family_threshold, color=INK, lw=0.6, ls="--")
        axes.set_ylabel("← lower     Score     higher →" if signed else "Score")
        axes.set_title(str(row.test).capitalize(), loc="left")
        axes.yaxis.set_major_formatter(lambda height, _: f"{abs(height):g}")
    all_axes[0].set_xlabel("")
    share = 1 - results.facts["settings"]["fdr"]
    entries = {
        "in a significant region": Line2D([], [], ls="", marker="o", ms=4, color=SIGNIFICANT),
        "other windows": Line2D([], [], ls="", marker="o", ms=4, color=CHANCE),
        f"above every window of {share:.0%} of permutations": Line2D(
            [], [], c=INK, lw=0.6, ls="--"
        ),
    }
    if summary["family_threshold"].notna().any():
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=3)
    return figure


def _samples(axes: Axes, rows: pd.DataFrame, colours: dict[str, str], origin: int) -> None:
    faint = np.clip(12 / rows["sample"].nunique(), 0.15, 0.5)
    # The reference comes last, so that its narrow band is not buried.
    for at, (group, colour) in reversed(list(enumerate(colours.items()))):
        own = rows[rows["group"] == group]
        values = own.pivot(index=["pos", "probe"], columns="sample", values="beta")
        x = values.index.get_level_values("pos").to_numpy() - origin
        carrying = values.columns.isin(own.loc[own["carrier"], "sample"])
        for kept, alpha, width in [(~carrying, faint, 0.4), (carrying, 0.9, 0.7)]:
            if kept.any():
                look: dict[str, Any] = {"color": colour, "lw": width, "alpha": alpha}
                axes.plot(x, values.loc[:, kept], "o-", ms=1.8, mew=0, **look)
        # Dashes let another median show through where the two coincide.
        look = {"ls": "-", "path_effects": [withStroke(linewidth=2.8, foreground="white")]}
        look = look if at else {"dashes": (3, 1.2)}
        axes.plot(x, values.median(axis=1), color=colour, lw=1.7, zorder=3, **look)


def _annotation(axes: Axes, probes: pd.DataFrame, sites: pd.DataFrame, origin: int) -> None:
    """The probes by their relation to islands, and below them a line along each gene's probes."""
    x, relation = probes["pos"].to_numpy() - origin, probes["island"]
    edges = np.r_[x[0], (x[1:] + x[:-1]) / 2, x[-1]]
    axes.barh(0, np.diff(edges), 0.7, edges[:-1], color=list(relation.map(_ISLANDS).fillna("none")))
    axes.use_sticky_edges = False
    axes.vlines(x, -0.35, 0.35, color=INK, lw=0.5)
    pairs = probes.assign(gene=probes["gene"].astype("str").str.split(";")).explode("gene")
    places = pd.concat([pairs[["gene", "pos"]], sites[["gene", "pos"]]]).dropna()
    spans = places.groupby("gene")["pos"].agg(["min", "max", "size"]).nlargest(_GENE_ROWS, "size")
    for row, (gene, span) in enumerate(spans.iterrows(), 1):
        axes.plot(span[["min", "max"]] - origin, [row, row], "|-", c="#777777", lw=1.5, ms=3)
        for site in sites[sites["gene"] == gene].itertuples():
            axes.plot(site.pos - origin, row, "<" if site.strand == "-" else ">", c=INK, ms=4)
    names = [shortened(str(gene), 12) for gene in spans.index]
    axes.set_yticks(range(len(names) + 1), ["Probes", *names], size=6.5)
    axes.set_ylim(_GENE_ROWS + 0.6, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.xaxis.set_major_formatter(COUNTS)


def _loci(results: Results, test: str) -> Figure:
    table = results.table("de_novo_loci.tsv")
    loci = table[table["test"] == test].groupby("locus")
    if not loci.ngroups:
        return notice(f"No region is significant for its {test}.")
    colours, lines, columns = group_colours(results), -(-loci.ngroups // 2), min(loci.ngroups, 2)
    sites = pd.DataFrame(results.facts["start_sites"], columns=["gene", "chrom", "pos", "strand"])
    figure = Figure(figsize=(WIDTH, 2.7 * lines + 0.8))
    cells = figure.subfigures(lines, columns, squeeze=False).ravel()
    for cell, (_, rows), region in zip(cells, loci, text.top_regions(results, test), strict=False):
        upper, lower = cell.subplots(2, sharex=True, height_ratios=[3.2, 1])
        probes = rows.drop_duplicates("probe")
        margin = 0.03 * max(probes["pos"].max() - probes["pos"].min(), 10)
        ends = probes["pos"].min() - 3 * margin, probes["pos"].max() + 3 * margin
        near = sites[(sites["chrom"] == region.chrom) & sites["pos"].between(*ends)]
        upper.axvspan(-margin / 2, region.end - region.start + margin / 2, color=_SHADE, lw=0)
        _samples(upper, rows, colours, region.start)
        _annotation(lower, probes, near, region.start)
        effect = f"Δβ {number(region.delta_beta)}"
        if test == "variability" and pd.notna(region.log2_var_ratio):
            effect = f"log₂ variance ratio {number(region.log2_var_ratio, 1)}"
        name = shortened(text.genes(region), 20)
        effect += f", q = {p_value(region.q)}" if pd.notna(region.q) else ""
        upper.set_title(f"{name}: {effect}" if name else effect, loc="left")
        upper.set(ylim=(-0.02, 1.02), ylabel="β")
        upper.tick_params(axis="x", length=0)
        lower.set_xlabel(f"Bases from {region.chrom}:{region.start:,}")
    sizes = results.facts["groups"]
    entries: dict[str, Any] = {
        f"{shortened(group, 24)} (n = {sizes[group]:,})": Line2D(
            [], [], c=colour, lw=2, ls="-" if at else "--"
        )
        for at, (group, colour) in enumerate(colours.items())
    }
    shown = [name for name in _ISLANDS if (table["island"] == name).any()]
    entries |= {"region": Patch(color=_SHADE)} | {x: Patch(color=_ISLANDS[x]) for x in shown}
    if len(sites):
        entries["start site"] = Line2D([], [], ls="", marker=">", ms=4, color=INK)
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=4)
    return figure


def de_novo_mean(results: Results) -> Figure:
    return _loci(results, "mean")


def de_novo_variability(results: Results) -> Figure:
    return _loci(results, "variability")
