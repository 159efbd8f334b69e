import math

import numpy as np
import pytest
from statsmodels.regression.linear_model import WLS

from methvar.analyses.methylight.methods import all_methods
from methvar.stats import empirical_weights as weights
from methvar.stats.pmr_sampling import draw_genomes, draw_pmr
from methvar.stats.weighted_t import t_of_effects, two_group_p


@pytest.mark.parametrize("seed", range(30))
def test_variances_follow_their_definitions_and_weights_are_finite(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(15, 150))
    width = 2 * int(rng.integers(1, n // 2)) + 1
    pmr = rng.lognormal(2, 2, n) * (rng.random(n) < rng.random())
    pmr[: rng.integers(n // 2)] = rng.choice([0, 0.1])
    bins = np.array([math.ceil(5 * rank / n) for rank in range(1, n + 1)])
    starts = [min(max(at - width // 2, 0), n - width) for at in range(n)]
    for found, parts in (
        (weights.quantile_variances(pmr), [pmr[bins == own] for own in bins]),
        (weights.window_variances(pmr, width), [pmr[at : at + width] for at in starts]),
    ):
        np.testing.assert_allclose(found, [p.var(ddof=1) for p in parts], rtol=1e-6, atol=1e-12)
        constant = np.array([np.ptp(part) == 0 for part in parts])
        assert ((found == 0) == constant).all()
        inverse = weights.inverse_variances(found)
        assert np.isfinite(inverse).all()
        assert (inverse > 0).all()
        assert (inverse[constant] == inverse.min()).all()


def test_too_few_samples_give_no_weights():
    for variances in (weights.quantile_variances, weights.window_variances):
        assert np.isnan(weights.inverse_variances(variances(np.arange(14.0)))).all()


def test_the_model_gives_the_papers_shares_of_scant_dna_and_no_bias():
    rng = np.random.default_rng(0)
    genomes = draw_genomes(100_000, rng)
    assert [np.mean(genomes < 10), np.mean(genomes < 1)] == pytest.approx([0.23, 0.09], abs=0.005)
    pmr = draw_pmr(np.full(len(genomes), 0.2), genomes, rng)
    assert pmr[genomes > 1].mean() == pytest.approx(20, abs=0.2)


@pytest.mark.parametrize("method", all_methods(), ids=lambda method: method.name)
def test_batched_fits_equal_statsmodels(method):
    rng = np.random.default_rng(1)
    genomes = np.sort(draw_genomes((5, 60), rng))
    pmr = draw_pmr(np.full(genomes.shape, 0.2), genomes, rng)
    is_case = (rng.random(genomes.shape) < 0.4).astype(float)
    found = two_group_p(method.response(pmr), method.weights(pmr, genomes), is_case)
    for p, values, dna, case in zip(found, pmr, genomes, is_case, strict=True):
        own = method.weights(values, dna)
        matrix, kept = np.c_[np.ones(60), case], own > 0
        fit = WLS(method.response(values)[kept], matrix[kept], own[kept]).fit()
        assert p == pytest.approx(fit.pvalues[1], rel=1e-9)


@pytest.mark.parametrize("clusters", [None, np.arange(40) // 3])
def test_the_permutations_t_equals_statsmodels(clusters):
    rng = np.random.default_rng(2)
    values, own, effects = rng.normal(size=40), rng.lognormal(size=40), rng.normal(size=(3, 40))
    nuisance = np.c_[np.ones(40), rng.normal(size=(40, 2))]
    options = {} if clusters is None else {"cov_type": "cluster", "cov_kwds": {"groups": clusters}}
    expected = [WLS(values, np.c_[nuisance, x], own).fit(**options).tvalues[-1] for x in effects]
    np.testing.assert_allclose(
        t_of_effects(values, own, nuisance, effects, clusters), expected, 1e-9
    )
