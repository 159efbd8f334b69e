"""Gene-set tests, Wallenius' tail and the overlap of clustered probes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse, stats
from statsmodels.stats.contingency_tables import StratifiedTable

from methvar.stats.gene_sets import GeneUniverse, hypergeometric_tail
from methvar.stats.site_overlap import clustering, design_effect, fisher_tails, matched_tails
from methvar.stats.wallenius import wallenius_tail
from tests.shared import needs_shared, reference


def drawn_one_by_one(marked, others, draws, odds):
    counts = np.arange(marked + 1)
    masses = (counts == 0).astype(float)
    for done in range(draws):
        weight = odds * (marked - counts)
        step = masses * weight / np.maximum(weight + np.maximum(others - done + counts, 0), 1e-300)
        masses += np.r_[0, step[:-1]] - step
    return np.cumsum(masses[::-1])[::-1]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, 400), st.integers(10, 4000), st.floats(0, 1), st.floats(0.25, 4))
def test_wallenius_tail_equals_drawing_ball_by_ball(marked, others, share, odds):
    draws = int(share * (marked + others))
    exact = drawn_one_by_one(marked, others, draws, odds)
    tail = wallenius_tail(np.arange(marked + 1), marked, others, draws, odds)
    assert_allclose(tail, exact, atol=1e-7, rtol=0)


def test_tiny_wallenius_tails_keep_their_digits():
    counts = np.arange(10, 100, 10)
    exact = stats.hypergeom.sf(counts - 1, 20_000, 100, 500)
    assert_allclose(wallenius_tail(counts, 100, 19_900, 500, 1), exact, rtol=1e-4)


@needs_shared
def test_gene_sets_match_gsameth():
    pairs, members = reference("gsameth_input_probes"), reference("gsameth_input_sets")
    by_gene, by_set = reference("gsameth_genes"), reference("gsameth")
    probes, genes = pairs.index.factorize()[0], by_gene.index.get_indexer(pairs["gene"])
    is_hit = pairs["significant"].groupby(probes).first().to_numpy(bool)
    table = pd.crosstab(members.index, members["gene"].to_numpy()).clip(upper=1)
    sets = sparse.csr_array(table.reindex(by_set.index, columns=by_gene.index, fill_value=0))
    universe = GeneUniverse(probes, genes)
    tests = universe.test(is_hit, sets, sets)
    assert_allclose(universe.sizes, by_gene["equivalent_probes"], rtol=1e-9)
    assert_allclose(universe.hit_chance(by_gene["hit"].to_numpy()), by_gene["weight"], rtol=1e-9)
    assert_allclose(tests.credit, by_set["hits_fractional_floor"])
    assert_allclose(tests.hits, by_set["hits"])
    assert_allclose(tests.p_gsameth, by_set["p"], atol=1e-7, rtol=0)
    assert_allclose(tests.p, tests.p_gsameth)
    assert_allclose(tests.p_fisher, by_set["p_hypergeometric"], atol=1e-7, rtol=0)


def test_independent_probes_get_fishers_test():
    tails = fisher_tails(np.array([12.0]), np.array([50.0]), 80, 1000, 1)
    for tail, side in zip(tails, ["greater", "less"], strict=True):
        assert_allclose(tail, stats.fisher_exact([[12, 68], [38, 882]], side).pvalue)


def test_matched_test_is_mantel_haenszels():
    tables = np.array([[[40, 60], [160, 740]], [[30, 20], [370, 580]]])
    hits, sizes, totals = tables[:, 0].sum(axis=1), tables[:, :, 0].sum(axis=1), np.full(2, 1000)
    expected, tails = matched_tails(np.array([70]), sizes[None], hits, totals, np.ones(1))
    assert expected == pytest.approx([40])
    oracle = StratifiedTable(list(tables)).test_null_odds(correction=True)
    assert_allclose(tails.two_sided, oracle.pvalue, rtol=1e-6)


def in_runs(rng, run, share, probes=20_000):
    return np.repeat(rng.random(probes // run) < share, run).astype(float)


def effect_of(members, hits):
    return design_effect(clustering(members)[None], clustering(hits))


def test_design_effect_is_the_variance_over_all_slides():
    rng = np.random.default_rng(0)
    members, hits = in_runs(rng, 10, 0.2, 4000), in_runs(rng, 8, 0.1, 4000)
    slid = np.var([members @ np.roll(hits, by) for by in range(4000)])
    independent = stats.hypergeom(4000, int(members.sum()), int(hits.sum())).var()
    assert effect_of(members, hits) == pytest.approx([slid / independent], rel=0.1)


def test_clustered_hits_keep_the_level_where_fishers_test_does_not():
    rng, rejected = np.random.default_rng(0), []
    for _ in range(400):
        members, hits = in_runs(rng, 10, 0.1), in_runs(rng, 5, 0.02)
        counts = np.array([members @ hits]), np.array([members.sum()]), int(hits.sum()), len(hits)
        effects = effect_of(members, hits), 1
        rejected.append([fisher_tails(*counts, effect).two_sided[0] < 0.05 for effect in effects])
    corrected, plain = np.mean(rejected, axis=0)
    assert corrected <= 0.05
    assert plain > 0.2


@pytest.mark.parametrize(("total", "drawn"), [(30, 0), (30, 25), (30, 30), (20_000, 700)])
def test_the_hypergeometric_tail_is_scipys(total, drawn):
    cases = [(size, k) for size in (1, 7, 29) for k in range(min(size, drawn) + 1)]
    sizes, least = np.array(cases).T
    expected = stats.hypergeom.sf(least - 1, total, sizes, drawn)
    assert_allclose(hypergeometric_tail(least, sizes, total, drawn), expected, rtol=1e-9)
