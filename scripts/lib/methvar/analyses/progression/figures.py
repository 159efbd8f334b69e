"""The figure of a progression analysis."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from methvar.io.results import Results
from methvar.render.style import CHANCE, INK, SIGNIFICANT, panels, shortened


def ppv(results: Results) -> Figure:
    table = results.table("ppv.tsv")
    shown = table[["high", "baseline", "ppv_shuffled"]].fillna(0).max(axis=None)
    highest = min(1, max(0.2, 1.1 * shown))
    lists = table.groupby(["later", "direction", "top"], sort=False)
    columns = min(len(results.facts["settings"]["top"]), 3)
    figure, all_axes = panels(lists.ngroups, columns, 2.4)
    for axes, ((later, direction, top), rows) in zip(all_axes, lists, strict=True):
        x = np.arange(len(rows))
        reach = np.clip([rows["ppv"] - rows["low"], rows["high"] - rows["ppv"]], 0, None)
        found = axes.bar(
            x - 0.19, rows["ppv"], 0.38, yerr=reach, color=SIGNIFICANT, error_kw={"lw": 0.8}
        )
        random = axes.bar(x + 0.19, rows["baseline"], 0.38, color=CHANCE)
        (permuted,) = axes.plot(x + 0.19, rows["ppv_shuffled"], "_", color=INK, ms=6, mew=1.2)
        labels = [f"{results.title(m)} ({n:,})" for m, n in rows[["method", "n"]].to_numpy()]
        axes.set_xticks(x, labels, rotation=40, ha="right", rotation_mode="anchor", fontsize=7)
        axes.set_title(f"In {shortened(later, 24)}:\ntop {top:,} {direction}methylated")
        axes.set(ylim=(0, highest), xlim=(-0.6, len(rows) - 0.4))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.supylabel("Probes that progress (PPV)")
    labels = [
        "top probes (n), 95% interval",
        "matched random probes",
        "labels permuted",
    ]
    handles: list[Any] = [found, random, permuted]
    figure.legend(handles, labels, loc="outside lower center", ncols=3)
    return figure
