"""What describes a probe whatever the method: group sizes, effect sizes, outliers and type."""

import numpy as np
import pandas as pd

from methvar.engine.block import Block, mean_t
from methvar.engine.confounding import sex_confounded
from methvar.engine.design import Contrast, Design
from methvar.io.store import Dataset
from methvar.stats.arrays import Array, quietly
from methvar.stats.moments import Moments
from methvar.stats.multiple import storey
from methvar.stats.outliers import outliers, variability_type
from methvar.stats.tails import chi2_tail, two_sided_t
from methvar.stats.variance import bartlett_statistic

TYPED_BELOW_Q = 0.05
CLASSES = [f"{v}variable_{m}methylated" for v in ("hyper", "hypo") for m in ("hyper", "hypo")]
UNEVEN_SEXES = "uneven mix of sexes"
EXTREMES = ("highest", "lowest", "most_variable", "least_variable")
TYPES = ("1a", "1b", "2", "3")
STATUSES = ("tested", "no values", "too few values", "constant in a group", UNEVEN_SEXES)


def mean_column(level: str) -> str:
    return "mean_level_reference" if level == "reference" else f"mean_{level}"


def _by_level(design: Design, moments: Moments, testable: Array) -> dict[str, Array]:
    """`effect_table` turns the numbers of the extreme levels into their labels."""
    sds = np.sqrt(np.where(moments.n > 1, moments.variance, np.nan))
    extremes = [find(x, axis=0) for x in (moments.mean, sds) for find in (np.argmax, np.argmin)]
    return {
        **{
            name: np.where(testable, x, -1).astype("i2")
            for name, x in zip(EXTREMES, extremes, strict=True)
        },
        **dict(zip(map(mean_column, design.labels), moments.mean, strict=True)),
        **{f"sd_{label}": sd for label, sd in zip(design.labels, sds, strict=True)},
    }


@quietly
def _within_levels(contrast: Contrast, moments: Moments, testable: Array) -> dict[str, Array]:
    ratios = np.where(testable, contrast.compared @ np.log2(moments.variance), np.nan)
    effects = {"delta_beta": contrast.compared @ moments.mean, "log2_var_ratio": ratios}
    return {
        f"{name}_in_{level}": own
        for name, by_level in effects.items()
        for level, own in zip(contrast.levels, by_level, strict=True)
    }


def describe(block: Block) -> dict[str, Array]:
    design, beta = block.design, block.beta
    moments, n = beta.spread_moments, block.models.n.astype(np.int32)
    too_few = ~block.models.full.estimable | ((n.min(axis=0) < 2) & (design.kind != "an exposure"))
    is_case = design.cases @ design.members > 0
    figures = {
        "status": np.select([beta.testable, n.sum(axis=0) == 0, too_few], [0, 1, 2], 3).astype(
            "i1"
        ),
        "n_reference": n[~is_case].sum(axis=0),
        "n_case": n[is_case].sum(axis=0),
        "mean_reference": moments.mean[~is_case].mean(axis=0),
        "delta_beta": moments.difference,
        "log2_var_ratio": beta.log2_var_ratio,
        "log2_var_ratio_m": block.m.log2_var_ratio,
    }
    if design.has_slope:
        figures["slope"] = np.where(block.models.full.estimable, beta.parts[0][-1], np.nan)
    if design.kind in ("several groups", "a trend"):
        figures |= _by_level(design, moments, beta.testable)
    if design.contrast and design.contrast.levels:
        figures |= _within_levels(design.contrast, moments, beta.testable)
    if design.kind == "two groups":
        shape = outliers(beta.adjusted, design.codes, moments)
        details = {
            "outliers_above": shape.above.astype(np.float32),
            "outliers_below": shape.below.astype(np.float32),
            "minor_share": shape.minor_share,
            "bartlett_p": chi2_tail(bartlett_statistic(moments), 1),
            **dict(zip(("t", "df"), mean_t(design, beta), strict=True)),
        }
        figures |= {name: np.where(beta.testable, x, np.nan) for name, x in details.items()}
    return figures


def with_types(figures: dict[str, Array]) -> dict[str, Array]:
    """`describe`'s figures of all probes, with the type's code in place of what decides it."""
    if "t" not in figures:
        return figures
    figures = dict(figures)
    parts = [figures.pop(name) for name in ("bartlett_p", "t", "df", "minor_share")]
    typed, codes = storey(parts[0]).q < TYPED_BELOW_Q, np.full(len(parts[0]), -1, np.int8)
    p, t, df, minor_share = (part[typed] for part in parts)
    codes[typed] = pd.Categorical(variability_type(p, two_sided_t(t, df), minor_share), TYPES).codes
    return figures | {"type": codes}


def effect_table(store: Dataset, design: Design, figures: dict[str, Array]) -> pd.DataFrame:
    columns = {"probe": store.probes, **dict(store.annotation.items()), **figures}
    table = pd.DataFrame(columns, copy=False)
    table["status"] = pd.Categorical.from_codes(table["status"], STATUSES)
    table.loc[sex_confounded(store, design), "status"] = UNEVEN_SEXES
    for name in figures.keys() & EXTREMES:
        table[name] = pd.Categorical.from_codes(table[name], design.labels)
    if "type" in table:
        table["type"] = pd.Categorical.from_codes(table["type"], TYPES)
    return table


def ratio_column(scale: str) -> str:
    return "log2_var_ratio" if scale == "beta" else "log2_var_ratio_m"


def class_codes(ratio: Array, shift: Array) -> Array:
    return np.where(np.isnan(ratio + shift), -1, 2 * (ratio < 0) + (shift < 0)).astype(np.int8)


def classes(table: pd.DataFrame, scale: str) -> pd.Categorical:
    """iEVORA's four classes, with the variance ratio taken on the method's own scale."""
    return pd.Categorical.from_codes(
        class_codes(table[ratio_column(scale)], table["delta_beta"]), CLASSES
    )
