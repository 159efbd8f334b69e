"""Centres of groups that outliers do not move, and the residuals that tests of variance permute."""

import numpy as np

from methvar.stats.arrays import Array, quietly, squares, zero_filled
from methvar.stats.linear import LeastSquares

_HUBER_ROUNDS = 20


def sorted_groups(values: Array, codes: Array) -> list[Array]:
    """Each group's values, sorted with NaN last. A `median` of them beats `nanmedian` for speed."""
    return [np.sort(values[..., codes == g, :], axis=-2) for g in range(codes.max() + 1)]


def median(ordered: Array) -> Array:
    n = (~np.isnan(ordered)).sum(axis=-2, keepdims=True)
    low, high = (np.take_along_axis(ordered, at, axis=-2) for at in ((n - 1) // 2, n // 2))
    return (low + high) / 2


def densest_half(ordered: Array) -> Array:
    """The mean of the half of each probe's values that lie closest together."""
    reach = np.maximum((~np.isnan(ordered)).sum(axis=0) - 1, 0) // 2
    first = np.zeros_like(reach)
    for own in np.unique(reach[reach > 0]):
        values = ordered[:, reach == own]
        first[reach == own] = np.fmin(values[own:] - values[:-own], np.inf).argmin(axis=0)
    places = np.arange(len(ordered))[:, None] - first
    inside = np.where((places >= 0) & (places <= reach), ordered, 0)
    return inside.sum(axis=0, keepdims=True) / (reach + 1).astype(ordered.dtype)


def resistant_residuals(model: LeastSquares, residuals: Array) -> Array:
    """The residuals after steps towards Huber's fit, whose slopes do not follow outliers."""
    sizes = np.where(model.observed, np.abs(residuals), np.nan)
    limit = zero_filled(median(np.sort(sizes, axis=0))) / 2
    for _ in range(_HUBER_ROUNDS):
        residuals = model.residuals(residuals, model.project(residuals.clip(-limit, limit)))
    return residuals


@quietly
def heaviest_alignment(within: Array, unaligned: Array, codes: Array) -> Array:
    """For each probe, the way to line the groups up that leaves the heaviest tails; 0 if missing.

    Any centre of a small group moves towards its outliers and softens them, and permutations of
    soft values select too few probes. So the choices are `unaligned` (exact where the means are
    equal), and `within` around each group's median or densest half.
    """
    groups, seen = sorted_groups(within, codes), ~np.isnan(within)
    centres = (np.concatenate([centre(x) for x in groups]) for centre in (median, densest_half))
    choices = zero_filled(np.stack([unaligned, *(within - own[codes] for own in centres)])) * seen
    mean = choices.sum(axis=1, keepdims=True) / seen.sum(axis=0, dtype=within.dtype)
    squared = ((choices - mean) * seen) ** 2
    squared /= squared.sum(axis=1, keepdims=True)
    heaviest = zero_filled(squares(squared)).argmax(axis=0)
    return np.where(heaviest == 0, choices[0], np.where(heaviest == 1, choices[1], choices[2]))
