"""Error rates of a scan of the genome, from the best score of each cluster in each permutation."""

import numpy as np

from methvar.stats.arrays import Array
from methvar.stats.chance import permutation_p
from methvar.stats.multiple import with_allowance

# Scores are counted in steps of half a per cent, from 1 to about 1,000.
_STEP, _BINS = np.log(1.005), 1400


def _bins(scores: Array) -> Array:
    """Bin 0 holds all scores up to 1, which can never be significant."""
    return np.minimum(np.ceil(np.log(np.maximum(scores, 1)) / _STEP), _BINS - 1).astype(np.intp)


def _reaching(counts: Array) -> Array:
    return counts[..., ::-1].cumsum(axis=-1)[..., ::-1]


class ScanNull:
    """Counts of clusters by score. They come a block at a time, in any order.

    With `discounts_own`, a cluster that reaches a score is not held against itself: outliers that
    are real also score high in the permutations that deal most of them to one group. Both error
    rates are multiplied by the `allowance`.
    """

    def __init__(self, permutations: int, discounts_own: bool, allowance: float = 1) -> None:
        self._discounts_own, self._allowance = discounts_own, allowance
        self._observed, self._own = np.zeros((2, _BINS), np.int64)
        self._permuted = np.zeros((permutations, _BINS), np.int32)

    def add(self, observed: Array, permuted: Array) -> None:
        """`permuted` is permutations x clusters."""
        real, null = _bins(observed), _bins(permuted)
        self._observed += np.bincount(real, minlength=_BINS)
        self._own += np.bincount(np.minimum(null, real).ravel(), minlength=_BINS)
        np.add.at(self._permuted.ravel(), null + _BINS * np.arange(len(null))[:, None], np.int32(1))

    def q(self, scores: Array, joins: Array) -> Array:
        """For windows in genome order, the least estimated FDR of any threshold that they meet.

        `joins` says whether each would make one region with the one before. Such a region counts
        once, or one long true region would excuse many short false ones.
        """
        bins = _bins(scores)
        joined = np.minimum(bins[1:], bins[:-1])[joins[1:]]
        regions = np.bincount(bins, minlength=_BINS) - np.bincount(joined, minlength=_BINS)
        found = np.maximum(_reaching(self._observed), 1)
        false = 1.0 + _reaching(self._permuted.sum(axis=0))
        if self._discounts_own:
            # Were most clusters discounted, none would be left to show what chance gives.
            false -= _reaching(self._own) * (1 - 1 / found) * (2 * found <= found[0])
        fdr = self._allowance * false / (len(self._permuted) + 1)
        fdr /= np.clip(_reaching(regions), 1, found)
        fdr[0] = 1
        return np.minimum.accumulate(fdr)[bins]

    def family_p(self, scores: Array) -> Array:
        """How often the best cluster of a whole permutation reaches the score."""
        reached = (_reaching(self._permuted) > 0).sum(axis=0)
        p = permutation_p(reached[_bins(scores)], len(self._permuted))
        return with_allowance(p, self._allowance)

    def chance_counts(self, score: float) -> Array:
        """For each permutation, the clusters that reach the score."""
        return self._permuted[:, _bins(np.array(score)) :].sum(axis=1)

    def chance_own(self, score: float) -> float:
        """Of those, the mean number that reach it under the real labels too."""
        return self._own[_bins(np.array(score)) :].sum() / len(self._permuted)

    def least_score(self, family_p: float) -> float:
        """Above which the family-wise p is at most that; NaN if it never is."""
        edges = np.exp(_STEP * np.arange(_BINS))
        enough = edges[:-1][self.family_p(edges[:-1] * np.exp(_STEP / 2)) <= family_p]
        return float(enough[0]) if len(enough) else np.nan
