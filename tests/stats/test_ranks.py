"""Rank tests, shapes, Brown's method and the promoter rule."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats as sp

from methvar import stats
from methvar.analyses.promoters.rule import Caller, trimeans
from methvar.analyses.promoters.settings import PromoterRule
from methvar.engine.promoters import Promoters
from methvar.stats import anova, brown
from methvar.stats.arrays import by_sample, group_codes
from methvar.stats.moments import group_moments
from methvar.stats.ranks import Ranked, kruskal_dunn, level_pairs
from methvar.stats.shapes import normality
from tests.shared import needs_shared, reference
from tests.stats.builders import agree, agree_p
from tests.stats.simulated import CASE, THREE, VALUES, per_probe

PAIRS = [f"{'ABCD'[b]}_{'ABCD'[a]}" for a, b in level_pairs(4)]


def histotypes():
    return group_codes(reference("samples")["histotype"])


@needs_shared
@pytest.mark.parametrize("folder", ["", "liver/"])
def test_kruskal_dunn_and_trimeans_match_r(folder):
    r, betas = reference(f"{folder}kruskal_dunn"), reference(f"{folder}betas").to_numpy()
    groups = reference(f"{folder}samples")["group" if folder else "histotype"]
    labels = sorted(set(groups))
    ours = kruskal_dunn(stats.beta_to_m(betas, clip=0 if folder else 0.001), groups)
    agree(ours.overall.stat, r["kw_stat"])
    agree_p(ours.overall.p, r["kw_p"])
    for (first, second), p in zip(level_pairs(len(labels)), ours.p, strict=True):
        agree_p(p, r[f"dunn_p_{labels[second]}_{labels[first]}"])
    agree(trimeans(betas, group_codes(groups)).T, r[[f"trimean_{label}" for label in labels]])


@needs_shared
def test_shapes_match_r():
    r = reference("shape")
    w, p, skewness = normality(np.sort(reference("betas").to_numpy()[:, histotypes() == 0]))
    agree(w, r["shapiro_W"], 1e-6)
    agree_p(p, r["shapiro_p"], 1e-3)
    agree(skewness[~np.isnan(w)], r["skewness"][~np.isnan(w)])


def reference_promoters():
    names = (
        reference("probes")["promoter"].reset_index(drop=True).dropna().sort_values(kind="stable")
    )
    table = names.value_counts().sort_index().rename("n_probes").reset_index()
    return Promoters(table, names.index.to_numpy()), reference("betas").to_numpy()


@needs_shared
def test_both_forms_of_browns_method_match():
    promoters, betas = reference_promoters()
    ranked, sizes = Ranked(stats.beta_to_m(betas[promoters.rows])), promoters.sizes
    tests, scale = ranked.tests(histotypes()), ranked.squared_correlations(sizes)
    agree(scale, reference("own_brown_rank")["scale_c"])
    for name, pair, p in zip(PAIRS, level_pairs(4), tests.p, strict=True):
        r = reference("ebm").query(f"p_column == 'dunn_p_{name}'")
        empirical = brown.empirical_scale(ranked, np.isin(histotypes(), pair), p >= 0, sizes)
        agree(empirical, r["scale_c"])
        agree_p(brown.combined_p(p, empirical, sizes), r["p_brown"])
        agree_p(brown.combined_p(p, scale, sizes), reference("own_brown_rank")[f"p_{name}"])


@needs_shared
def test_the_rule_matches_the_reference():
    promoters, betas = reference_promoters()
    m_ranks = np.clip(betas, 0.001, 0.999)  # the reference ranks clipped M-values
    calls = Caller(m_ranks.__getitem__, promoters, PromoterRule()).with_every_p(histotypes())
    r, evidence = reference("own_promoter_rule"), calls.evidence
    agree_p(evidence.p_brown.ravel(), r["ebm_max"])
    assert_array_equal(calls.call_published.ravel(), r["call_paper"])
    brown_q = np.array([stats.benjamini_hochberg(p) for p in evidence.p_brown])
    assert_array_equal((evidence.enough & (brown_q < 0.05)).ravel(), r["call_strict"])
    assert (calls.call.ravel() <= r["call_strict"]).all()


def test_rank_tests_match_scipy():
    ours = kruskal_dunn(VALUES, THREE)
    expected = per_probe(lambda x, g: sp.kruskal(*(x[g == k] for k in range(3))), THREE)
    assert_allclose(ours.overall[:2], expected, rtol=1e-8)
    # With two groups, Dunn's test is the rank-sum test without continuity correction.
    rank_sum = per_probe(
        lambda x, g: sp.mannwhitneyu(x[g], x[~g], use_continuity=False, method="asymptotic").pvalue,
        CASE,
    )
    assert_allclose(kruskal_dunn(VALUES, CASE).p[0], rank_sum, rtol=1e-8)
    assert_allclose(Ranked(VALUES).brunner_munzel(1 * CASE), stats.brunner_munzel(VALUES, CASE))


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 40, 300])
def test_normality_matches_scipy(n):
    values = np.sort(np.random.default_rng(n).gamma(4, size=(30, n)))
    w, p, skewness = normality(np.pad(values, ((0, 0), (0, 2)), constant_values=np.nan))
    assert_allclose([w, p], sp.shapiro(values, axis=1), rtol=1e-4)
    assert_allclose(skewness, sp.skew(values, axis=1) * ((n - 1) / n) ** 1.5)


def test_anova_and_tukey_match_scipy():
    values = VALUES[:4] + np.outer([0, 0.5, 1.5, 3], THREE == 2)
    moments = group_moments(by_sample(values), THREE)
    tukey = anova.tukey_p(anova.contrast(moments, 0, 2), 3)
    for at, row in enumerate(values):
        groups = [row[(k == THREE) & ~np.isnan(row)] for k in range(3)]
        assert anova.anova(moments).p[at] == pytest.approx(sp.f_oneway(*groups).pvalue)
        assert tukey[at] == pytest.approx(sp.tukey_hsd(*groups).pvalue[0, 2], rel=0.01, abs=1e-8)


def test_browns_method_against_plain_formulas():
    values, p = (
        np.nan_to_num(VALUES[:5]) + np.linspace(0, 8, 40),
        np.array([0.01, 0.2, 0.03, 0.5, 0.04]),
    )
    sizes, everyone = np.array([5]), np.ones(40, dtype=bool)
    covariance = np.cov(-2 * np.log(sp.rankdata(values, "max", axis=1) / 40))
    scale = 1 + (covariance.sum() - np.trace(covariance)) / 20
    assert scale > 1.2
    assert_allclose(brown.empirical_scale(Ranked(values), everyone, p > 0, sizes), scale)
    assert_allclose(
        Ranked(values).squared_correlations(sizes), (sp.spearmanr(values.T)[0] ** 2).sum() / 5
    )
    assert_allclose(brown.combined_p(p, np.ones(1), sizes), sp.combine_pvalues(p).pvalue)


def test_benjamini_hochberg_within_runs():
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 9, 200)
    p = rng.beta(0.3, 1, (3, sizes.sum())).round(3)
    p[rng.random(p.shape) < 0.1] = np.nan
    parts = np.split(p, np.cumsum(sizes)[:-1], axis=1)
    expected = [stats.benjamini_hochberg(part.ravel()).reshape(part.shape) < 0.05 for part in parts]
    assert_array_equal(brown.passes_within_runs(p, sizes, 0.05), np.hstack(expected))


@pytest.mark.parametrize("levels", [2, 4])
def test_the_shortlist_makes_the_same_calls(levels):
    rng = np.random.default_rng(0)
    sizes, codes = rng.integers(1, 9, 300), np.arange(48) % levels
    effects = np.repeat(rng.normal(0, 0.2, (300, levels)), sizes, axis=0)[:, codes]
    values = (0.5 + effects + rng.normal(0, 0.15, effects.shape)).round(2)
    values[rng.random(values.shape) < 0.05] = np.nan
    promoters = Promoters(pd.DataFrame({"n_probes": sizes}), np.arange(len(values)))
    subsets = [np.ones(48, bool), np.arange(48) % 7 > 0, np.arange(48) >= 6]
    caller = Caller(values.__getitem__, promoters, PromoterRule(), threads=2)
    shorts = caller.calls([np.where(kept, codes, -1) for kept in subsets])
    for kept, short in zip(subsets, shorts, strict=True):
        alone = Caller(values[:, kept].__getitem__, promoters, PromoterRule())
        full = alone.with_every_p(codes[kept])
        assert full.call.sum() > 10
        assert_array_equal([full.call, full.call_published], [short.call, short.call_published])
