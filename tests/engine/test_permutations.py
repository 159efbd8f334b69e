"""The fast permutations against plain loops that move or flip each probe's residuals in turn."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats as sp
from statsmodels.stats.oneway import anova_oneway

from methvar import stats
from methvar.engine.block import Block
from methvar.engine.methods.classical import ClassicalTest
from methvar.engine.methods.registry import METHODS
from methvar.engine.permuted_block import PermutedBlock
from methvar.stats.linear import Fit, independent
from methvar.stats.moderated import moderated_f
from methvar.stats.tails import chi2_of_p
from tests.builders import all_values, groups, make_store, moved, null_betas, run

DESIGNS = {
    "plain": {"methods": list(METHODS)},
    "covariates": {"methods": list(METHODS), "covariates": ["age", "batch"]},
    "paired": {"paired": True, "patient": "person", "covariates": ["age"]},
    "strata": {"strata": "batch", "methods": list(METHODS)},
    "levels": {"group": "three", "levels": ["a", "b", "c"], "covariates": ["age"]},
    "exposure": {"exposure": "age", "covariates": ["batch"]},
}


def residuals(values, columns, scaled):
    seen = ~np.isnan(values)
    hat = columns[seen] @ np.linalg.pinv(columns[seen])
    result = values.copy()
    result[seen] = (values[seen] - hat @ values[seen]) / np.sqrt(1 - scaled * np.diag(hat))
    return result


def flipped(values, design, signs):
    nuisance = design.matrix[:, : -design.tested]
    if design.paired:
        reference, case = design.pairs
        steps, result = values[case] - values[reference], 0 * values
        result[case] = signs[case] * residuals(steps, design.pair_matrix[:, :-1], True)
        return result
    strata = design.samples["stratum"].to_numpy(str)
    columns = np.hstack([nuisance, strata[:, None] == np.unique(strata)])
    return values - residuals(values, columns, False) + signs * residuals(values, columns, True)


def permuted(method, values, order, signs):
    design = method.design
    if method.name in ("limma", "welch"):
        return flipped(values, design, signs)
    nuisance = design.matrix[:, : -design.tested]
    if not method.tests_variance:
        return moved(residuals(values, nuisance, False), order)
    columns = independent(design.matrix, design.curve)
    within = residuals(values, columns, False)
    inflation, limit = residuals(values, columns, True) / within, np.nanmedian(abs(within)) / 2
    for _ in range(0 if design.is_plain else 20):
        clipped = within.clip(-limit, limit)
        within -= clipped - residuals(clipped, columns, False)
    within *= inflation
    choices = [residuals(values, nuisance, True), within.copy(), within.copy()]
    for group in design.members.T.astype(bool):
        own = np.sort(within[group & ~np.isnan(within)])
        halves = np.lib.stride_tricks.sliding_window_view(own, -(-len(own) // 2))
        choices[1][group] -= np.median(own)
        choices[2][group] -= min(halves, key=np.ptp).mean()
    return moved(max(choices, key=lambda x: sp.kurtosis(x, nan_policy="omit")), order)


def strength_by_hand(method, result, betas, order, signs):
    """Permute, then treat the result as if it had been observed."""
    values = betas if method.scale == "beta" else stats.beta_to_m(betas)
    block = Block(np.array([permuted(method, row, order, signs) for row in values]), method.design)
    block.m = block.beta
    measured = method.measure(block)
    if method.name == "limma":
        return measured[-1]
    if result.prior is not None:
        return moderated_f(Fit(*measured[2:7]), result.prior)
    return chi2_of_p(measured[1]) if isinstance(method, ClassicalTest) else measured[0]


@pytest.mark.parametrize("missing", [0, 0.12])
@pytest.mark.parametrize("name", DESIGNS)
@pytest.mark.slow
def test_every_method_permutes_as_a_plain_loop_would(tmp_path, name, missing):
    rng = np.random.default_rng(0)
    betas = null_betas(rng, 40, 36)
    betas[:10, 18:] **= 1.5
    betas[rng.random(betas.shape) < missing] = np.nan
    store = make_store(
        tmp_path,
        betas,
        group=groups(18, 18),
        three=groups(12, 12, 12),
        person=np.tile(np.arange(18), 2),
        age=rng.normal(50, 8, 36),
        batch=np.tile(["x", "y"], 18),
    )
    result = run(store, permutations=20, **DESIGNS[name])
    betas = all_values(store).astype(float)
    permutations = result.design.permutations(4, rng)
    block = PermutedBlock(Block(betas, result.design), permutations, np.arange(len(betas)))
    draws = list(zip(permutations.orders, permutations.signs, strict=True))
    for method in result.methods:
        tested = result.test_results[method.name]
        expected = [strength_by_hand(method, tested, betas, *draw) for draw in draws]
        assert np.isfinite(expected).all()
        actual = method.permute(block, tested).strength
        assert_allclose(actual, expected, rtol=1e-3, atol=1e-3, err_msg=method.name)


def test_limmas_fdr_rests_on_a_statistic_that_allows_unequal_variances(tmp_path):
    rng = np.random.default_rng(0)
    betas, age, three = null_betas(rng, 10, 30), rng.normal(50, 8, 30), groups(6, 10, 14)
    betas[:, :6] **= 2
    betas[rng.random(betas.shape) < 0.05] = np.nan
    store = make_store(tmp_path, betas, group=groups(6, 24), three=three, age=age)
    designs = [{}, {"group": "three", "levels": list("abc")}, {"exposure": "age"}]
    ours = [run(store, methods=["limma"], **x).test_results["limma"].strength for x in designs]
    for at, m in enumerate(stats.beta_to_m(all_values(store).astype(float))):
        seen = ~np.isnan(m)
        expected = [
            sp.ttest_ind(m[:6], m[6:], equal_var=False, nan_policy="omit").statistic ** 2,
            anova_oneway(m[seen], three[seen], use_var="bf").statistic,
            sm.OLS(m[seen], sm.add_constant(age[seen])).fit(cov_type="HC2").tvalues[1] ** 2,
        ]
        assert_allclose([strength[at] for strength in ours], expected, rtol=1e-7)
