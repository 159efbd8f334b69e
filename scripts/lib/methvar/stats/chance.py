"""How many probes a q-value rule selects in each permutation, without holding the permutations.

The rule's cut-off depends on all of a permutation's p-values, which arrive a block at a time. So
each permutation keeps a histogram of a chi-squared score, and the rule is run on that at the end.
"""

from collections.abc import Mapping, Sequence
from threading import Lock
from typing import Any

import numpy as np
from scipy import special

from methvar.stats.arrays import Array, quietly
from methvar.stats.compiled import compiled_loops
from methvar.stats.histograms import at_or_above
from methvar.stats.multiple import LAMBDAS, null_share
from methvar.stats.tails import chi2_tail

# Bins are equal steps in the score's square root.
_PER_UNIT, _BINS = 100, 1200


def _count(scores: Array, passes: Array | None, counts: Array) -> Array:
    scores = np.ascontiguousarray(scores, np.float32)
    return compiled_loops().histograms.count_by_root(scores, passes, np.float32(_PER_UNIT), counts)


def permutation_p(reached: Any, draws: Any) -> Any:
    """The p-value where `reached` of the `draws` were at least as extreme as the observed value.

    The observed labelling counts as one more, so p is never 0 (Phipson and Smyth 2010).
    """
    return (1 + reached) / (1 + draws)


def global_p(permuted: Array, found: Any) -> Any:
    """The `permutation_p` of each figure in `found`, against one figure from each permutation."""
    return permutation_p((permuted >= np.expand_dims(found, -1)).sum(axis=-1), len(permuted))


class ChanceCounts:
    """Selects a probe if any of one or two tests has q < `alpha` and it passes an optional filter.

    Scores are chi-squared on `df` degrees of freedom under the null.
    """

    def __init__(self, permutations: int, df: int, alpha: float, storey: bool) -> None:
        self._permutations, self._df, self._alpha, self._storey = permutations, df, alpha, storey
        self._counts: dict[str, Array] = {}
        self._in_both: list[Array] = []
        self._lock = Lock()

    def add(self, scores: Sequence[Array], passes: Array | None = None) -> None:
        """Each score is permutations x probes. A filter goes with a single test."""
        passes, bins = None if passes is None else np.ascontiguousarray(passes), []
        with self._lock:
            for test, score in zip(("first", "second"), scores, strict=False):
                if test not in self._counts:
                    shape = self._permutations, 1 if passes is None else 2, _BINS
                    self._counts[test] = np.zeros(shape, np.int32)
                bins.append(_count(score, passes, self._counts[test]))
        if len(bins) == 2:
            # A probe that both tests select must count once. A cut-off only passes p = 2 alpha
            # where most probes are selected, so this short list holds every such probe.
            plausible = np.sqrt(special.chdtri(self._df, min(2 * self._alpha, 1))) * _PER_UNIT
            both = np.flatnonzero(np.minimum(*bins) >= int(plausible))
            found = [both // bins[0].shape[1], *(own.take(both) for own in bins)]
            self._in_both.append(np.array(found, dtype=np.int16))

    def state(self) -> dict[str, Array]:
        """All that has been added, for another instance to `merge`."""
        both = {"both": np.concatenate(self._in_both, axis=1)} if self._in_both else {}
        return dict(self._counts) | both

    def merge(self, state: Mapping[str, Array]) -> None:
        for key, values in state.items():
            if key == "both":
                self._in_both.append(values)
            else:
                self._counts[key] = self._counts.get(key, 0) + values

    def by_first_test(self) -> Array:
        """How many probes have q < `alpha` in the first test, whatever else the rule asks."""
        first = self._at_or_above("first")
        return first[np.arange(self._permutations), self._cut_off(first)]

    def selected(self) -> Array:
        """How many probes the whole rule selects in each permutation."""
        if not self._counts:
            return np.zeros(self._permutations, dtype=np.int64)
        every = np.arange(self._permutations)
        first = self._at_or_above("first")
        cut = self._cut_off(first)
        if "second" not in self._counts:
            return self._at_or_above("first", passing=True)[every, cut]
        second = self._at_or_above("second")
        second_cut = self._cut_off(second)
        total = first[every, cut] + second[every, second_cut]
        for permutation, bin_first, bin_second in self._in_both:
            twice = (bin_first >= cut[permutation]) & (bin_second >= second_cut[permutation])
            total -= np.bincount(permutation[twice], minlength=self._permutations)
        return np.minimum(total, first[:, 0])

    def _at_or_above(self, test: str, passing: bool = False) -> Array:
        """Permutations x bins, with a last column of zeros for a rule that selects nothing."""
        counts = self._counts.get(test, np.zeros((self._permutations, 1, _BINS), np.int32))
        return at_or_above(
            np.pad(counts[:, -1] if passing else counts.sum(axis=1), ((0, 0), (0, 1)))
        )

    @quietly
    def _cut_off(self, reaching: Array) -> Array:
        """The lowest selected bin of each permutation, from its counts at or above each bin."""
        tested = reaching[:, 0]
        pi0 = np.ones(self._permutations)
        if self._storey:
            whole, part = np.divmod(np.sqrt(special.chdtri(self._df, LAMBDAS)) * _PER_UNIT, 1)
            edge = whole.astype(np.intp)
            smaller = reaching[:, edge] * (1 - part) + reaching[:, edge + 1] * part
            pi0 = np.nan_to_num(null_share(tested[:, None] - smaller, tested), nan=1)
        p = chi2_tail(((np.arange(_BINS + 1) + 0.5) / _PER_UNIT) ** 2, self._df)
        selects = np.outer(pi0 * tested, p) < self._alpha * reaching
        selects[:, -1] = True
        return selects.argmax(axis=1)
