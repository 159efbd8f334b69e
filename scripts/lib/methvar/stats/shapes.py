"""The centre and shape of one group's values, from rows sorted with NaN last."""

from functools import cache

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from methvar.stats.arrays import Array, quietly

SHAPES = ("normal", "half_normal", "light_skew", "heavy_skew")
STATES = ("hypo", "hemi", "hyper")
_NORMAL_P, _SKEWS, _STATE_EDGES = 0.05, (1, 2), (0.3, 0.7)


def trimean(ordered: Array) -> Array:
    """Tukey's (Q1 + 2 Q2 + Q3) / 4, with linearly interpolated quartiles."""
    last = np.maximum((~np.isnan(ordered)).sum(axis=1, keepdims=True) - 1, 0)
    places = last * np.array([0.25, 0.5, 0.75])
    low, high = (np.take_along_axis(ordered, f(places).astype(int), 1) for f in (np.floor, np.ceil))
    return (low + (high.astype(float) - low) * (places % 1)) @ np.array([0.25, 0.5, 0.25])


def methylation_state(betas: Array) -> Array:
    """Codes of STATES; -1 where missing."""
    low, high = _STATE_EDGES
    return np.select([betas < low, betas > high, betas >= low], [0, 2, 1], -1).astype(np.int8)


@cache
def _shapiro_weights(n: int) -> Array:
    """Royston's (1992) approximation: normal scores, with the outer one or two corrected."""
    if n == 3:
        return np.array([-1, 0, 1]) / np.sqrt(2)
    scores = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    corrections = [
        [0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056],
        [0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
    ][: 2 if n > 5 else 1]
    outer = scores[::-1][: len(corrections)] / np.linalg.norm(scores)
    outer += [polyval(n**-0.5, terms) for terms in corrections]
    inner = scores[len(outer) : -len(outer)]
    return np.r_[-outer, inner * np.sqrt((1 - 2 * outer @ outer) / (inner @ inner)), outer[::-1]]


def _shapiro_p(w: Array, n: int) -> Array:
    if n == 3:
        return np.maximum(6 / np.pi * (np.arcsin(np.sqrt(w)) - np.pi / 3), 0)
    y = np.log1p(-w)
    if n < 12:
        y = -np.log(np.maximum(0.459 * n - 2.273 - y, 0))
        mean = polyval(n, [0.5440, -0.39978, 0.025054, -6.714e-4])
        log_sd = polyval(n, [1.3822, -0.77857, 0.062767, -0.0020322])
    else:
        mean = polyval(np.log(n), [-1.5861, -0.31082, -0.083751, 0.0038915])
        log_sd = polyval(np.log(n), [-0.4803, -0.082676, 0.0030302])
    return special.ndtr((mean - y) / np.exp(log_sd))


@quietly
def normality(ordered: Array) -> tuple[Array, Array, Array]:
    """Shapiro-Wilk W and p, and skewness (third moment over s cubed). NaN under 3 values."""
    counts = (~np.isnan(ordered)).sum(axis=1)
    w, p, skewness = np.full((3, len(ordered)), np.nan)
    for n in np.unique(counts[counts >= 3]).tolist():
        rows = np.flatnonzero((counts == n) & (ordered[:, 0] < ordered[:, n - 1]))
        values = ordered[rows, :n]
        centred = values - values.mean(axis=1, keepdims=True)
        squared = centred**2
        ss = squared.sum(axis=1)
        w[rows] = np.minimum((centred @ _shapiro_weights(n)) ** 2 / ss, 1)
        p[rows] = _shapiro_p(w[rows], n)
        skewness[rows] = np.einsum("ij,ij->i", squared, centred) / n / (ss / (n - 1)) ** 1.5
    return w, p, skewness


def distribution_type(ordered: Array) -> Array:
    """Codes of SHAPES; -1 where there is no test. Skew counts in either direction."""
    _, p, skewness = normality(ordered)
    size = np.abs(skewness)
    tests = [p > _NORMAL_P, size < _SKEWS[0], size <= _SKEWS[1], size > _SKEWS[1]]
    return np.select(tests, range(len(SHAPES)), -1).astype(np.int8)
