"""The compiled loops against NumPy in float64, on sizes around the edges of their tiles."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats as sp
from statsmodels.nonparametric.smoothers_lowess import lowess as their_lowess

from methvar.stats.arrays import order_of
from methvar.stats.centres import heaviest_alignment
from methvar.stats.group_model import GroupModel
from methvar.stats.linear import LeastSquares
from methvar.stats.lowess import lowess
from methvar.stats.moments import Moments
from methvar.stats.permuted import Permutations, PermutationsWithGaps
from methvar.stats.refit import Deviating, Refit, Wanted
from methvar.stats.tails import chi2_of_f, f_tail
from methvar.stats.variance import bartlett_statistic
from tests.builders import moved


def least_squares(matrix, values):
    coefficients = np.linalg.lstsq(matrix, values)[0]
    return coefficients, values - matrix @ coefficients


@pytest.mark.parametrize("probes", [1, 31, 32, 33, 70])
@pytest.mark.parametrize(
    ("numbers", "chips", "missing"), [(0, 1, 0), (1, 6, 0), (5, 1, 0.05), (4, 4, 0.05)]
)
def test_a_refit_equals_least_squares_on_each_permuted_probe(probes, numbers, chips, missing):
    rng, n = np.random.default_rng(probes), 61
    codes, chip = rng.permutation(np.arange(n) % 2), rng.permutation(np.arange(n) % chips)
    covariates = rng.normal(size=(n, numbers)), np.eye(chips)[chip][:, 1:]
    matrix = np.column_stack([np.ones(n), *covariates, codes])
    values = rng.standard_t(5, (n, probes)).astype(np.float32)
    values[rng.random(values.shape) < missing] = np.nan
    observed, orders = ~np.isnan(values), np.argsort(rng.random((3, n)))
    model = GroupModel(matrix, 1, np.eye(2)[codes], observed, np.float32)
    moves = PermutationsWithGaps(Permutations(orders, orders, codes), observed)
    wanted = Wanted(model.full, fit=True, robust_error=True, typical=model.typical)
    deviating = Deviating(wanted, False, model.full.inflation)
    refit = Refit(np.nan_to_num(values), moves.draws, wanted, model, 4, deviating=deviating)
    moments, first, second = refit.moments, refit.first.fit, refit.second.fit
    for draw, probe in np.ndindex(3, probes):
        seen = observed[:, probe]
        x, y = matrix[seen], moved(values[:, probe], orders[draw])[seen].astype(float)
        coefficients, residuals = least_squares(x, y)
        leverage, weights = np.diag(x @ np.linalg.pinv(x)), np.linalg.pinv(x)[-1]
        of_deviations, left = least_squares(x, np.abs(residuals) / np.sqrt(1 - leverage))
        df, at = len(x) - x.shape[1], (draw, probe)
        hc2 = weights**2 @ (residuals**2 / (1 - leverage)) / (weights @ weights)
        for found, expected in [
            (moments.difference, coefficients[-1]),
            (first.coef, coefficients[-1]),
            (first.s2, residuals @ residuals / df),
            (refit.first.robust_error, hc2),
            (second.coef, of_deviations[-1]),
            (second.s2, left @ left / df),
        ]:
            assert found[at] == pytest.approx(expected, rel=1e-4, abs=1e-5)
        for power, sums in enumerate([moments.ss, moments.third, moments.fourth], 2):
            by_group = np.bincount(codes[seen], residuals**power)
            assert_allclose(sums[draw, :, probe], by_group, rtol=1e-4, atol=1e-3)


def test_the_basis_with_a_factor_first_gives_the_designs_own_fit():
    rng = np.random.default_rng(0)
    sex, chip = rng.integers(2, size=40), np.eye(5)[np.arange(40) % 5][:, 1:]
    matrix = np.column_stack([np.ones(40), rng.normal(size=40), sex, chip, np.arange(40) < 17])
    values = rng.normal(size=(40, 3))
    model, (coefficients, residuals) = (
        LeastSquares(matrix, np.ones(values.shape, bool)),
        least_squares(matrix, values),
    )
    assert model.levels == 5
    assert_allclose(model.residuals(values), residuals, atol=1e-12)
    for column, weights in enumerate(np.eye(matrix.shape[1])):
        assert_allclose(
            model.contrast(values, weights, model.fit(values)).coef, coefficients[column]
        )


@pytest.mark.parametrize("size", [*range(3, 20), 31, 64, 65, 201])
def test_groups_of_any_size_are_lined_up_by_their_heaviest_tails(size):
    rng = np.random.default_rng(size)
    codes = rng.permutation(np.repeat([0, 1], [size, 7]))
    within = rng.standard_t(2, (len(codes), 40)).astype(np.float32) + 3 * codes[:, None]
    unaligned, seen = rng.normal(size=within.shape), rng.random(within.shape) > 0.1
    seen[np.unique(codes, return_index=True)[1]] = True
    aligned = heaviest_alignment(within, unaligned, seen, codes)
    assert not aligned[~seen].any()
    for probe, known in enumerate(seen.T):
        choices = [unaligned[known, probe], *np.tile(within[known, probe], (2, 1))]
        for group in np.eye(2, dtype=bool)[codes[known]].T:
            own = np.sort(within[known, probe][group])
            halves = np.lib.stride_tricks.sliding_window_view(own, -(-len(own) // 2))
            choices[1][group] -= np.median(own)
            choices[2][group] -= min(halves, key=np.ptp).mean()
        assert_allclose(aligned[known, probe], max(choices, key=sp.kurtosis), atol=1e-5)


def test_a_fused_formula_gives_what_numpy_gives():
    rng = np.random.default_rng(0)
    ss = np.exp(rng.uniform(-30, 10, (50, 2, 45))).astype(np.float32)
    ss[0, 0, :3], ss[1, :, 0] = [0, np.nan, np.inf], 0
    n = rng.integers(2, 60, (2, 45)).astype(np.float32)
    fast, plain = (Moments(n.astype(t), ss.astype(t), ss.astype(t)) for t in (np.float32, float))
    assert bartlett_statistic(fast).dtype == np.float32
    assert np.isnan(bartlett_statistic(fast)).sum() == 4
    assert_allclose(bartlett_statistic(fast), bartlett_statistic(plain), rtol=1e-5, atol=1e-4)
    assert_allclose(fast.log2_var_ratio, plain.log2_var_ratio, rtol=1e-6, atol=1e-6)
    assert_array_equal(fast.case_is_wider, plain.case_is_wider)
    stat = rng.chisquare(1, (50, 45)) * 20
    assert_allclose(
        chi2_of_f(stat.astype(np.float32), 1, n[0]), chi2_of_f(stat, 1, n[0]), 1e-5, 1e-5
    )


@pytest.mark.parametrize("points", [40, 300, 20_000])
def test_lowess_agrees_with_statsmodels(points):
    rng = np.random.default_rng(points)
    x = rng.gamma(3, 0.2, points)
    y, delta = np.log(x) + rng.standard_t(3, points), 0.01 * np.ptp(x)
    expected = their_lowess(y, x, frac=0.4, it=3, delta=delta, return_sorted=False)
    assert_allclose(lowess(y, x, 0.4, 3, delta), expected, atol=1e-10)


def test_lowess_of_tied_places_passes_through_their_centres():
    x = np.repeat([1.0, 2, 5], 30)
    y = 2 * x + np.tile([-0.1, 0.1], 45)
    assert_allclose(lowess(y, x, 0.4, 3, 0.04), 2 * x, atol=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_an_order_breaks_ties_as_a_stable_sort_would(seed):
    rng = np.random.default_rng(seed)
    keys, second = rng.choice(
        [0, 1, 2.5, np.inf, np.nan], (2, 5 * seed), p=[0.3, 0.3, 0.2, 0.1, 0.1]
    )
    known = np.count_nonzero(~np.isnan(keys))
    assert_array_equal(order_of(keys), np.argsort(keys, kind="stable")[:known])
    assert_array_equal(order_of(keys, second), np.lexsort((-second, keys))[:known])


def test_the_tail_of_f_for_three_groups_agrees_with_scipy():
    stat, df = np.meshgrid(np.geomspace(1e-6, 1e3, 30), [1, 4.5, 90, 1e6])
    assert_allclose(f_tail(stat, 2, df), sp.f.sf(stat, 2, df), rtol=1e-9, atol=1e-300)
