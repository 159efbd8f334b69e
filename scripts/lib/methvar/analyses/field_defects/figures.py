"""The figures of an analysis of field defects."""

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from methvar.io.results import Results
from methvar.render import style
from methvar.render.style import CHANCE, INK, SIGNIFICANT, notice, panels, shortened, strips

_NO_PROBE = "iEVORA selected no hypervariable probe."
_Z_LIMIT = 8
_BOX = {"t_05": "whislo", "t_25": "q1", "t_median": "med", "t_75": "q3", "t_95": "whishi"}


def defects(results: Results) -> Figure:
    table = results.table("heat_map.tsv.gz")
    z = table.filter(like="probe_").columns
    if z.empty:
        return notice(_NO_PROBE)
    groups = table.groupby(["comparison", "role"], sort=False)
    figure = Figure(figsize=(style.WIDTH, 2.2 + min(2.2, 0.12 * len(z))))
    widths = np.maximum(groups.size().to_numpy() ** 0.7, len(table) ** 0.7 / 5)
    heights = [1, min(2.6, 0.15 * len(z) + 0.2)]
    grid = figure.subplots(
        2, groups.ngroups, sharex="col", sharey="row", width_ratios=widths, height_ratios=heights
    )
    colours = style.group_colours(results, table["group"])
    scale = Normalize(-_Z_LIMIT, _Z_LIMIT)
    for (bars, heat), (_, rows) in zip(grid.T, groups, strict=True):
        bars.bar(range(len(rows)), rows["burden"], 1, color=colours[rows["group"].iloc[0]])
        bars.set_title(shortened(rows["group"].iloc[0], 20))
        image = heat.imshow(rows[z].T, "RdBu_r", scale, aspect="auto", interpolation="nearest")
        heat.set(xticks=[], yticks=[], xlabel=f"{len(rows)} samples")
    grid[0, 0].set(ylabel="Burden", ylim=(0, 1))
    grid[0, 0].yaxis.set_major_formatter(PercentFormatter(1))
    grid[1, 0].set_ylabel(f"{len(z)} probes" if len(z) > 1 else "1 probe")
    figure.colorbar(image, ax=list(grid[1]), label="z-score", extend="both", aspect=12)
    return figure


def frequency(results: Results) -> Figure:
    groups = results.table("frequencies.tsv").groupby("group", sort=False)
    if not groups.ngroups:
        return notice("Too few hypervariable probes were selected to count their hits.")
    cases = {f"later_{name}": label for name, label in results.facts["later"].items()}
    cases["at_risk"] = list(results.facts["groups"])[1]
    figure, all_axes = panels(groups.ngroups, 3, 1.9)
    for axes, (name, rows) in zip(all_axes, groups, strict=True):
        axes.bar(rows["hits"], rows["probes"], color=style.NEUTRAL)
        axes.set(title=shortened(cases[str(name)], 24), xlabel="Samples with a hit")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set(major_formatter=style.COUNTS, major_locator=MaxNLocator(4, integer=True))
    figure.supylabel("Probes")
    return figure


def validation(results: Results) -> Figure:
    burdens, curves = results.table("held_out.tsv"), results.table("roc.tsv")
    summary = results.table("validation.tsv").set_index("comparison")
    if burdens.empty:
        return notice("No selected hypervariable probe could be scored in held-out samples.")
    sets = burdens.groupby("comparison", sort=False)
    figure, all_axes = panels(2 * sets.ngroups, 2, 2.3)
    for left, right, (name, rows) in zip(all_axes[::2], all_axes[1::2], sets, strict=True):
        labels = results.facts["validate"].get(name, results.facts)["groups"]
        sides = [(x, rows.loc[rows["case"] == bool(at), "burden"]) for at, x in enumerate(labels)]
        strips(left, results, sides)
        title = str(name).replace("cross_validation", "Cross-validation")
        left.set(title=shortened(title), ylabel="Burden")
        left.yaxis.set_major_formatter(style.PERCENT)
        points, found = curves[curves["comparison"] == name], summary.loc[name]
        right.plot([0, 1], [0, 1], color=CHANCE, lw=0.8)
        right.plot(
            points["false_positive_rate"], points["sensitivity"], color=SIGNIFICANT, clip_on=False
        )
        words = f"AUC {found['auc']:.2f} ({found['low']:.2f} to {found['high']:.2f})"
        right.set_title(f"{words}\nrandom probes {found['auc_random']:.2f}")
        right.set(
            xlim=(0, 1), ylim=(0, 1), aspect=1, xlabel="False-positive rate", ylabel="Sensitivity"
        )
    return figure


