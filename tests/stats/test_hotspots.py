from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from methvar.analyses.modules.search import find_modules, merged
from methvar.stats import hotspots
from methvar.stats.coordination import coordination, kinds_of_genes, published_coordination
from tests.shared import needs_shared, reference


def random_graph(rng, genes, edges, extra=()):
    """Simulated, with hubs, and a ring that leaves no gene unconnected."""
    ring = np.column_stack([np.arange(genes), np.roll(np.arange(genes), 1)])
    pairs = np.vstack([(genes * rng.random((edges, 2)) ** 1.5).astype(int), ring, *extra])
    matrix = hotspots.adjacency(pairs[pairs[:, 0] != pairs[:, 1]], genes)
    return hotspots.graph_of(matrix), matrix.toarray()


def plain_search(linked, values, seed):
    """Every gene's gain, worked out afresh at each move."""
    weights = linked * (values[:, None] + values) / 2
    weights[linked & (weights == 0)] = weights[weights > 0].min()
    strength, total, member = weights.sum(axis=1), weights.sum(), linked[seed].copy()
    member[seed] = True
    while True:
        others = strength @ member - strength * member
        f = 2 * weights @ member - strength * (1 + (2 * others + strength - total) / total / 2)
        gains = np.where(member, -f, f)
        if gains.max() <= 1e-10:
            return np.flatnonzero(member)
        member[gains.argmax()] ^= True


@needs_shared
@pytest.mark.slow
def test_members_and_weights_match_the_original():
    genes, expected = reference("epimod_input_genes"), reference("epimod")
    ends = genes.index.get_indexer(reference("epimod_input_edges").reset_index().to_numpy().ravel())
    graph = hotspots.graph_of(hotspots.adjacency(ends.reshape(-1, 2), len(genes)))
    procedure = hotspots.Procedure(graph, 30, 10, 99)
    found = find_modules(procedure, genes["t"].abs().to_numpy(), 20, 1, 1).searches
    assert list(genes.index[found["seed"]]) == list(expected.index)
    members = [",".join(map(str, genes.index[own])) for own in found["members"]]
    assert members == list(expected["members"].fillna(""))
    np.testing.assert_allclose(found["mean_weight"], expected["mean_weight"], rtol=1e-9)
    np.testing.assert_allclose(found["p_published"].fillna(1), expected["p_mc"], atol=0.12)


@pytest.mark.parametrize("zeros", [0, 0.3])
def test_watching_few_genes_gives_the_same_modules_as_watching_all(zeros):
    rng = np.random.default_rng(1)
    graph, linked = random_graph(rng, 200, 500)
    values = np.abs(rng.standard_t(3, 200)) * (rng.random(200) >= zeros)
    seeds = hotspots.top_seeds(values, 25)
    for seed, members in zip(seeds, hotspots.search(graph, values, seeds), strict=True):
        assert list(members) == list(plain_search(linked, values, seed))


@pytest.mark.slow
def test_permuted_statistics_seldom_give_a_module_where_the_published_test_nearly_always_does():
    rng = np.random.default_rng(2)
    procedure = hotspots.Procedure(random_graph(rng, 500, 1200)[0], 20, 10, 99)
    values = np.abs(rng.standard_t(4, 500))
    chance = np.array([procedure.best_score(rng.permutation(values)) for _ in range(500)])
    scores = np.array([procedure.best_score(rng.permutation(values)) for _ in range(500)])
    assert 0.01 < (hotspots.family_wise_p(scores, chance) <= 0.05).mean() <= 0.1
    runs = [find_modules(procedure, rng.permutation(values), 20, run, 1) for run in range(5)]
    assert sum(run.searches["selected_published"].any() for run in runs) >= 4


def test_a_planted_module_is_found_once_and_alike_on_any_number_of_threads():
    rng = np.random.default_rng(3)
    planted = np.arange(400, 420)
    inner = np.array([pair for pair in combinations(planted, 2) if rng.random() < 0.4])
    procedure = hotspots.Procedure(random_graph(rng, 600, 1500, [inner])[0], 30, 10, 99)
    values = np.abs(rng.normal(size=600) + 3 * np.isin(np.arange(600), planted))
    permuted = np.abs(rng.normal(size=(39, 600)))
    one, three = (find_modules(procedure, values, 99, 1, n, lambda: permuted) for n in (1, 3))
    np.testing.assert_array_equal(one.best_by_chance, three.best_by_chance)
    at, best = next(iter(one.modules.items()))
    assert np.isin(planted, best.members).mean() >= 0.9
    assert one.searches["p_network"][at] == 0.01
    assert set(one.searches.query("significant")["module"]) == {1}


