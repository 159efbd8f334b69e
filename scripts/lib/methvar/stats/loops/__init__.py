"""The loops that run once for every probe and permutation. Get them with `compiled_loops`."""

from methvar.stats.loops import (
    alignment,
    draws,
    formulas,
    groups,
    histograms,
    lanes,
    least_squares,
    ranks,
    refits,
    reweighting,
    sorting,
)

__all__ = [
    "alignment",
    "draws",
    "formulas",
    "groups",
    "histograms",
    "lanes",
    "least_squares",
    "ranks",
    "refits",
    "reweighting",
    "sorting",
]
