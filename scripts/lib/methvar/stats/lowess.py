"""Cleveland's robust locally weighted regression (1979), for hundreds of thousands of points.

The usual way passes over a large share of the points for every line that it fits. But between two
edges of windows, all that is summed is a polynomial of degree 11, so the points there are replaced,
exactly, by 12 weighted ones.
"""

import numpy as np
from numpy.polynomial import chebyshev

from methvar.stats.arrays import Array, quietly

_NODES = chebyshev.chebpts1(12)
_FROM_MOMENTS = np.linalg.inv(np.vander(_NODES, increasing=True))


def _anchors(x: Array, delta: float) -> Array:
    """The places at which a line is fitted: each as far as it can be within `delta` of the last."""
    places = [0]
    while x[places[-1]] < x[-1]:
        beyond = np.searchsorted(x, x[places[-1]] + np.array([0, delta]), "right")
        places.append(max(beyond[0], beyond[1] - 1))
    return x[places]


class _Lines:
    """The weighted line through each anchor's `size` nearest points. `x` is sorted."""

    def __init__(self, x: Array, anchors: Array, size: int) -> None:
        first = np.searchsorted((x[: len(x) - size] + x[size:]) / 2, anchors)
        reach = np.maximum(anchors - x[first], x[first + size - 1] - anchors)[:, None, None]
        edges = np.unique([0, *first, *np.searchsorted(x, anchors), *(first + size), len(x)])
        self._starts, sizes, low, high = edges[:-1], np.diff(edges), x[edges[:-1]], x[edges[1:] - 1]
        middle, half = (low + high) / 2, (high - low) / 2
        self._within = (x - middle.repeat(sizes)) / np.where(half > 0, half, 1).repeat(sizes)
        nodes = middle[:, None] + half[:, None] * _NODES
        steps = (nodes - anchors[:, None, None]) / np.where(reach > 0, reach, 1)
        inside = (self._starts >= first[:, None]) & (self._starts < first[:, None] + size)
        near = inside[..., None] * (1 - np.abs(steps * steps * steps))
        self._steps = steps.reshape(len(anchors), -1)
        self._weights = (near * near * near).reshape(self._steps.shape)

    def _at_nodes(self, values: Array) -> Array:
        """Overwrites the values."""
        moments = []
        for _ in _NODES:
            moments.append(np.add.reduceat(values, self._starts))
            values *= self._within
        return (np.transpose(moments) @ _FROM_MOMENTS).ravel()

    @quietly
    def levels(self, y: Array, trust: Array) -> Array:
        """At the anchors; NaN where no point has any weight."""
        at_nodes = np.column_stack([self._at_nodes(trust.copy()), self._at_nodes(trust * y)])
        weights, steps = self._weights, self._steps
        sums = np.array([own @ at_nodes for own in (weights, weights * steps, weights * steps**2)])
        total = np.where(sums[0, :, 0] > 1e-9, sums[0, :, 0], np.nan)
        (_, level), (centre, crossed), (squared, _) = sums.swapaxes(1, 2) / total
        spread = squared - centre**2
        return level - centre * np.where(spread > 1e-9, (crossed - centre * level) / spread, 0)


def _trust(misses: Array) -> Array:
    """Tukey's biweight, written over the misses."""
    limit = max(6 * np.median(misses), np.finfo(float).tiny)
    shares = np.minimum(misses, limit, out=misses) / limit
    return np.square(1 - np.square(shares, out=shares), out=misses)


def lowess(y: Array, x: Array, share: float, rounds: int, delta: float) -> Array:
    """The curve at each x, from lines through a `share` of the points, refitted so many `rounds`.

    Between fits, which are up to `delta` apart, it is straight.
    """
    order = np.argsort(x)
    x, y, size = x[order], y[order], max(int(share * len(x) + 1e-10), 2)
    anchors, trust = _anchors(x, delta), np.ones(len(x))
    lines, own_values = _Lines(x, anchors, size), y[np.searchsorted(x, anchors)]
    for remaining in range(rounds, -1, -1):
        levels = lines.levels(y, trust)
        levels = np.where(np.isnan(levels), own_values, levels)
        if remaining:
            trust = _trust(np.abs(y - np.interp(x, anchors, levels)))
    curve = np.empty(len(x))
    curve[order] = np.interp(x, anchors, levels)
    return curve
