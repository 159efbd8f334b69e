"""A mixture of three beta distributions: unmethylated, intermediate and methylated probes."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaln, digamma, polygamma

from methvar.stats.arrays import Array

STATES = ("unmethylated", "intermediate", "methylated")
_ROUNDS = 5
_SETTLED = 0.001
_NEWTON_STEPS = 100


class UnfitSample(ValueError):
    """A sample's betas do not form the three states. The message is the reason."""


class Mixture(NamedTuple):
    """Per state, both shapes; and the two betas that part the states."""

    a: Array
    b: Array
    thresholds: Array

    @property
    def means(self) -> Array:
        return self.a / (self.a + self.b)


def _shapes(mean_logs: Array, mean: float, mean_square: float) -> Array:
    """Maximum likelihood from the means of ln x and ln(1 - x), by Newton from the moments."""
    variance = mean_square - mean**2
    if not variance > 1e-9:
        raise UnfitSample("the betas of one state are all but equal")
    shapes = np.array([mean, 1 - mean]) * max(mean * (1 - mean) / variance - 1, 1e-3)
    for _ in range(_NEWTON_STEPS):
        score = digamma(shapes) - digamma(shapes.sum()) - mean_logs
        slope = np.diag(polygamma(1, shapes)) - polygamma(1, shapes.sum())
        step = np.linalg.solve(slope, score)
        shapes = np.maximum(shapes - step, shapes / 10)
        if (np.abs(step) < 1e-7 * shapes).all():
            return shapes
    raise UnfitSample("no beta distribution fits one of the states")


def _thresholds(ordered: Array, states: Array, means: Array) -> Array:
    """Midway between one state's largest value and the next state's smallest.

    The broad middle component can outweigh an outer one in its far tail. Such a value stays in
    the outer state: otherwise one probe near 0 or 1 would move the threshold for all the others.
    """
    states = np.select([ordered < means[0], ordered > means[2]], [0, 2], states)
    members = [ordered[states == state] for state in range(len(STATES))]
    for name, values in zip(STATES, members, strict=True):
        if not len(values):
            raise UnfitSample(f"the fit leaves no probe in the {name} state")
    return np.array([members[0][-1] + members[1][0], members[1][-1] + members[2][0]]) / 2


def fit_mixture(ordered: Array, start: Array) -> Mixture:
    """A few rounds of EM on sorted betas inside (0, 1), from classes split at `start`."""
    terms = np.stack([np.log(ordered), np.log1p(-ordered), np.ones_like(ordered)])
    statistics = np.vstack([terms, ordered, ordered**2])
    weights = (np.searchsorted(start, ordered) == np.arange(len(STATES))[:, None]).astype(float)
    means = np.full(len(STATES), np.inf)
    for _ in range(_ROUNDS):
        sums = weights @ statistics.T
        counts = sums[:, 2]
        if counts.min() < 2:
            raise UnfitSample(f"too few probes are in the {STATES[counts.argmin()]} state")
        a, b = np.array([_shapes(row[:2], *row[3:]) for row in sums / counts[:, None]]).T
        shares = counts / len(ordered)
        weights = np.column_stack([a - 1, b - 1, np.log(shares) - betaln(a, b)]) @ terms
        weights -= weights.max(axis=0)
        np.exp(weights, out=weights)
        weights /= weights.sum(axis=0)
        previous, means = means, a / (a + b)
        if np.abs(means - previous).max() < _SETTLED:
            break
    return Mixture(a, b, _thresholds(ordered, weights.argmax(axis=0), means))
