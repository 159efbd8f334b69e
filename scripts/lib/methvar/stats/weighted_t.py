"""The t statistic of weighted least squares in closed form, for thousands of fits at once."""

import numpy as np
from scipy import sparse

from methvar.stats.arrays import Array, quietly
from methvar.stats.tails import two_sided_t


@quietly
def two_group_p(values: Array, weights: Array, is_case: Array) -> Array:
    """A p-value for each row. Samples of weight 0 are left out; NaN if that empties a group."""
    total, cases = weights.sum(axis=-1), np.vecdot(weights, is_case)
    centred = values - (np.vecdot(weights, values) / total)[..., None]
    weighted = weights * centred
    explained = np.vecdot(weighted, is_case) ** 2 / (cases * (total - cases) / total)
    used = weights > 0
    samples, n_case = used.sum(axis=-1), (used & (is_case > 0)).sum(axis=-1)
    residual = np.maximum(np.vecdot(weighted, centred) - explained, 0)
    p = two_sided_t(np.sqrt(explained / residual * (samples - 2)), samples - 2)
    return np.where((n_case > 0) & (n_case < samples), p, np.nan)


def _fits(values: Array, root: Array, nuisance: Array, effects: Array) -> tuple[Array, ...]:
    """Weighted values and effects less the nuisance; each effect's sum of squares and slope."""
    basis = np.linalg.qr(nuisance * root[:, None])[0]
    y, x = values * root, effects * root
    y, x = y - basis @ (basis.T @ y), x - (x @ basis) @ basis.T
    spread = np.vecdot(x, x)
    return y, x, spread, x @ y / spread


def _members(clusters: Array) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(clusters)), (np.arange(len(clusters)), clusters)))


@quietly
def t_of_effects(
    values: Array, weights: Array, nuisance: Array, effects: Array, clusters: Array | None = None
) -> Array:
    """The t of each row of `effects`, added in turn to the model of the `nuisance` columns.

    With `clusters`, numbered from 0, the standard error is the cluster-robust one (CR1).
    """
    y, x, spread, slopes = _fits(values, np.sqrt(weights), nuisance, effects)
    samples, df = len(values), len(values) - nuisance.shape[1] - 1
    if clusters is None:
        return slopes / np.sqrt(np.maximum(y @ y - slopes**2 * spread, 0) / df / spread)
    members = _members(clusters)
    scores = (x * (y - slopes[:, None] * x)) @ members
    count = members.shape[1]
    correction = count / (count - 1) * (samples - 1) / df
    return slopes * spread / np.sqrt(correction * np.vecdot(scores, scores))


@quietly
def between_clusters(
    values: Array, weights: Array, nuisance: Array, effects: Array, clusters: Array
) -> tuple[Array, Array]:
    """Each effect's slope, and the standard error that the pooled variance of cluster means gives.

    For groups of equal clusters that is the t test of their means; within pairs it is 0.
    """
    root, members = np.sqrt(weights), _members(clusters)
    y, x, spread, slopes = _fits(values, root, nuisance, effects)
    totals = weights @ members
    precision = totals / np.bincount(clusters)
    means = (root * (y - slopes[:, None] * x)) @ members / totals
    pooled = means**2 @ precision / max(len(totals) - 2, 1)
    return slopes, np.sqrt(pooled * (((root * x) @ members) ** 2 @ (1 / precision))) / spread
