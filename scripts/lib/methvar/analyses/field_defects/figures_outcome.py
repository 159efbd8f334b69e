"""Scores against clinical columns, and Kaplan-Meier curves with numbers at risk."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from methvar.analyses.field_defects.text_outcome import (
    NO_HEADLINE,
    hazard_ratio,
    is_proportional,
    outcome_facts,
    score_name,
)
from methvar.io.results import Results
from methvar.render.style import INK, NEUTRAL, SIGNIFICANT, WIDTH, notice, panels, shortened
from methvar.render.words import number, p_value

_MOST_PANELS, _MOST_LEVELS = 12, 12
_COLOURS = {"low": "#666666", "high": SIGNIFICANT}


def _by_level(axes: Axes, points: pd.DataFrame) -> None:
    levels = sorted(points["level"].value_counts().index[:_MOST_LEVELS], key=_natural)
    groups = [points.loc[points["level"] == level, "score_value"] for level in levels]
    rng, line = np.random.default_rng(0), {"color": INK, "linewidth": 0.7}
    for at, group in enumerate(groups, 1):
        across = at + rng.uniform(-0.2, 0.2, len(group))
        axes.scatter(across, group, s=7, color=NEUTRAL, alpha=0.8, linewidths=0)
    parts: dict[str, Any] = {f"{part}props": line for part in ("box", "whisker", "median")}
    axes.boxplot(groups, widths=0.6, showfliers=False, showcaps=False, **parts)
    labels = [shortened(level, 14) for level in levels]
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    crowded = len(labels) * max(map(len, labels)) > 26
    axes.set_xticks(range(1, len(levels) + 1), labels, **(slant if crowded else {}))


def _natural(level: str) -> tuple[int, str]:
    return len(level) if level.isdigit() else 0, level


def clinical(results: Results) -> Figure:
    if not outcome_facts(results)["clinical"]:
        return notice("No column is listed under `clinical`.")
    keys, points = ["set", "column", "score"], results.table("clinical_points.tsv")
    if points.empty:
        return notice("No clinical test can be drawn; clinical.tsv gives the reasons.")
    tests = results.table("clinical.tsv").merge(points[keys].drop_duplicates())
    tests = tests.nsmallest(_MOST_PANELS, "p").sort_index()
    figure, all_axes = panels(len(tests), 3, 2.2)
    for axes, test in zip(all_axes, tests.itertuples(), strict=True):
        own = points[(points[keys] == [test.set, test.column, test.score]).all(axis=1)]
        result = f"n = {len(own)}, p = {p_value(test.p)}, q = {p_value(test.q)}"
        if test.test == "Spearman":
            dots = own["value"], own["score_value"]
            axes.scatter(*dots, s=7, color=NEUTRAL, alpha=0.8, linewidths=0)
            axes.set_xlabel(f"{shortened(test.column, 22)} (rho = {number(test.statistic)})")
        else:
            _by_level(axes, own)
            axes.set_xlabel(shortened(test.column))
        axes.set_title(f"{shortened(test.set)}\n{result}", fontsize=7.5)
        axes.set_ylabel(textwrap.fill(score_name(test.score), 24), fontsize=7)
    return figure


def _curve(axes: Axes, curve: pd.DataFrame, group: str) -> None:
    time, colour = np.r_[0, curve["time"]], _COLOURS[group]
    height, low, high = (np.r_[1, curve[name]] for name in ("survival", "low", "high"))
    label = f"{group} score ({curve['events'].sum()} events in {curve['at_risk'].iloc[0]})"
    axes.step(time, height, where="post", color=colour, linewidth=1.2, label=label)
    axes.fill_between(time, low, high, step="post", color=colour, alpha=0.13, linewidth=0)
    censored = curve[curve["censored"] > 0]
    axes.plot(censored["time"], censored["survival"], "|", color=colour, markersize=4, mew=0.6)


def _at_risk(axes: Axes, curves: pd.DataFrame, ticks: list[float]) -> None:
    for row, (group, colour) in enumerate(_COLOURS.items()):
        curve = curves[curves["group"] == group]
        for tick in ticks:
            left = curve.loc[curve["time"] >= tick, "at_risk"].to_numpy().max(initial=0)
            axes.text(tick, row, str(left), ha="center", va="center", color=colour)
    axes.set_yticks([0, 1], list(_COLOURS))
    axes.set_ylim(1.6, -0.6)
    axes.set_title("Number at risk", loc="left", fontsize=8, pad=2)
    axes.tick_params(length=0, labelbottom=False, pad=8)
    axes.spines[:].set_visible(False)


def survival(results: Results) -> Figure:
    facts, curves = outcome_facts(results), results.table("kaplan_meier.tsv")
    if not facts["survival"]:
        return notice("No `survival` columns are given.")
    if curves.empty:
        why = "No set of tumours has enough events and scores" if facts["headline"] else NO_HEADLINE
        return notice(f"{why}; no curve can be drawn.")
    tests = results.table("survival.tsv").query("headline")
    count = curves["set"].nunique()
    columns, rows = min(count, 2), -(-count // 2)
    figure = Figure(figsize=(WIDTH, rows * 3.4 + 0.5))
    grid = figure.add_gridspec(2 * rows, columns, height_ratios=[7, 1] * rows, hspace=0)
    for at, (label, own) in enumerate(curves.groupby("set", sort=False)):
        axes = figure.add_subplot(grid[at // 2 * 2, at % 2])
        for group in _COLOURS:
            _curve(axes, own[own["group"] == group], group)
        split, alone, *_ = tests[tests["set"] == label].itertuples()
        effect = f"HR per SD {hazard_ratio(alone)}"
        if not is_proportional(alone):
            effect = f"hazards not proportional (p = {p_value(alone.ph_p)})"
        result = f"Log-rank p = {p_value(split.p)}; {effect}"
        axes.set_title(f"{shortened(str(label), 50)}\n{result}", fontsize=7.5)
        columns = (shortened(str(name)) for name in facts["survival"]["time"])
        axes.set(xlabel=" or ".join(columns), ylim=(0, 1.03))
        axes.set_ylabel("Share without an event")
        axes.legend(loc="best", fontsize=7)
        ticks = [tick for tick in axes.get_xticks() if 0 <= tick <= axes.get_xlim()[1]]
        _at_risk(figure.add_subplot(grid[at // 2 * 2 + 1, at % 2], sharex=axes), own, ticks)
    return figure
