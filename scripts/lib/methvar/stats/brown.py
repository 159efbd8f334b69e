"""Combining the dependent p-values of neighbouring probes (Brown 1975; Poole et al. 2016).

Probes are in runs, one per region, and `sizes` gives the runs' lengths. Leading axes are
labellings.
"""

import numpy as np
from scipy import special

from methvar.stats.arrays import Array, quietly, run_sums, zero_filled
from methvar.stats.ranks import Ranked
from methvar.stats.tails import SMALLEST_P, chi2_tail


@quietly
def empirical_scale(ranked: Ranked, members: Array, used: Array, sizes: Array) -> Array:
    """The empirical Brown's method's variance inflation, among the `members` samples.

    Only `used` probes count. A missing value adds nothing to a covariance, which is scaled up
    for the values that it lacks.
    """
    seen = ranked.observed & members & used[:, None]
    between = ranked.log_rank_products(seen, sizes) * members.sum() ** 2
    return np.maximum(1, 1 + between / (members.sum() - 1) / (4 * run_sums(1 * used, sizes)))


@quietly
def combined_p(p: Array, scale: Array, sizes: Array) -> Array:
    """Fisher's statistic, with it and its degrees of freedom divided by `scale`. Skips NaN."""
    tested = run_sums(1 * ~np.isnan(p), sizes)
    fisher = -2 * run_sums(zero_filled(np.log(np.maximum(p, SMALLEST_P))), sizes)
    return brown_p(fisher, tested, scale)


def passes_within_runs(p: Array, sizes: Array, alpha: float) -> Array:
    """Benjamini-Hochberg below `alpha`, over all of a run's p-values in every leading row."""
    runs = np.broadcast_to(np.repeat(np.arange(len(sizes)), sizes), p.shape)
    tested = np.bincount(runs[~np.isnan(p)], minlength=len(sizes))
    small, run = p[p < alpha], runs[p < alpha]
    order = np.lexsort((small, run))
    small, run = small[order], run[order]
    rank = np.arange(1, len(run) + 1) - np.searchsorted(run, run)
    cut, fits = np.full(len(sizes), -1.0), small * tested[run] / rank < alpha
    np.maximum.at(cut, run[fits], small[fits])
    return p <= cut[runs]


def fisher_terms(score: Array, df: int) -> Array:
    """-2 ln p of chi-squared scores."""
    score = score.astype(np.float64)
    return score if df == 2 else -2 * np.log(np.maximum(chi2_tail(score, df), SMALLEST_P))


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
