"""Each statistic against SciPy, statsmodels or a planted truth, with missing values."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize
from scipy import stats as sp
from statsmodels.stats.proportion import proportion_confint

from methvar import stats
from methvar.stats.anova import anova_statistic
from methvar.stats.linear import LeastSquares
from methvar.stats.moderation import fit_prior
from methvar.stats.moments import Moments
from methvar.stats.multiple import LAMBDAS, SPLINE_AT_LAST_LAMBDA
from methvar.stats.proportions import chance_overlap, wilson_interval
from methvar.stats.ranks import brunner_munzel_of, placements
from methvar.stats.tails import chi2_of_f, quick_t_tail
from methvar.stats.variance import f_score, median_deviations
from tests.stats.simulated import AGE, CASE, DESIGN, THREE, VALUES, per_probe


def case_first(test, labels):
    return per_probe(lambda x, g: test(*(x[g == k] for k in np.unique(g)[::-1]))[:2], labels)


def scipy_f_test(x, y):
    ratio, f = x.var(ddof=1) / y.var(ddof=1), sp.f(len(x) - 1, len(y) - 1)
    return ratio, 2 * min(f.cdf(ratio), f.sf(ratio))


@pytest.mark.parametrize(
    ("ours", "theirs", "labels"),
    [
        (stats.bartlett, sp.bartlett, CASE),
        (stats.bartlett, sp.bartlett, THREE),
        (stats.brown_forsythe, sp.levene, CASE),
        (stats.brown_forsythe, sp.levene, THREE),
        (stats.f_test, scipy_f_test, CASE),
        (stats.welch, lambda x, y: sp.ttest_ind(x, y, equal_var=False), CASE),
        (stats.brunner_munzel, lambda x, y: sp.brunnermunzel(y, x), CASE),
    ],
)
def test_classical_tests(ours, theirs, labels):
    assert_allclose(ours(VALUES, labels)[:2], case_first(theirs, labels), rtol=1e-8, atol=1e-12)


def test_separated_groups_get_the_smallest_possible_p():
    result = stats.brunner_munzel([[1, 2, 3, 4, 5, 6]], [0, 0, 0, 1, 1, 1])
    assert result.p[0] == pytest.approx(2 / 20)


@pytest.mark.parametrize("test", [stats.brown_forsythe, stats.brunner_munzel, stats.welch])
def test_no_probes_give_no_results_and_a_stack_of_matrices_is_refused(test):
    assert test(np.empty((0, 40)), CASE).p.shape == (0,)
    with pytest.raises(ValueError, match="probes x samples"):
        test(np.ones((3, 2, 40)), CASE)


def test_equal_deviations_are_no_evidence_of_unequal_spread():
    two_valued = np.random.default_rng(0).random((200, 4)).repeat(7, axis=1)
    assert np.isnan(stats.brown_forsythe(two_valued, np.repeat([0, 1], 14)).p).all()


def test_joint_score_is_n_r_squared():
    def by_regression(x, case):
        spread = (x - np.where(case, x[case].mean(), x[~case].mean())) ** 2
        return len(x) * sm.OLS(1.0 * case, sm.add_constant(np.c_[x, spread])).fit().rsquared

    ours, expected = stats.joint_score(VALUES, CASE), per_probe(by_regression, CASE)
    assert_allclose(ours[:2], [expected, sp.chi2.sf(expected, 2)], rtol=1e-8)


@pytest.mark.parametrize("with_age", [False, True])
def test_gamlss_against_numerical_likelihoods(with_age):
    def ratios(x, design):
        def loss(theta):
            sd = np.exp(theta[-2] + theta[-1] * design[:, -1])
            return -sp.norm.logpdf(x, design @ theta[:-2], sd).sum()

        null, mean = (sm.OLS(x, columns).fit() for columns in (design[:, :-1], design))
        full = -optimize.minimize(loss, [*mean.params, np.log(x.std()), 0]).fun
        return 2 * (mean.llf - null.llf), 2 * (full - mean.llf)

    design = np.column_stack([np.ones(40), sp.zscore(AGE), CASE])[:, [True, with_age, True]]
    ours = stats.gamlss(VALUES, CASE, AGE if with_age else None)
    assert_allclose([ours.mean.stat, ours.variance.stat], per_probe(ratios, design), atol=1e-6)


def moderated_by_hand(values, design, prior, threshold=0):
    rows = []
    for x, s2, df in zip(values, *prior, strict=True):
        fit = sm.OLS(x, design, missing="drop").fit()
        se = fit.bse[-1] * np.sqrt((df * s2 + fit.ssr) / (df + fit.df_resid) / fit.scale)
        size, t = abs(fit.params[-1]), sp.t(df + fit.df_resid)
        p = t.sf((size - threshold) / se) + t.sf((size + threshold) / se)
        rows.append([np.sign(fit.params[-1]) * max(size - threshold, 0) / se, p])
    return np.transpose(rows)


@pytest.mark.parametrize("threshold", [0, 0.4])
def test_limma_is_least_squares_with_a_shrunken_variance(threshold):
    ours = stats.limma(VALUES, DESIGN, threshold=threshold)
    assert_allclose(ours[:2], moderated_by_hand(VALUES, DESIGN, ours.prior, threshold), rtol=1e-8)


@pytest.mark.parametrize(("deviation", "power"), [("absolute", 1), ("squared", 2)])
def test_diffvar_is_limma_on_deviations(deviation, power):
    spread = VALUES.copy()
    for row in spread:
        fit = sm.OLS(row, DESIGN, missing="drop").fit()
        leverage = fit.get_influence().hat_matrix_diag
        row[~np.isnan(row)] = np.abs(fit.resid) ** power / np.sqrt(1 - leverage)
    ours = stats.diffvar(VALUES, DESIGN, deviation=deviation)
    assert_allclose(ours[:2], moderated_by_hand(spread, DESIGN, ours.prior), rtol=1e-8)


def test_a_batch_that_a_probe_lacks_drops_out_of_its_model():
    batch = np.arange(40) < 6
    design = np.column_stack([np.ones(40), batch, CASE])
    values = np.where(batch, np.nan, np.nan_to_num(VALUES[0]))[:, None]
    fit = LeastSquares(design, ~np.isnan(values)).fit(np.nan_to_num(values))
    expected = sm.OLS(values[~batch], design[~batch][:, [0, 2]]).fit()
    assert_allclose([fit.coef[0], fit.s2[0], fit.df[0]], [expected.params[1], expected.scale, 32])


@pytest.mark.parametrize("robust", [False, True])
@pytest.mark.parametrize("trend", [False, True])
def test_the_prior_recovers_a_planted_one(trend, robust):
    rng = np.random.default_rng(0)
    level, df = rng.uniform(-3, 3, 30_000), rng.choice([6.0, 10.0], 30_000)
    scale = 0.2 * np.exp(0.3 * level * trend)
    prior = fit_prior(scale * rng.f(df, 5), df, level if trend else None, robust)
    assert np.median(prior.df) == pytest.approx(5, rel=0.1)
    assert_allclose(prior.s2, scale, rtol=0.1)


@pytest.mark.parametrize("planted_df", [20, 1e9])
def test_the_robust_prior_sets_outliers_apart(planted_df):
    rng = np.random.default_rng(0)
    s2, df = rng.f(10, planted_df, 20_000), np.full(20_000, 10.0)
    s2[:100] *= 200
    plain, robust = fit_prior(s2, df), fit_prior(s2, df, robust=True)
    assert np.median(robust.df[:100]) < plain.df[0] < np.median(robust.df[100:])
    assert np.median(robust.df[100:]) > 14


def test_ievora_finds_planted_outliers():
    rng = np.random.default_rng(0)
    case = np.arange(100) >= 50
    betas = rng.beta(10, 90, (1000, 100))
    betas[:30, -12:] = rng.beta(6, 4, (30, 12))
    found = stats.ievora(betas, case)
    assert_array_equal(np.flatnonzero(found.rank > 0), np.arange(30))
    assert_array_equal(np.argsort(found.rank[:30]), np.argsort(found.welch.p[:30]))


def test_storey_recovers_the_share_of_nulls():
    rng = np.random.default_rng(0)
    p = np.r_[rng.random(70_000), rng.beta(0.1, 30, 30_000)]
    result = stats.storey(p)
    assert result.pi0 == pytest.approx(0.7, abs=0.03)
    assert_allclose(result.q, result.pi0 * sp.false_discovery_control(p))


@pytest.mark.parametrize("p", [np.linspace(0.01, 0.9, 200), np.full(200, 1e-9)])
def test_pi0_is_one_where_it_cannot_be_estimated(p):
    assert stats.storey(p)[1:] == (1, False)


def test_the_smoother_weights_are_a_spline_with_three_degrees_of_freedom():
    from scipy.interpolate import make_smoothing_spline

    def smoother(log_penalty):
        return make_smoothing_spline(LAMBDAS, np.eye(19), lam=np.exp(log_penalty))(LAMBDAS)

    fitted = optimize.brentq(lambda x: np.trace(smoother(x)) - 3, -15, 5)
    assert_allclose(SPLINE_AT_LAST_LAMBDA, smoother(fitted)[-1], atol=1e-4)


@pytest.mark.parametrize("df", [8, 30, 1000])
def test_the_normalising_series_for_t(df):
    p = np.geomspace(1e-5, 0.99, 50)
    series = chi2_of_f(sp.t.isf(p / 2, df) ** 2, 1, np.array(df))
    assert_allclose(np.sqrt(series), sp.norm.isf(p / 2), rtol=1e-3)


@pytest.mark.parametrize("dtype", [np.float32, float])
@pytest.mark.parametrize("df1", [1, 2, 3, 4, 9, 30])
def test_the_series_for_f(df1, dtype):
    p = np.geomspace(1e-5, 0.99, 50)[:, None]
    df2 = np.array([max(8, 2 * df1), 90, 2000, 1e6], dtype)
    series = chi2_of_f(sp.f.isf(p, df1, df2).astype(dtype), df1, df2)
    assert_allclose(np.sqrt(series), sp.norm.isf(p / 2).repeat(4, axis=1), atol=1e-3)


@pytest.mark.parametrize("df1", [1, 2, 5, 30])
def test_the_series_keeps_the_order_of_any_f_and_its_gaps(df1):
    stat = np.r_[np.nan, 0, np.geomspace(1e-9, 1e20, 400)].astype(np.float32)[:, None].repeat(4, 1)
    series = chi2_of_f(stat, df1, np.float32([1, 2.5, 40, 1e6]))
    assert np.isnan(series[0]).all()
    assert (series[1] == 0).all()
    assert (np.diff(series[1:], axis=0) >= 0).all()


def test_the_quick_tail_of_t():
    t = np.linspace(-4, 6, 41)
    assert_allclose(quick_t_tail(t, np.array(12.0)), sp.t.sf(t, 12), rtol=1e-3)


@pytest.mark.parametrize("dtype", [np.float32, float])
@pytest.mark.parametrize("sizes", [(9, 9), (9, 60), (60, 9), (46, 46), (300, 200)])
def test_the_score_of_the_f_test(sizes, dtype):
    lower = np.r_[np.geomspace(1e-9, 0.3, 30), np.linspace(0.3, 0.5, 30)]
    f = sp.f(sizes[1] - 1, sizes[0] - 1)
    ratio, n = np.r_[f.ppf(lower), f.isf(lower)], np.repeat([sizes], 120, axis=0).T.astype(dtype)
    ss = ((n - 1) * [np.ones(120), ratio]).astype(dtype)[None]
    assert_allclose(
        np.sqrt(f_score(Moments(n, ss, ss))[0]), sp.norm.isf(np.tile(lower, 2)), atol=0.005
    )


@pytest.mark.parametrize("seed", range(12))
def test_sorted_tests_of_any_size_with_ties_and_gaps(seed):
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.repeat([0, 1], rng.integers(6, 70, 2)))
    draws = rng.normal(size=(3, len(codes), 37)).round(seed % 3).astype(np.float32)
    draws[:, rng.random(draws.shape[1:]) < 0.1 * (seed % 2)] = np.nan
    batches = [draws[:2], draws[2:]]
    spread = anova_statistic(median_deviations(batches, codes))[0]
    shift = brunner_munzel_of(placements(batches, codes)).stat
    for draw, probe in np.ndindex(spread.shape):
        x = draws[draw, :, probe].astype(float)
        groups = [x[(codes == g) & ~np.isnan(x)] for g in (0, 1)]
        expected = sp.levene(*groups)[0], sp.brunnermunzel(*groups)[0]
        assert_allclose([spread[draw, probe], shift[draw, probe]], expected, rtol=1e-4, atol=1e-4)


def test_intervals_and_overlap():
    for hits in (0, 7, 20):
        expected = proportion_confint(hits, 20, method="wilson")
        assert_allclose(wilson_interval(hits / 20, 20), expected, atol=1e-12)
    fisher = sp.fisher_exact([[20, 80], [80, 820]], alternative="greater").pvalue
    overlap = chance_overlap(20, 100, 100, 1000)
    assert (overlap.expected, overlap.p) == pytest.approx((10, 2 * fisher))


def test_text_labels_are_refused_where_their_order_would_set_the_sign():
    with pytest.raises(ValueError, match="case"):
        stats.welch(VALUES, np.where(CASE, "cancer", "normal"))


quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
awkward_values = arrays(float, (12, 10), elements=st.sampled_from([0, 0.1, 0.3, 0.7, 1, np.nan]))
HALVES = np.arange(10) >= 5
COLUMNS = np.column_stack([np.ones(10), HALVES])


@quick
@given(awkward_values, st.permutations(range(10)))
def test_p_values_are_valid_and_ignore_sample_order(betas, order):
    m, order = stats.beta_to_m(betas), list(order)
    for test in (
        stats.bartlett,
        stats.f_test,
        stats.welch,
        stats.brunner_munzel,
        stats.joint_score,
    ):
        p = test(m, HALVES).p
        assert not ((p <= 0) | (p > 1 + 1e-12)).any()
        assert_allclose(test(m[:, order], HALVES[order]).p, p, atol=1e-6)
    for moderated in (stats.limma, stats.diffvar):
        p = moderated(m, COLUMNS).p
        assert not ((p < 0) | (p > 1)).any()


@quick
@given(arrays(float, 30, elements=st.floats(0, 1) | st.just(np.nan)))
def test_benjamini_hochberg_skips_missing_p_values(p):
    adjusted, tested = stats.benjamini_hochberg(p), ~np.isnan(p)
    assert_array_equal(np.isnan(adjusted), ~tested)
    assert_allclose(adjusted[tested], sp.false_discovery_control(p[tested]), atol=1e-300)