def later(results: Results) -> Figure:
    table = results.table("later.tsv").query("probes != 'published' and n >= 5")
    if not (table["probes"] == "selected").any():
        return notice("There is no later comparison, or under five probes of a class remain.")
    stages = table.rename(columns=_BOX).groupby("later", sort=False)
    colours, shifts = {"selected": SIGNIFICANT, "random": CHANCE}, {"selected": -1, "random": 1}
    figure, all_axes = panels(stages.ngroups, 1, 2.1)
    for axes, (name, rows) in zip(all_axes, stages, strict=True):
        classes = rows[rows["probes"] == "selected"]
        for row in rows[rows["class"].isin(classes["class"])].to_dict("records"):
            place = list(classes["class"]).index(row["class"]) + 0.17 * shifts[row["probes"]]
            fill = {"facecolor": colours[row["probes"]], "lw": 0.6}
            axes.bxp(
                [row],
                [place],
                widths=0.28,
                showfliers=False,
                patch_artist=True,
                boxprops=fill,
                medianprops={"color": INK},
            )
        for limit in (-1.96, 1.96):
            axes.axhline(limit, color=INK, ls="--", lw=0.6)
        labels = classes["class"].str.replace("_", ",\n") + classes["n"].map(" ({:,})".format)
        axes.set_xticks(range(len(labels)), labels)
        axes.set(ylabel=f"t in {shortened(str(name), 24)}")
    handles = [Patch(color=colour) for colour in colours.values()]
    legend = ["selected probes", "matched random probes"]
    figure.legend(handles, legend, loc="outside lower center", ncols=2)
    return figure


def pairs(results: Results) -> Figure:
    classes = results.table("pair_points.tsv.gz").groupby("class")
    least, about = results.facts["settings"]["pair_change"], results.facts["pairs"]
    if not classes.ngroups:
        return notice("No patient has two stages with a hypervariable probe chosen without them.")
    shares = results.table("pairs.tsv").query("probes == 'selected'").set_index("class")
    figure, all_axes = panels(classes.ngroups, 2, 2.8)
    for axes, (kind, rows) in zip(all_axes, classes, strict=True):
        sign = 1 if str(kind).endswith("hypermethylated") else -1
        step = sign * (rows["after"] - rows["before"]).round(6)
        layers = {
            "gaining": (step > least, SIGNIFICANT),
            "unchanged": (step.abs() <= least, CHANCE),
            "reversing": (step < -least, style.SELECTED),
        }
        for name, (kept, colour) in layers.items():
            label, size = f"{name} {shares.loc[kind, name]:.0%}", 2 if len(rows) > 2000 else 8
            before, after = rows["before"][kept], rows["after"][kept]
            axes.scatter(before, after, size, colour, lw=0, label=label, rasterized=True)
        axes.set(xlim=(0, 1), ylim=(0, 1), aspect=1, title=str(kind).replace("_", ", "))
        axes.set_xlabel(f"β in {shortened(about['earlier'], 20)}")
        axes.set_ylabel(f"β in the patient's {shortened(about['later'], 20)}")
        axes.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, -0.2),
            ncols=3,
            markerscale=2,
            columnspacing=0.5,
            handletextpad=0,
        )
    return figure


def scores(results: Results) -> Figure:
    table = results.table("scores.tsv").query("compared")
    table = table.iloc[np.argsort(table["role"] != "control", kind="stable")]
    classes = [name for name, n in results.facts["classes"].items() if n]
    if not classes:
        return notice("iEVORA selected no probe.")
    figure, all_axes = panels(len(classes), 2, 1.9)
    groups = table.groupby(["comparison", "role"], sort=False)
    for axes, kind in zip(all_axes, classes, strict=True):
        strips(axes, results, [(rows["group"].iloc[0], rows[f"z_{kind}"]) for _, rows in groups])
        axes.axhline(0, color=CHANCE, lw=0.6)
        axes.set_title(f"{kind.replace('_', ', ')} ({results.facts['classes'][kind]:,})")
    figure.supylabel("Progression z-score")
    return figure


def locus(results: Results) -> Figure:
    table = results.table("locus.tsv")
    if table.empty:
        return notice(_NO_PROBE)
    placed, stages = table["pos"].notna().all(), table.groupby("stage")
    figure, (axes,) = panels(1, 1, 2.3)
    colours = style.group_colours(results, table["group"])
    for at, rows in stages:
        colour = colours[rows["group"].iloc[0]]
        rows, label = rows.sort_values("pos", kind="stable"), shortened(rows["group"].iloc[0])
        if placed:
            axes.fill_between(
                rows["pos"], rows["low"], rows["high"], color=colour, alpha=0.15, lw=0
            )
            axes.plot(rows["pos"], rows["mean"], "o-", color=colour, ms=3, lw=1, label=label)
        else:
            x = np.arange(len(rows)) + 0.6 * ((at + 0.5) / stages.ngroups - 0.5)
            axes.vlines(x, rows["low"], rows["high"], color=colour, lw=1.2)
            axes.plot(x, rows["mean"], "o", color=colour, ms=4, label=label)
    if placed:
        selected = rows.loc[rows["selected"], "pos"]
        axes.plot(selected, np.full(len(selected), 1.04), "v", color=INK, ms=4, label="selected")
        axes.set_xlabel(f"Position on {rows['chrom'].iloc[0]}")
        axes.xaxis.set(major_formatter=style.COUNTS, major_locator=MaxNLocator(5, integer=True))
    else:
        names = [shortened(probe, 12) for probe in rows["probe"]]
        axes.set_xticks(range(len(rows)), names, fontsize=7)
    axes.set(ylim=(0, 1.08), ylabel="Methylation (β)")
    figure.legend(loc="outside lower center", ncols=5)
    return figure


def regions(results: Results) -> Figure:
    counts = results.table("region_counts.tsv").groupby("group", sort=False)["regions"]
    if not counts.ngroups:
        return notice("Outlier regions need probes that are annotated as close neighbours.")
    figure, (axes,) = panels(1, 1, 2)
    strips(axes, results, [(str(name), part) for name, part in counts])
    axes.set_ylabel("Outlier regions per sample")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    return figure