def test_the_standard_score_has_mean_0_and_sd_1_for_random_genes():
    rng = np.random.default_rng(4)
    values, module = (
        rng.exponential(size=40),
        hotspots.Module(np.arange(20), rng.dirichlet([2] * 20)),
    )
    ranks = hotspots.standard_ranks(values)
    scores = [hotspots.standard_score(module, rng.permutation(ranks)) for _ in range(5000)]
    assert (np.mean(scores), np.std(scores)) == pytest.approx((0, 1), abs=0.05)


def test_modules_merge_into_the_best_that_they_mostly_overlap():
    spans = {7: range(10), 2: range(10), 5: range(4, 30), 1: range(5, 15)}
    modules = {at: hotspots.Module(np.array(span), None) for at, span in spans.items()}
    assert merged(modules) == {7: 7, 2: 7, 5: 7, 1: 1}


def test_coordination_is_told_from_mutual_exclusivity():
    rng = np.random.default_rng(5)
    together = np.tile(np.arange(40)[:, None] < 8, 5).astype(float)
    apart = np.repeat(np.eye(5), 8, axis=0)
    assert published_coordination(together, 999, rng)[-2:] == (0.001, 1)
    assert published_coordination(apart, 999, rng)[-2:] == (1, 0.001)


def test_coordination_uses_the_manhattan_distance_of_genes_that_deviate_often():
    rng = np.random.default_rng(6)
    often = (rng.random((42, 6)) < 0.4).astype(float)
    rare = (np.arange(42) < 3)[:, None]
    test = published_coordination(np.hstack([often, rare]), 20, rng)
    assert test.genes == 6
    assert test.distance == pytest.approx(pdist(often.T, "cityblock").mean())
    assert np.isnan(published_coordination(np.hstack([often[:, :1], rare]), 20, rng).p_coordinated)


def test_samples_that_lack_the_same_genes_do_not_make_the_others_look_coordinated():
    hits = np.where(np.arange(40)[:, None] < 20, np.ones((40, 5)), np.nan)
    assert published_coordination(hits, 99, np.random.default_rng(7)).p_coordinated == 1
    others = np.hstack([hits, np.tile(np.eye(2), (20, 10))])
    test = coordination(others, np.zeros(25), np.arange(5), 99, np.random.default_rng(7))
    assert test.p_coordinated > 0.05


def burdened(rng):
    """Simulated: 40 cases x 2,000 genes that share nothing but each case's burden."""
    return (rng.random((40, 2000)) < rng.uniform(0.1, 0.7, (40, 1))).astype(float)


def test_burden_passes_for_coordination_only_as_published():
    rng = np.random.default_rng(8)
    hits = burdened(rng)
    kinds, tests = kinds_of_genes(hits, rng.normal(size=2000)), []
    for _ in range(200):
        members = rng.choice(2000, 15, replace=False)
        own = coordination(hits, kinds, members, 79, rng)
        tests.append([min(own[-2:]), published_coordination(hits[:, members], 79, rng)[-2]])
    corrected, published = (np.array(tests) <= 0.025).mean(axis=0)
    assert corrected <= 0.085  # the binomial's 99th percentile
    assert published > 0.9


def test_patterns_beyond_the_burden_are_found():
    rng = np.random.default_rng(9)
    hits = burdened(rng)
    hits[:, :10] = rng.random((40, 1)) < 0.4
    hits[:, 10:20] = (np.arange(40)[:, None] + 4 * np.arange(10)) % 40 < 16
    kinds = kinds_of_genes(hits, rng.normal(size=2000))
    together, apart = (coordination(hits, kinds, at + np.arange(10), 199, rng) for at in (0, 10))
    assert together.p_coordinated == apart.p_exclusive == 0.005
    assert apart.distance == pytest.approx(pdist(hits[:, 10:20].T, "cityblock").mean())
