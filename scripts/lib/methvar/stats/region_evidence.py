"""The parts of Brown's method that every permutation repeats. Leading axes are labellings."""

import numpy as np
from scipy import special

from methvar.stats.arrays import Array, quietly
from methvar.stats.tails import chi2_of_p, chi2_tail

_SMALLEST_P = 1e-300


def score_of(p: Array, df: int) -> Array:
    """The chi-squared value that has this p-value."""
    return chi2_of_p(p) if df == 1 else special.chdtri(df, np.maximum(p, _SMALLEST_P))


def fisher_terms(score: Array, df: int) -> Array:
    """-2 ln p of chi-squared scores."""
    score = score.astype(np.float64)
    return score if df == 2 else -2 * np.log(np.maximum(chi2_tail(score, df), _SMALLEST_P))


def calibrated(scores: Array, df: int) -> Array:
    """Labellings x probes, with each probe scaled to the mean that its chi-squared should have.

    On real tissue, one outlier gives a probe a tiny Bartlett p-value under any labelling. Left
    as it is, that probe would drown the rest of its region.
    """
    return scores * (df / np.maximum(scores.mean(axis=0), 1e-30))


@quietly
def brown_p(fisher: Array, probes: Array, scale: Array) -> Array:
    return np.where(probes > 0, special.chdtrc(2 * probes / scale, fisher / scale), np.nan)


@quietly
def excess(fisher: Array, probes: Array, scale: Array) -> Array:
    """The deviance of Brown's statistic above its expectation, and 0 below.

    Its tail is nearly the same for any number of probes, so small and large regions can be
    pooled; unlike a p-value it is cheap and never underflows.
    """
    ratio = np.maximum(fisher / (2 * probes), 1)
    return 2 * probes / scale * (ratio - 1 - np.log(ratio))


@quietly
def agreement(fisher: Array, signed: Array) -> Array:
    """The share of Fisher's statistic that points the leading way; `signed` is up less down."""
    return (1 + np.abs(signed) / fisher) / 2
