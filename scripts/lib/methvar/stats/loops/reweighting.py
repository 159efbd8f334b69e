"""GAMLSS's fit of the covariates, where each group has a variance of its own."""

from typing import Any

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.loops.compiling import compiled, helper
from methvar.stats.loops.lanes import WIDTH, anywhere, as_lanes, fetch, load, store, zero

_GRAM, _N, _SS, _WEIGHTS, _PULLS, SLOTS = range(6)


@helper
def _round(lanes: Any, groups: int, slopes: int) -> Any:
    """Weights the groups by their present variances, and improves one slope at a time.

    It returns the largest gain.
    """
    gram, ss, weights, pulls = lanes[_GRAM], lanes[_SS], lanes[_WEIGHTS], lanes[_PULLS]
    for group in range(groups):
        weights[group] = lanes[_N][group] / ss[group]
    gain = zero(ss)
    for slope in range(slopes):
        pull = curvature = zero(ss)
        for group in range(groups):
            at = group * slopes + slope
            pull += weights[group] * pulls[at]
            curvature += weights[group] * gram[at * slopes + slope]
        step = np.where(curvature > 0, pull / curvature, 0)
        gain = np.maximum(gain, step * pull)
        for group in range(groups):
            at = group * slopes + slope
            ss[group] += step * (step * gram[at * slopes + slope] - 2 * pulls[at])
            own, overlaps = pulls[group * slopes :], gram[at * slopes :]
            for other in range(slopes):
                own[other] -= step * overlaps[other]
    return gain


@helper
def _round_of_two(lanes: Any, slopes: int) -> Any:
    """`_round` for two groups whose slopes do not overlap, which needs a fraction of the work."""
    n, ss, pulls = lanes[_N], lanes[_SS], lanes[_PULLS]
    first, second, gain = ss[0], ss[1], zero(ss)
    ratio = n[1] * first / (n[0] * second)
    for slope in range(slopes):
        gram = lanes[_GRAM][slope * (slopes + 1) :]
        one, other = (pulls[slope], gram[0]), (pulls[slopes + slope], gram[slopes * slopes])
        pull = one[0] + ratio * other[0]
        step = pull / (one[1] + ratio * other[1])
        gain = np.maximum(gain, step * pull)
        pulls[slope], pulls[slopes + slope] = one[0] - step * one[1], other[0] - step * other[1]
        first -= step * (one[0] + pulls[slope])
        second -= step * (other[0] + pulls[slopes + slope])
    gain *= n[0] / ss[0]
    ss[0], ss[1] = first, second
    return gain


@compiled
def reweighted_ss(ss: Array, crossed: Array, gram: Array, n: Array, how: Any, work: Array) -> None:
    """Lowers `ss`, groups x draws x probes, to what is left after the fit.

    `crossed` is groups but the last x slopes x draws x probes, and `gram` has a row for each group
    and pair of slopes. `how` says whether that is diagonal, the gain and the rounds that end a
    fit, and the share of a sum of squares below which it becomes NaN.
    """
    lanes, groups, slopes = as_lanes(work), len(ss), crossed.shape[1]
    own, pulls, (is_diagonal, tolerance, rounds, exact_fit) = lanes[_SS], lanes[_PULLS], how
    for start in range(0, ss.shape[2], WIDTH):
        fetch(gram, start, lanes[_GRAM])
        fetch(n, start, lanes[_N])
        for draw in range(ss.shape[1]):
            for slope in range(slopes):
                total = zero(own)
                for group in range(groups - 1):
                    pulls[group * slopes + slope] = load(crossed, (group, slope, draw, start))
                    total += pulls[group * slopes + slope]
                pulls[(groups - 1) * slopes + slope] = -total
            for group in range(groups):
                own[group] = load(ss, (group, draw, start))
            for _ in range(rounds):
                gain = (
                    _round_of_two(lanes, slopes) if is_diagonal else _round(lanes, groups, slopes)
                )
                if not anywhere(gain > tolerance):
                    break
            for group in range(groups):
                is_left = own[group] > exact_fit * load(ss, (group, draw, start))
                store(ss, (group, draw, start), np.where(is_left, own[group], np.nan))
