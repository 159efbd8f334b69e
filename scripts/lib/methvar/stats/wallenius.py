"""The upper tail of Wallenius' noncentral hypergeometric distribution, for many urns at once.

Give each ball an exponential clock whose rate is its weight, and draw the balls as they ring. At
least k of n draws are marked if the kth marked ball rings before the (n - k + 1)th other ball.
Both times are order statistics, which are beta variables once transformed, so the tail is one
smooth integral and no sum over masses.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from methvar.stats.arrays import Array, quietly
from methvar.stats.blocks import blocks

# Steps from the integrand's peak, in standard deviations, and their weights.
_HERMITE = np.polynomial.hermite_e.hermegauss(10)
_NEARLY_NORMAL = _HERMITE[0], _HERMITE[1] * np.exp(_HERMITE[0] ** 2 / 2)


def _stretched(nodes: int) -> tuple[Array, Array]:
    """The trapezoid rule, with steps that widen to follow exponential tails."""
    grid, step = np.linspace(-3.2, 3.2, nodes, retstep=True)
    return 2 * np.sinh(grid), 2 * np.cosh(grid) * step


def _peak(k: Array, marked: Array, a: Array, b: Array, odds: Array) -> Array:
    """The logit of the integrand's peak, by bisection. In a small tail it lies far to the right."""
    at, step = np.log(a / b), 6.0
    for _ in range(12):
        others = special.expit(at + step)
        own = -np.expm1(odds * np.log1p(-others))
        slope = a - (a + b) * others + np.maximum(k - marked * own, 0) * odds * others / own
        at, step = at + step * (slope > 0), step / 2
    return at


def _integral(urns: Array, steps: Array, weights: Array) -> Array:
    k, marked, a, b, odds = urns[:, :, None]
    sd = np.sqrt(1 / a + 1 / b)
    logit = _peak(k, marked, a, b, odds) + sd * steps
    log_unrung = special.log_expit(-logit)
    density = np.exp(a * logit + (a + b) * log_unrung - special.betaln(a, b))
    wins = special.betainc(k, marked - k + 1, -np.expm1(odds * log_unrung))
    return (sd * density * wins) @ weights


@quietly
def wallenius_tail(
    k: ArrayLike, marked: ArrayLike, others: ArrayLike, draws: ArrayLike, odds: ArrayLike
) -> Array:
    """P(X >= k), where a marked ball is `odds` times as likely to be drawn as another."""
    given = np.atleast_1d(k, marked, others, draws, odds)
    least, red, white, n, weight = np.array(np.broadcast_arrays(*given), dtype=np.float64)
    tail = np.where(least > np.minimum(red, n), 0.0, 1.0)
    uncertain = (tail > 0) & (least > np.maximum(0, n - white))
    a, b = n - least + 1, white - n + least
    # How sharply the marked balls' chance rises, over the spread of the other balls' time.
    sharpness = np.sqrt(least * (1 / a + 1 / b))
    rule = np.select([(np.minimum(a, b) >= 60) & (sharpness < 0.6), sharpness < 1.5], [0, 1], 2)
    urns = np.array([least, red, a, b, weight])
    for number, nodes in enumerate([_NEARLY_NORMAL, _stretched(41), _stretched(601)]):
        rows = np.flatnonzero(uncertain & (rule == number))
        for span in blocks(len(rows), len(nodes[0])):
            tail[rows[span]] = _integral(urns[:, rows[span]], *nodes)
    return np.minimum(tail, 1)
