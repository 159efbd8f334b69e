"""SWAN: gives type I and II probes of like CpG content one distribution of intensities.

The original draws equally many probes with one, two and three CpGs from each design at random.
Here all such probes count, weighted to the same balance, so the result needs no seed.
"""

from typing import NamedTuple

import numpy as np

from methvar.cohort.array_layout import ArrayLayout
from methvar.errors import InputError
from methvar.stats.arrays import Array

_CPG_COUNTS = (1, 2, 3)


class _Distribution(NamedTuple):
    levels: Array  # every distinct intensity
    level_of: Array  # for each probe
    knots: Array  # the levels that carry weight
    shares: Array  # the weight below each knot, and half of its own


def swan_weights(layout: ArrayLayout) -> Array:
    """Each probe's weight in its design's distribution. Refuses a layout that SWAN cannot use."""
    if layout.type_two.all() or not layout.type_two.any():
        raise InputError(
            "SWAN aligns type I and type II probes, and this array has one design only, as 27K "
            "arrays do. Leave `swan` out of the cohort's normalisation."
        )
    if layout.n_cpg is None:
        raise InputError(
            "SWAN needs the number of CpGs in each probe. Under the cohort's `annotation`, give "
            "`probes` a manifest with probe sequences or an n_cpg column, or use `bmiq`."
        )
    weights = np.zeros(len(layout.probes))
    for name, design in (("I", ~layout.type_two), ("II", layout.type_two)):
        for count in _CPG_COUNTS:
            members = design & (layout.n_cpg == count) & ~layout.is_snp
            if not members.any():
                raise InputError(
                    f"SWAN needs probes with 1, 2 and 3 CpGs in each design, and the annotation "
                    f"has no type {name} probe with {count}. Give the full manifest, or use `bmiq`."
                )
            weights[members] = 1 / members.sum()
    return weights


def _distribution(values: Array, weights: Array) -> _Distribution:
    levels, level_of = np.unique(values, return_inverse=True)
    mass = np.bincount(level_of, weights) / weights.sum()
    return _Distribution(levels, level_of, levels[mass > 0], (mass.cumsum() - mass / 2)[mass > 0])


def swan(signal: Array, type_two: Array, weights: Array, background: float) -> Array:
    """One of a sample's two signals, moved to the mean of the designs' quantile functions."""
    designs = [design & ~np.isnan(signal) for design in (~type_two, type_two)]
    result = np.full_like(signal, np.nan)
    if not all(weights[design].any() for design in designs):
        return result
    one, two = (_distribution(signal[design], weights[design]) for design in designs)
    for design, own, other in zip(designs, (one, two), (two, one), strict=True):
        shares = np.interp(own.levels, own.knots, own.shares)
        inside = own.levels.clip(own.knots[0], own.knots[-1])
        target = (inside + np.interp(shares, other.shares, other.knots)) / 2
        moved = target + (own.levels - inside)
        result[design] = np.where(moved > 0, moved, background)[own.level_of]
    return result
