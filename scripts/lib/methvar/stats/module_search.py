"""EpiMod's greedy search (Jiao, Widschwendter and Teschendorff 2014), compiled.

A search is a chain of moves that each depend on the last, so NumPy cannot vectorise it, and the
permutations need 100,000 searches. The kernels release the GIL and share no state.
"""

import numpy as np
from numba import njit

from methvar.stats.arrays import Array

GAMMA = 0.5
# A gain below this share of the network's strength is rounding, and could make the search cycle.
_ROUNDING = 1e-14
# Only genes near to gaining are watched. All are looked at again once the module's strength has
# drifted by this share of the network's; until then no other gene can have come to gain.
_DRIFT = 0.01
_MARGIN = 4 * GAMMA * _DRIFT


@njit(nogil=True, cache=True)
def edge_weights(starts: Array, neighbours: Array, values: Array) -> tuple[Array, Array]:
    """A weight for each entry of `neighbours`, and each gene's sum of them."""
    weights, strengths, smallest = np.empty(len(neighbours)), np.zeros(len(values)), np.inf
    for gene in range(len(values)):
        for edge in range(starts[gene], starts[gene + 1]):
            weights[edge] = (values[gene] + values[neighbours[edge]]) / 2
            if 0 < weights[edge] < smallest:
                smallest = weights[edge]
    for gene in range(len(values)):
        for edge in range(starts[gene], starts[gene + 1]):
            weights[edge] = max(weights[edge], smallest)
            strengths[gene] += weights[edge]
    return weights, strengths


@njit(inline="always")
def _gain(inward: float, own: float, is_member: bool, module: float, scale: float) -> float:
    """The gain of moving a gene. `own` and `module` are strengths; `scale` is gamma / total."""
    others = module - own * is_member
    joining = 2 * inward - own * (1 - GAMMA + scale * (2 * others + own))
    return -joining if is_member else joining


@njit(nogil=True, cache=True)
def grow(
    starts: Array, neighbours: Array, weights: Array, strengths: Array, total: float, seed: int
) -> Array:
    """The members at which no move gains, starting from the seed and its neighbours."""
    count, scale = len(strengths), GAMMA / total
    inward, member = np.zeros(count), np.zeros(count, np.bool_)
    watched, is_watched = np.empty(count, np.uint32), np.zeros(count, np.bool_)
    module = 0.0
    for at in range(np.int64(starts[seed]), np.int64(starts[seed + 1]) + 1):
        gene = neighbours[at] if at < starts[seed + 1] else seed
        member[gene] = True
        module += strengths[gene]
        for edge in range(starts[gene], starts[gene + 1]):
            inward[neighbours[edge]] += weights[edge]

    n_watched, surveyed_at = 0, -total
    while True:
        if abs(module - surveyed_at) > _DRIFT * total:
            n_watched, surveyed_at = 0, module
            for gene in range(count):
                gain = _gain(inward[gene], strengths[gene], member[gene], module, scale)
                is_watched[gene] = gain > -_MARGIN * strengths[gene]
                watched[n_watched] = gene
                n_watched += is_watched[gene]

        best, best_gain, kept = -1, _ROUNDING * total, 0
        for at in range(n_watched):
            other = watched[at]
            gain = _gain(inward[other], strengths[other], member[other], module, scale)
            if gain > best_gain:
                best, best_gain = other, gain
            is_watched[other] = gain > -_MARGIN * strengths[other]
            watched[kept] = other
            kept += is_watched[other]
        n_watched = kept
        if best < 0:
            return np.flatnonzero(member)

        sign = -1.0 if member[best] else 1.0
        member[best] = not member[best]
        module += sign * strengths[best]
        for edge in range(starts[best], starts[best + 1]):
            other = neighbours[edge]
            inward[other] += sign * weights[edge]
            if not is_watched[other]:
                gain = _gain(inward[other], strengths[other], member[other], module, scale)
                if gain > -_MARGIN * strengths[other]:
                    is_watched[other], watched[n_watched] = True, other
                    n_watched += 1


@njit(nogil=True, cache=True)
def inner_degrees(starts: Array, neighbours: Array, members: Array) -> Array:
    """Each member's number of edges to the others."""
    is_member, degrees = np.zeros(len(starts), np.bool_), np.zeros(len(members))
    for gene in members:
        is_member[gene] = True
    for at, gene in enumerate(members):
        for edge in range(starts[gene], starts[gene + 1]):
            degrees[at] += is_member[neighbours[edge]]
    return degrees
