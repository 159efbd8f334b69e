"""Centres of groups that outliers do not move, and the residuals that tests of variance permute."""

import numpy as np

from methvar.stats.arrays import Array, sorted_by_group
from methvar.stats.compiled import compiled_loops
from methvar.stats.linear import LeastSquares
from methvar.stats.refit import for_loops, room_for

_HUBER_ROUNDS = 20


def sorted_groups(values: Array, codes: Array) -> list[Array]:
    """Each group's values, sorted with NaN last. A `median` of them beats `nanmedian` for speed."""
    return [np.sort(values[..., codes == g, :], axis=-2) for g in range(codes.max() + 1)]


def median(ordered: Array) -> Array:
    n = (~np.isnan(ordered)).sum(axis=-2, keepdims=True)
    low, high = (np.take_along_axis(ordered, at, axis=-2) for at in ((n - 1) // 2, n // 2))
    return (low + high) / 2


def resistant_residuals(model: LeastSquares, residuals: Array) -> Array:
    """In float32: the residuals after steps towards Huber's fit, whose slopes resist outliers."""
    loops, residuals = compiled_loops(), residuals.astype(np.float32, order="C")
    own, seen = for_loops(model), np.ascontiguousarray(model.observed)
    work = room_for(loops.alignment.HUBER_SLOTS, len(seen), own)
    loops.alignment.huber_steps(residuals, seen, own, _HUBER_ROUNDS, work)
    return residuals


def heaviest_alignment(within: Array, unaligned: Array, seen: Array, codes: Array) -> Array:
    """For each probe, the way to line the groups up that leaves the heaviest tails; 0 if missing.

    Any centre of a small group moves towards its outliers and softens them, and permutations of
    soft values select too few probes. So the choices are `unaligned` (exact where the means are
    equal), and `within` around each group's median or densest half.
    """
    loops, aligned = compiled_loops(), np.empty(within.shape, np.float32)
    choices = tuple(np.ascontiguousarray(own, np.float32) for own in (unaligned, within))
    seen, work = np.ascontiguousarray(seen), loops.lanes.scratch(4, len(within))
    loops.alignment.heaviest_alignment(choices, seen, *sorted_by_group(codes), work, aligned)
    return aligned
