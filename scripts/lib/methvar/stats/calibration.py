"""Temperature scaling: one number that makes a model's probabilities as sure as it is right."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from methvar.stats.arrays import Array

_TEMPERATURES = (0.1, 100)


def probabilities(scores: Array, temperature: float | Array = 1) -> Array:
    """The softmax of samples x levels of log probabilities, known up to a constant."""
    odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / temperature)
    # Summed by size, or rounding would break ties between samples and so move an AUC.
    return odds / np.sort(odds, axis=1).sum(axis=1, keepdims=True)


def fit_temperature(scores: Array, codes: Array) -> float:
    """The best for held-out scores. Targets are softened, so a few right calls are no certainty."""
    samples, levels = scores.shape
    targets = (samples * np.eye(levels)[codes] + 1) / (samples + levels)

    def loss(log_temperature: float) -> float:
        return -(targets * log_softmax(scores / np.exp(log_temperature), axis=1)).sum()

    return float(np.exp(minimize_scalar(loss, bounds=np.log(_TEMPERATURES), method="bounded").x))
