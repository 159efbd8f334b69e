"""Who may swap, and the histograms that stand in for the full table of permutations."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats as sp

from methvar import stats
from methvar.stats.chance import ChanceCounts
from methvar.stats.exchangeability import exchangeability_blocks
from methvar.stats.permutation_fdr import PooledNull
from methvar.stats.permuted import Permutations, PermutationsWithGaps


@pytest.mark.parametrize(
    ("labels", "patients", "strata", "labellings"),
    [
        ("000111", "abcdef", "xxxxxx", 20),
        ("000111", "abcabc", "xxxxxx", 8),
        ("00001111", "aabbccdd", "xxxxxxxx", 6),
        ("00110011", "abcdefgh", "xxxxyyyy", 36),
        ("000111", "abcdef", "xxxyyy", 1),
        ("01000111", "aabbcdde", "xxxxxxxx", 8),
    ],
)
def test_swaps_reach_every_allowed_labelling_and_no_other(labels, patients, strata, labellings):
    labels, patients, strata = (np.array(list(x)) for x in (labels, patients, strata))
    exchangeability = exchangeability_blocks(labels, patients, strata)
    orders = exchangeability.draw(2000, np.random.default_rng(0))
    assert exchangeability.labellings == labellings
    assert len({tuple(labels[np.argsort(order)]) for order in orders}) == labellings
    assert (strata[orders] == strata).all()
    together = patients[:, None] == patients
    assert all((together[np.ix_(order, order)] == together).all() for order in orders)


def test_observed_values_are_permuted_uniformly_around_missing_ones():
    observed = np.array([[True], [False], [True], [False], [False], [True]])
    orders = exchangeability_blocks(np.arange(6), range(6), [0] * 6).draw(
        6000, np.random.default_rng(0)
    )
    values = np.float32([[1], [0], [2], [0], [0], [3]])
    permuted = np.concatenate(
        list(
            PermutationsWithGaps(
                Permutations(orders, 0 * orders, np.zeros(6, int)), observed
            ).batches(values)
        )
    )[..., 0]
    assert not permuted[:, ~observed[:, 0]].any()
    seen = Counter(map(tuple, permuted))
    assert len(seen) == 6
    assert sp.chisquare(list(seen.values())).pvalue > 0.001


def test_each_side_of_a_probe_has_its_own_scale():
    rng = np.random.default_rng(0)
    upper = rng.random((201, 50)) < 0.3
    every = rng.chisquare(1, upper.shape) * np.where(upper, 8, 1)
    sided = PooledNull(50, 200)
    sided.add(np.arange(50), every[0], every[1:], (upper[0], upper[1:]))
    for probe, side in product(range(50), (False, True)):
        own = upper[:, probe] == side
        every[own, probe] /= every[own, probe].mean() ** (2 / 3)
    assert_allclose(sided.scaled, every[0], rtol=1e-6)
    for level in (1, 2, 4):  # edges of bins
        expected = (1 + (every[1:] >= level).sum()) / 201
        sided.scaled = np.full(1000, level, float)
        assert sided.fdr()[0] == pytest.approx(expected / 1000)


def test_pooled_fdr_matches_the_formula():
    rng = np.random.default_rng(0)
    null = rng.chisquare(1, (200, 500)) * rng.uniform(1, 5, 500)
    observed = rng.noncentral_chisquare(1, np.where(np.arange(500) < 80, 30, 1e-9))
    pool = PooledNull(500, 200)
    for rows in np.split(np.arange(500), [99]):
        pool.add(rows, observed[rows], null[:, rows])
    scaled = pool.scaled

    mean = np.vstack([observed, null]).mean(axis=0) ** (2 / 3)
    assert_allclose(scaled, observed / mean, rtol=1e-6)
    raw = np.array([(1 + (null / mean >= x).sum()) / 201 / (scaled >= x).sum() for x in scaled])
    expected = [min(1, raw[scaled <= x].min()) for x in scaled]
    assert_allclose(pool.fdr(), expected, rtol=0.02)


@pytest.mark.parametrize("df", [1, 2])
@pytest.mark.parametrize("storey", [False, True])
@pytest.mark.parametrize("rule", ["plain", "filtered", "either"])
def test_chance_counts_match_running_the_rule_on_each_permutation(rule, storey, df):
    rng = np.random.default_rng(0)
    signal = 25 * (rng.random((30, 4000)) < np.linspace(0, 0.3, 30)[:, None])
    scores = [rng.noncentral_chisquare(df, signal + 1e-9) for _ in range(1 + (rule == "either"))]
    passes = rng.random(signal.shape) < 0.5 if rule == "filtered" else None
    counts = ChanceCounts(30, df, 0.05, storey)
    for part in (slice(0, 1500), slice(1500, None)):
        counts.add([s[:, part] for s in scores], None if passes is None else passes[:, part])

    adjust = (lambda p: stats.storey(p).q) if storey else stats.benjamini_hochberg
    selected = np.any([[adjust(sp.chi2.sf(row, df)) < 0.05 for row in s] for s in scores], axis=0)
    expected = (selected if passes is None else selected & passes).sum(axis=1)
    assert expected.max() > 400
    assert_allclose(counts.selected(), expected, rtol=0.01, atol=2)


def test_a_rule_that_saw_no_probe_selects_none():
    assert_array_equal(ChanceCounts(5, 1, 0.05, True).selected(), 0)


@pytest.mark.parametrize("share", [0.3, 0.7, 1])
def test_the_share_of_null_probes_is_recovered(share):
    rng, pool = np.random.default_rng(0), PooledNull(8000, 50)
    observed = rng.noncentral_chisquare(1, np.where(np.arange(8000) < 8000 * share, 1e-9, 25))
    pool.add(np.arange(8000), observed, rng.chisquare(1, (50, 8000)))
    assert pool.null_share() == pytest.approx(share, abs=0.03)
