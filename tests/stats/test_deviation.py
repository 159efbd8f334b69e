"""Deviation scores and the Monte-Carlo tests on hits."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist

from methvar.stats.deviation import deviations
from methvar.stats.hit_matrix import heterogeneity, stochasticity
from methvar.stats.means import rank_sum_p
from tests.shared import needs_shared, reference
from tests.stats.simulated import AGE, CASE, VALUES


@pytest.mark.parametrize("with_age", [False, True])
def test_scores_are_prediction_errors_with_each_control_left_out(with_age):
    design = np.column_stack([np.ones(40), AGE])[:, : 1 + with_age]
    found = deviations(VALUES[:6].T, ~CASE, design, p=0.2)
    for probe, row in enumerate(VALUES[:6]):
        for sample in np.flatnonzero(~np.isnan(row)):
            others = ~CASE & ~np.isnan(row) & (np.arange(40) != sample)
            fit = sm.OLS(row[others], design[others]).fit()
            prediction = fit.get_prediction(design[[sample]])
            low, high = prediction.conf_int(obs=True, alpha=0.2)[0]
            step = row[sample] - prediction.predicted_mean[0]
            assert found.z[sample, probe] == pytest.approx(step / np.sqrt(fit.scale))
            assert found.hits[sample, probe] == (not low < row[sample] < high)
    assert_array_equal(np.isnan(found.hits), np.isnan(VALUES[:6].T))


def test_hits_keep_their_rate_in_controls_and_cases_unlike_the_normal_form():
    values, control = np.random.default_rng(0).normal(0.5, 0.05, (36, 40_000)), np.arange(36) < 18
    hits = deviations(values, control).hits
    assert_allclose([hits[control].mean(), hits[~control].mean()], 0.001, rtol=0.2)
    assert deviations(values, control, as_normal=True).hits.mean() > 0.004


def test_a_constant_reference_gives_no_score():
    values = np.float32([[0.3, 0.3], [0.3, 0.3], [0.3, 0.3], [0.3, 0.6], [0.9, 0.9]]).astype(float)
    z = deviations(values, np.arange(5) < 4).z
    assert_array_equal(np.isnan(z).T, [[1, 1, 1, 1, 1], [0, 0, 0, 1, 0]])


@pytest.mark.parametrize("missing", [0, 0.6])
@pytest.mark.slow
def test_monte_carlo_p_values_are_calibrated_on_independent_hits(missing):
    rng, p = np.random.default_rng(0), []
    for _ in range(200):
        hits = 1.0 * (rng.random((12, 60)) < 0.15)
        if missing:
            hits[rng.random(hits.shape) < rng.uniform(0, missing, 60)] = np.nan
        p.append([test.p for test in (stochasticity(hits, 99, rng), *heterogeneity(hits, 99, rng))])
    rates = (np.array(p) < 0.05).mean(axis=0)
    print(f"\nMonte-Carlo p below 0.05: {rates}")
    assert rates.max() <= 0.1


def test_recurring_hits_are_noticed():
    rng = np.random.default_rng(0)
    hits = 1.0 * (rng.random((20, 100)) < np.where(np.arange(100) < 10, 0.8, 0.05))
    most = stochasticity(hits, 200, rng)
    overlap, distance = heterogeneity(hits, 200, rng)
    assert most.p == overlap.p == distance.p == 1 / 201
    assert overlap.observed == pytest.approx(1 - pdist(hits > 0, "jaccard").mean())
    assert distance.observed == pytest.approx(pdist(hits, "cityblock").mean())


@needs_shared
def test_wilcoxon_matches_r():
    r, case = reference("wilcoxon"), (reference("samples")["group"] == "case").to_numpy()
    ours = [rank_sum_p(row, case) for row in reference("betas").loc[r.index].to_numpy()]
    assert_allclose(ours, r["p"], rtol=1e-8)


def test_a_batch_without_controls_gets_no_adjusted_score():
    batch = np.arange(12) >= 9
    values = np.random.default_rng(0).normal(0.3, 0.02, (12, 5)) + 0.4 * batch[:, None]
    z = deviations(values, np.arange(12) < 6, np.column_stack([np.ones(12), batch])).z
    assert_array_equal(np.isnan(z).all(axis=1), batch)
