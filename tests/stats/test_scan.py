"""A scan's error rates, against plain counting."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from methvar.stats.scan import ScanNull
from methvar.stats.window_loops import best_windows, run_maxima, runner_up_shares


@pytest.mark.parametrize("discounts_own", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_fdr_and_family_wise_p_are_counts_of_permuted_scores(seed, discounts_own):
    """Scores are far enough apart for each to have a bin of its own."""
    rng = np.random.default_rng(seed)
    heights = rng.exponential(1, 300)
    observed, *permuted = (1.1 + heights * rng.exponential(1, (41, 300))).clip(max=9).round(1)
    observed[:20], permuted = np.minimum(observed[:20] + 5, 12), np.array(permuted)
    null = ScanNull(40, discounts_own)
    for block in np.array_split(rng.permutation(300), 4):
        null.add(observed[block], permuted[:, block])
    scores, fdr, joins = np.unique(observed), [], rng.random(300) < 0.2
    for score in scores:
        called, reached = observed >= score, permuted >= score
        regions = called.sum() - (joins[1:] & called[1:] & called[:-1]).sum()
        own = reached[:, called].sum()
        discount = own * (1 - 1 / called.sum()) * discounts_own * (called.mean() <= 0.5)
        fdr.append(min((1 + reached.sum() - discount) / 41 / regions, 1))
        assert_array_equal(null.chance_counts(score), reached.sum(axis=1))
        assert null.chance_own(score) == own / 40
    assert_allclose(
        null.q(observed, joins), np.minimum.accumulate(fdr)[scores.searchsorted(observed)]
    )
    family = (1 + (permuted.max(axis=1) >= scores[:, None]).sum(axis=1)) / 41
    assert_allclose(null.family_p(scores), family)
    assert_array_equal(scores > null.least_score(0.05), family <= 0.05)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_windows_are_widened_and_share_no_probe(seed):
    rng = np.random.default_rng(seed)
    first, sizes = np.repeat(np.arange(50), 5), np.tile(np.arange(2, 7), 50)
    scores, expected, taken = rng.random(250, np.float32), {}, set()
    probes = [set(range(start, start + size)) for start, size in zip(first, sizes, strict=True)]
    for window in np.argsort(-scores):
        free = [x for x in range(250) if probes[window] <= probes[x] and not taken & probes[x]]
        if window in free:
            good = [x for x in free if scores[x] >= 0.8 * scores[window]]
            expected[window] = max(good, key=sizes.__getitem__)
            taken |= probes[expected[window]]
    assert dict(zip(*best_windows(scores, first, sizes, 0.8), strict=True)) == expected


def test_each_cluster_takes_its_best_score():
    scores, starts = np.random.default_rng(0).random((80, 7), np.float32), np.array([0, 1, 9, 79])
    assert_array_equal(run_maxima(scores, starts), np.maximum.reduceat(scores, starts))


def test_the_second_largest_effect_is_given_as_a_share_of_the_largest():
    effects = np.array([[1.0, 4, -9, 2], [-1, -2, 5, -3]])
    rows, first, sizes = np.array([[0, 0, 1, 1], [0, 1, 0, 1], [2, 3, 2, 3]])
    assert list(runner_up_shares(effects, rows, first, sizes)) == [0.25, 0.5, 0, 0]
