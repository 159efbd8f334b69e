"""The figures of a classifier."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from methvar.analyses.classifiers.text import MODEL_TITLES, evaluation_title
from methvar.io.results import Results
from methvar.render.style import (
    CHANCE,
    INK,
    SELECTED,
    SIGNIFICANT,
    group_colours,
    panels,
    shortened,
)

_LINES: dict[str, dict[str, Any]] = {"xgboost": {"lw": 1.3}, "elastic_net": {"lw": 0.9, "ls": ":"}}
_SLANT: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
_UNIT = (-0.02, 1.02)
_MOST_CANDIDATES, _MOST_CPGS = 12, 25


def _legend(figure: Figure, entries: list[tuple[str, Any]]) -> None:
    labels, handles = zip(*entries, strict=True)
    columns = len(labels) if sum(len(label) + 8 for label in labels) < 120 else 4
    figure.legend(handles, labels, loc="outside lower center", ncols=columns)


def _title(evaluation: object) -> str:
    return shortened(evaluation_title(str(evaluation)))


def curves(results: Results) -> Figure:
    colours = group_colours(results)
    evaluations = results.table("curves.tsv").groupby("evaluation", sort=False)
    figure, axes = panels(2 * evaluations.ngroups, 2, 2.7)
    for roc, pr, (name, table) in zip(axes[::2], axes[1::2], evaluations, strict=True):
        roc.plot([0, 1], [0, 1], color=CHANCE, lw=0.6)
        for (model, level), rows in table.groupby(["model", "level"], sort=False):
            look: dict[str, Any] = {"color": colours[level], **_LINES[model]}
            recall, precision = np.r_[0, rows["sensitivity"]], rows["precision"].to_numpy()
            roc.plot(np.r_[0, rows["false_positive_rate"]], recall, **look)
            pr.step(recall, np.r_[precision[0], precision], where="pre", **look)
        roc.set(xlabel="1 − specificity", ylabel="Sensitivity", title=f"{_title(name)}: ROC")
        pr.set(xlabel="Recall", ylabel="Precision", title=f"{_title(name)}: precision and recall")
    for panel in axes:
        panel.set(xlim=_UNIT, ylim=_UNIT)
    entries = [(shortened(level, 20), Patch(color=colour)) for level, colour in colours.items()]
    models = [(MODEL_TITLES[m], Line2D([], [], color=INK, **look)) for m, look in _LINES.items()]
    _legend(figure, [*entries, *models])
    return figure


def _counts(axes: Axes, truth: pd.Series, said: pd.Series, rows: list[str], more: int) -> None:
    """With `more`, a last column counts the samples of which nothing is said."""
    outcomes = [*(said == level for level in rows), said.isna()]
    counts = np.array([[((truth == level) & hit).sum() for hit in outcomes] for level in rows])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    width, labels = len(rows) + more, [shortened(level, 14) for level in rows]
    axes.imshow(shares[:, :width], cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (y, x), count in np.ndenumerate(counts[:, :width]):
        axes.text(x, y, count, ha="center", va="center", c="white" if shares[y, x] > 0.6 else INK)
    crowded = width * max(8, *map(len, labels)) > 45
    axes.set_xticks(range(width), [*labels, "withheld"][:width], **(_SLANT if crowded else {}))
    axes.set_yticks(range(len(rows)), labels)
    axes.set_ylabel("True level")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def confusion(results: Results) -> Figure:
    table, levels = results.table("predictions.tsv"), list(results.facts["groups"])
    table = table[table["role"].isin(["nested_cv", "test"])]
    cohorts = table.groupby(table["cohort"].where(table["role"] == "test", "nested_cv"), sort=False)
    figure, axes = panels(2 * cohorts.ngroups, 2, 1 + 0.28 * len(levels))
    for best, call, (name, rows) in zip(axes[::2], axes[1::2], cohorts, strict=True):
        _counts(best, rows["truth"], rows["best"], levels, 0)
        _counts(call, rows["truth"], rows["call"], levels, 1)
        best.set(title=_title(name), xlabel="Most probable level")
        call.set(title=_title(name), xlabel="Call")
    return figure


def calibration(results: Results) -> Figure:
    evaluations = results.table("calibration.tsv").groupby("evaluation", sort=False)
    figure, all_axes = panels(evaluations.ngroups, 3, 2.6)
    handles = {}
    for axes, (name, table) in zip(all_axes, evaluations, strict=True):
        axes.plot([0, 1], [0, 1], color=CHANCE, lw=0.6)
        limit = axes.axvline(results.facts["settings"]["min_probability"], c=INK, lw=0.6, ls="--")
        for model, colour in zip(_LINES, (SIGNIFICANT, SELECTED), strict=True):
            rows = table[table["model"] == model]
            x, y = rows["probability"], rows["accuracy"]
            reach = np.clip([y - rows["low"], rows["high"] - y], 0, None)
            bars = axes.errorbar(x, y, reach, fmt="o", ms=4, lw=0.7, c=colour)
            handles[MODEL_TITLES[model]] = bars
        axes.set(xlim=_UNIT, ylim=_UNIT, title=_title(name), aspect="equal")
        axes.set(xlabel="Probability of the best level", ylabel="Share right")
    _legend(figure, [*handles.items(), ("least probability for a call", limit)])
    return figure


def selection(results: Results) -> Figure:
    table = results.table("selection.tsv")
    figure, all_axes = panels(len(results.facts["groups"]), 3, 2.3)
    for axes, (level, paths) in zip(all_axes, table.groupby("level", sort=False), strict=True):
        for _, path in paths[paths["fold"] != "final"].groupby("fold"):
            (fold,) = axes.plot(path["step"], path["f1"], ".-", color=CHANCE, lw=0.6, ms=3)
        path = paths[paths["fold"] == "final"]
        (pr_auc,) = axes.plot(path["step"], path["pr_auc"], "s--", color=SELECTED, lw=0.9, ms=3)
        (f1,) = axes.plot(path["step"], path["f1"], "o-", color=SIGNIFICANT, lw=1.2, ms=4)
        kept = axes.axvspan(0.5, path["chosen"].sum() + 0.5, color=SIGNIFICANT, alpha=0.08, lw=0)
        names = [f"+ {shortened(name, 16)}" for name in path["candidate"]]
        axes.set_xticks(path["step"], names, size=7, **_SLANT)
        axes.set(title=shortened(str(level), 24), ylim=(0, 1.04))
        axes.set_xlim(0.5, table["step"].max() + 0.5)
    figure.supylabel("Inner cross-validation")
    entries = {"F1": f1, "PR-AUC": pr_auc, "F1 in each outer fold": fold, "in the model": kept}
    _legend(figure, list(entries.items()))
    return figure


def _listed(
    results: Results, table: pd.DataFrame
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    """A panel for each level, with a line for each of its rows."""
    levels, lines = table.groupby("level", sort=False), table["level"].value_counts().max()
    figure, all_axes = panels(levels.ngroups, 3, 0.7 + 0.14 * lines)
    for axes, (level, rows) in zip(all_axes, levels, strict=True):
        axes.set_yticks(range(len(rows)), rows["label"], size=6.5)
        axes.set(title=shortened(str(level), 20), ylim=(lines - 0.4, -0.6))
    return figure, [(axes, rows) for axes, (_, rows) in zip(all_axes, levels, strict=True)]


def stability(results: Results) -> Figure:
    table = results.table("stability.tsv")
    table = table[table["in_model"] | (table.groupby("level").cumcount() < _MOST_CANDIDATES)]
    figure, lists = _listed(results, table.assign(label=table["candidate"].str[:18]))
    for axes, rows in lists:
        colours = np.where(rows["in_model"], SIGNIFICANT, CHANCE)
        axes.hlines(range(len(rows)), 0, rows["folds"], colors=list(colours), lw=1.2)
        axes.scatter(rows["folds"], range(len(rows)), 16, colours, clip_on=False, zorder=3)
        axes.set(xlim=(0, results.facts["folds"]), xlabel="Folds that chose it")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    kinds = {"in the final model": SIGNIFICANT, "not in it": CHANCE}
    _legend(figure, [(label, Patch(color=colour)) for label, colour in kinds.items()])
    return figure


def cpgs(results: Results) -> Figure:
    table = results.table("cpgs.tsv").groupby("level", sort=False).head(_MOST_CPGS)
    genes = (table["candidate"].str[:12] + " ").where(table["kind"] == "promoter", "")
    figure, lists = _listed(results, table.assign(label=genes + table["probe"].str[:16]))
    dots = {}
    for axes, rows in lists:
        for level, colour in group_colours(results).items():
            medians = rows[f"median_{level}"]
            dots[level] = axes.scatter(medians, range(len(rows)), 14, colour, alpha=0.85)
        axes.set(xlim=(-0.04, 1.04), xlabel="Median beta")
        axes.grid(axis="y", color="#EEEEEE")
        axes.set_axisbelow(True)
    _legend(figure, [(shortened(level, 20), dot) for level, dot in dots.items()])
    return figure
