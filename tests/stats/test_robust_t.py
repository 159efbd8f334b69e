"""The robust test of a slope, and weights that leave a sample's own value out."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from methvar.stats.empirical_weights import variances_of_others
from methvar.stats.robust_t import Robust, robust_slope


def test_the_error_is_statsmodels_hc2():
    rng = np.random.default_rng(0)
    matrix, weights = sm.add_constant(rng.normal(size=(30, 2))), rng.uniform(0.5, 2, 30)
    values, root = rng.gamma(1, 10, 30), np.sqrt(weights)
    oracle = sm.OLS(values * root, matrix * root[:, None]).fit(cov_type="HC2")
    found = robust_slope(values, weights, matrix, None)
    assert found[:2] == pytest.approx((oracle.params[-1], oracle.bse[-1]))


def test_equal_clusters_give_welchs_t_of_their_means():
    values, clusters = np.random.default_rng(1).gamma(1, 10, 45), np.repeat(np.arange(15), 3)
    found = robust_slope(values, np.ones(45), sm.add_constant(1.0 * (clusters < 4)), clusters)
    means = values.reshape(15, 3).mean(axis=1)
    welch = stats.ttest_ind(means[:4], means[4:], equal_var=False)
    assert found.estimate / found.se == pytest.approx(welch.statistic)
    # Welch's degrees of freedom, were the variances equal.
    assert found.df == pytest.approx(stats.ttest_ind(*_unit(4, 11), equal_var=False).df)


def _unit(*sizes):
    return [stats.zscore(np.arange(size), ddof=1) for size in sizes]


def test_the_skewness_of_pairs_is_that_of_their_mean_difference():
    values = np.random.default_rng(2).gamma(1, 10, 40)
    matrix = sm.add_constant(np.arange(40.0) % 2)
    found = robust_slope(values, np.ones(40), matrix, np.arange(40) // 2)
    assert found.skew == pytest.approx(stats.skew(values[1::2] - values[::2]) / 20**0.5)


@pytest.mark.parametrize("skew", [-0.8, 0, 0.3])
def test_the_interval_ends_where_p_is_5_percent(skew):
    found = Robust(3, 2, 9, skew)
    ends = [found._replace(estimate=3 - end).p for end in found.interval]
    assert ends == pytest.approx([0.05, 0.05])
    assert np.sign(found.interval.mean().round(9) - 3) == np.sign(skew)


def test_a_variance_leaves_the_samples_own_individual_out():
    rng, bins = np.random.default_rng(3), np.repeat([0, 1, 2], 8)
    values, people = rng.gamma(1, 10, 24), rng.integers(0, 12, 24)
    values[:7] = 0.1
    others = (bins == bins[:, None]) & (people != people[:, None])
    found = variances_of_others(values, bins, people)
    np.testing.assert_allclose(found, [values[own].var(ddof=1) for own in others], atol=1e-12)
    assert found[7] == 0
