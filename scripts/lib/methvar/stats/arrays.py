"""Conventions shared by the kernels.

Public functions take probes x samples. Kernels work on the transpose, with probes on the last
axis and samples, groups or coefficients on the one before it. Leading axes are permutations, so one
formula serves the observed labelling and its permutations.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]

# Untestable probes divide by zero on purpose, and come out as NaN.
quietly = np.errstate(divide="ignore", invalid="ignore", over="ignore")


class Result(NamedTuple):
    """A statistic, its p-value and its (denominator) degrees of freedom, one each per probe."""

    stat: Array
    p: Array
    df: Array


def by_sample(values: ArrayLike, dtype: DTypeLike = np.float64) -> Array:
    """Turn probes x samples into the kernels' samples x probes."""
    if (matrix := np.atleast_2d(np.asarray(values))).ndim > 2:
        raise ValueError(f"`values` must be probes x samples, but has {matrix.ndim} dimensions")
    return np.ascontiguousarray(matrix.T, dtype=dtype)


def group_codes(groups: ArrayLike) -> Array:
    """Number the labels 0, 1, ... in sorted order."""
    labels = np.asarray(groups)
    if pd.isna(labels).any():
        raise ValueError("`groups` has missing labels. Leave those samples out.")
    return np.unique(labels, return_inverse=True)[1]


def case_codes(case: ArrayLike) -> Array:
    """Check a case indicator. Text labels are refused: their order would set every sign."""
    indicator = np.asarray(case)
    if set(indicator.tolist()) != {0, 1}:
        raise ValueError("`case` must be true or 1 for cases and false or 0 for the reference")
    return indicator.astype(np.intp)


def indicators(codes: Array) -> Array:
    """Samples x groups, 1 where the sample belongs to the group."""
    return np.eye(codes.max() + 1)[codes]


def sorted_by_group(codes: Array) -> tuple[Array, Array]:
    """The samples' places in the order of their groups, and where each group begins and ends."""
    return np.argsort(codes, kind="stable").astype(np.uint32), np.r_[0, np.bincount(codes).cumsum()]


def zero_filled(values: Array) -> Array:
    filled = np.array(values)
    filled[np.isnan(filled)] = 0  # twice as fast as `where` when few are missing
    return filled


@quietly
def mean_of_observed(values: Array, axis: int) -> Array:
    """`nanmean`, without its warning where nothing is observed."""
    return zero_filled(values).sum(axis=axis) / (~np.isnan(values)).sum(axis=axis)


def mean_of_own_group(values: Array, codes: Array) -> Array:
    """For each value, the mean of those that have its code."""
    return (np.bincount(codes, values) / np.maximum(np.bincount(codes), 1))[codes]


def varies(values: Array) -> Array:
    """Whether a probe has two different values. Exact, where a variance would hold noise."""
    return np.fmax.reduce(values, axis=-2) > np.fmin.reduce(values, axis=-2)


def squares(values: Array) -> Array:
    """Sum of squares over samples or coefficients."""
    return np.einsum("...ip,...ip->...p", values, values)


def runs(starts: Array, sizes: Array) -> Array:
    """start, start + 1, ... for each run, joined."""
    return np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())


def run_sums(values: Array, sizes: Array, axis: int = -1) -> Array:
    return np.add.reduceat(values, np.cumsum(sizes) - sizes, axis=axis)


def evenly(length: int, most: int) -> Array:
    """Up to `most` evenly spaced places."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(np.intp)


def order_of(keys: Array, larger_first: Array | None = None) -> Array:
    """The places of the keys that are not NaN, from the smallest.

    Ties go by `larger_first`, and then in input order.
    """
    # A stable sort, a second key and NaN are each several times slower, so only ties get those.
    known = ~np.isnan(keys)
    order = np.argsort(keys) if known.all() else np.flatnonzero(known)[np.argsort(keys[known])]
    ordered, places = keys[order], np.zeros(len(order), bool)
    places[1:] = same = ordered[1:] == ordered[:-1]
    places[:-1] |= same
    tied = np.sort(order[places])
    second = [] if larger_first is None else [-larger_first[tied]]
    order[places] = tied[np.lexsort([*second, keys[tied]])]
    return order


def ranks_from(order: Array, length: int, dtype: DTypeLike = np.float64) -> Array:
    """From 1, and NaN for a place that is not in the order."""
    ranks = np.full(length, np.nan, dtype)
    ranks[order] = np.arange(1, len(order) + 1, dtype=dtype)
    return ranks


def ranks_of(keys: Array) -> Array:
    """1 for the smallest key, ties in input order, NaN where the key is NaN."""
    return ranks_from(order_of(keys), len(keys))
