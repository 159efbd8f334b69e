"""Whole comparisons on simulated cohorts with a known truth."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats as sp

from methvar.analyses.comparisons import tables
from methvar.cohort.simulated import SimulatedCohort
from methvar.engine.methods.registry import METHODS
from methvar.stats import beta_to_m, m_to_beta
from tests.builders import (
    all_values,
    compare,
    groups,
    make_store,
    null_betas,
    run,
    settings,
    summary,
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.slow
def test_field_defects_are_found_by_variability_and_not_after_permuting(tmp_path, rng):
    cohort = SimulatedCohort(3000, 50, 42, seed=0)
    betas = pd.concat(cohort.beta_chunks()).set_index("probe").to_numpy()[:, :92]
    planted = cohort.truth["planted"].str.startswith("field").to_numpy()
    result = run(make_store(tmp_path, betas, group=groups(50, 42)))
    for method in ("bartlett", "ievora", "diffvar", "gamlss"):
        found = result.significant(method).to_numpy(bool)
        assert found.sum() > 30
        assert planted[found].mean() > 0.9
    assert summary(result).loc["limma", "selected"] < 5
    assert summary(result).loc["ievora", "global_p"] == 1 / 201
    permuted = summary(run(make_store(tmp_path, betas, group=rng.permutation(groups(50, 42)))))
    assert permuted.loc["bartlett", "selected"] > 50
    assert permuted["significant"].max() < 5


NULL_DESIGNS = {
    "plain": {"methods": list(METHODS)},
    "paired": {"paired": True, "patient": "pair"},
    "replicates": {"patient": "donor"},
    "batch": {"strata": "batch", "covariates": ["batch"]},
    "levels": {"group": "three", "levels": ["a", "b", "c"]},
    "exposure": {"exposure": "age"},
}


@pytest.mark.parametrize("name", NULL_DESIGNS)
@pytest.mark.slow
def test_nothing_to_find_rarely_gives_a_significant_probe(tmp_path, rng, name):
    """At a true rate of 5%, over 7 runs of 30 with a hit has a chance below 1 in 10,000."""
    sheet = {
        "group": groups(16, 16),
        "three": groups(10, 11, 11),
        "pair": np.tile(np.arange(16), 2),
        "donor": np.repeat(np.arange(16), 2),
        "batch": np.repeat([0, 1, 0, 1], [12, 4, 4, 12]),
    }
    shared = {"paired": "pair", "replicates": "donor", "batch": "batch"}.get(name)
    hits = 0
    for seed in range(30):
        m = 0.15 * rng.gamma(2, 1, (100, 32)) - 3
        if shared:
            m += rng.normal(0, 0.4, (100, 16))[:, sheet[shared]]
        m[rng.random(m.shape) < 0.03] = np.nan
        store = make_store(tmp_path, m_to_beta(m), age=rng.normal(50, 9, 32), **sheet)
        found = summary(run(store, seed, permutations=100, **NULL_DESIGNS[name]))
        hits = hits + (found["significant"] > 0)
    assert hits.max() <= 7


def test_awkward_probes(tmp_path, rng):
    betas = null_betas(rng, 200, 24)
    betas[0] = np.nan
    betas[1, 12:] = np.nan
    betas[2, 5] = np.nan
    betas[3] = 0.3
    betas[4, :12] = 0.3
    betas[5, [0, 13]] = 0, 1
    betas[6, 13:] = np.nan
    store = make_store(tmp_path, betas, group=groups(12, 12))
    result = run(store, methods=list(METHODS))
    table = tables.probe_table(result)
    for method in METHODS:
        columns = table[[f"{method}_{name}" for name in ("stat", "p", "q", "perm_fdr")]]
        assert columns.loc[[0, 1, 3, 4, 6]].isna().all(axis=None)
        assert np.isfinite(columns.loc[[2, 5], columns.columns[1:]]).all(axis=None)
    assert (summary(result)["tested"] == 195).all()
    assert list(table["status"][[0, 1, 3, 4]]) == [
        "no values",
        "too few values",
        "constant in a group",
        "constant in a group",
    ]
    assert list(table.loc[2, ["n_reference", "n_case"]]) == [11, 12]
    own = all_values(store)[2].astype(float)
    assert table["bartlett_p"][2] == pytest.approx(sp.bartlett(np.delete(own[:12], 5), own[12:])[1])


def test_covariates_are_subtracted_before_the_classical_tests(tmp_path, rng):
    case = np.arange(30) >= 15
    age = rng.normal(50, 8, 30) + 6 * case
    betas = 0.5 + 0.004 * (age - 50) + rng.normal(0, 0.03, (20, 30))
    store = make_store(tmp_path, betas, group=groups(15, 15), age=age)
    table = tables.probe_table(run(store, covariates=["age"]))
    for row, values in enumerate(all_values(store).astype(float)):
        fit = sm.OLS(values, np.column_stack([np.ones(30), age, case])).fit()
        adjusted = values - fit.params[1] * age
        shrinkage = np.sqrt(27 / 28 * (1 - np.corrcoef(age, case)[0, 1] ** 2))
        expected = [
            fit.params[2],
            sp.bartlett(adjusted[case], adjusted[~case]).statistic,
            sp.ttest_ind(adjusted[case], adjusted[~case], equal_var=False).statistic * shrinkage,
        ]
        assert_allclose(
            list(table.loc[row, ["delta_beta", "bartlett_stat", "ievora_stat"]]), expected
        )


def test_pairs_enter_the_means_but_not_the_variances(tmp_path, rng):
    betas = null_betas(rng, 50, 23)
    person = [*range(12), *rng.permutation(11)]
    store = make_store(tmp_path, betas, group=groups(12, 11), person=person)
    result = run(store, paired=True, patient="person")
    assert result.design.left_out == {"no partner": ["s0011"]}
    values = all_values(store).astype(float)
    first, second = values[:, :11], values[:, 12 + np.argsort(person[12:])]
    assert_allclose(
        result.test_results["ievora"].stat, sp.ttest_rel(second, first, axis=1).statistic
    )
    assert_allclose(
        result.test_results["bartlett"].stat, sp.bartlett(first, second, axis=1).statistic
    )
    for row, (x, y) in enumerate(zip(beta_to_m(first), beta_to_m(second), strict=True)):
        steps = np.c_[y - x, (y - y.mean()) ** 2 - (x - x.mean()) ** 2]
        explained = 11 - sm.OLS(np.ones(11), steps).fit().ssr
        assert result.test_results["joint"].stat[row] == pytest.approx(explained)


def test_an_exposure_finds_planted_trends_in_mean_and_spread(tmp_path, rng):
    age = rng.uniform(0, 80, 120)
    m = rng.normal(0, 0.3, (400, 120))
    m[:20] += 0.02 * age
    m[20:40] *= 0.3 + age / 20
    result = run(make_store(tmp_path, m_to_beta(m), age=age), exposure="age")
    assert list(result.test_results) == ["diffvar", "limma"]
    assert_allclose(result.test_results["limma"].columns["coef"][:20], 0.02, atol=0.004)
    assert result.significant("limma")[:20].all()
    assert result.significant("diffvar")[20:40].sum() >= 18
    assert result.significant("diffvar")[:20].sum() <= 2


def test_classes_types_and_outliers(tmp_path, rng):
    betas = rng.normal(0.5, 0.01, (300, 80))
    betas[0, 40:] = rng.normal(0.8, 0.03, 40)
    betas[1, 65:] += 0.3
    betas[2, 78:] -= 0.3
    betas[3, 76:] += [0.3, 0.3, -0.3, -0.3]
    betas[4, :15] += 0.3
    result = run(make_store(tmp_path, betas, group=groups(40, 40)))
    assert list(result.effects["type"][:5]) == ["1a", "1b", "2", "3", "1b"]
    outliers = result.effects.loc[1:4, ["outliers_above", "outliers_below"]]
    assert outliers.to_numpy().tolist() == [[15, 0], [0, 2], [2, 2], [15, 0]]
    hits = pd.concat(tables.hit_chunks(result)).query("method == 'ievora'").sort_index()
    assert dict(hits["class"]) == {
        0: "hypervariable_hypermethylated",
        1: "hypervariable_hypermethylated",
        4: "hypovariable_hypomethylated",
    }


def test_thresholds_are_configurable(tmp_path, rng):
    betas = null_betas(rng, 300, 60)
    betas[:100, 30:] = m_to_beta(beta_to_m(betas[:100, 30:]) * 2 + 0.3)
    store = make_store(tmp_path, betas, group=groups(30, 30))
    options = {
        "ievora": {"q": 0.05, "t_p": 0.001},
        "diffvar": {"var_ratio": 3},
        "limma": {"delta_beta": 0.05, "q": 0.01},
    }
    table = tables.probe_table(run(store, **options))
    expected = {
        "ievora": (table["bartlett_q"] < 0.05) & (table["ievora_p"] < 0.001),
        "diffvar": (table["diffvar_q"] < 0.05) & (table["log2_var_ratio_m"].abs() >= np.log2(3)),
        "limma": (table["limma_q"] < 0.01) & (table["delta_beta"].abs() >= 0.05),
        "gamlss": (table["gamlss_q"] < 0.05) | (table["gamlss_mean_q"] < 0.05),
    }
    for method, selected in expected.items():
        assert 10 < selected.sum() < 200
        assert list(table[f"{method}_selected"]) == list(selected)


def test_overlap_is_below_chance_when_different_probes_vary_and_shift(tmp_path, rng):
    m = rng.normal(0, 0.3, (1000, 60))
    m[:100, 30:] += 1
    m[100:200, 30:] *= 4
    overlap = tables.overlap_table(run(make_store(tmp_path, m_to_beta(m), group=groups(30, 30))))
    assert list(overlap["method"]) == ["bartlett", "diffvar"]
    assert (overlap["expected"] == 10).all()
    assert (overlap["shared"] < overlap["low"]).all()


def test_too_few_labellings_give_na(tmp_path, rng):
    result = run(make_store(tmp_path, null_betas(rng, 100, 8), group=groups(4, 4)))
    assert summary(result)[["chance_median", "global_p", "significant"]].isna().all(axis=None)
    assert tables.facts(result)["labellings"] == 70


@pytest.mark.slow
def test_results_do_not_depend_on_threads(tmp_path, rng):
    betas = null_betas(rng, 9000, 60)
    betas[rng.random(betas.shape) < 0.01] = np.nan
    store = make_store(tmp_path, betas, group=groups(30, 30))
    one, three = (compare(store, settings(permutations=30), 1, threads) for threads in (1, 3))
    for table in (tables.probe_table, tables.chance_table):
        pd.testing.assert_frame_equal(table(one), table(three), check_exact=True)


@pytest.mark.slow
def test_a_covariate_that_differs_within_pairs_gives_no_false_hits(tmp_path, rng):
    """Older patients differ for other reasons, so the slope between patients misleads."""
    hits = 0
    for seed in range(30):
        first = rng.normal(55, 10, 20)
        age = np.r_[first, first + rng.normal(10, 3, 20)]
        person = rng.normal(0, 0.2, (200, 20)) + rng.normal(0, 0.05, (200, 1)) * (first - 55)
        betas = m_to_beta(np.tile(person, 2) + rng.normal(0, 0.15, (200, 40)))
        store = make_store(tmp_path, betas, group=groups(20, 20), age=age, person=[*range(20)] * 2)
        found = summary(run(store, seed, paired=True, patient="person", covariates=["age"]))
        hits = hits + pd.concat([found["significant"] > 0, found["global_p"] <= 0.05])
    assert hits.max() <= 7


@pytest.mark.slow
def test_an_exposure_with_repeated_visits_keeps_its_power_and_error_rate(tmp_path, rng):
    hits = 0
    for seed in range(30):
        age = np.tile(rng.uniform(20, 80, 20), 2) + np.repeat([0, 2], 20)
        m = np.tile(rng.normal(0, 0.3, (200, 20)), 2) + rng.normal(0, 0.1, (200, 40))
        m[:50] += 0.05 * (age - 50) * (seed == 0)
        store = make_store(tmp_path, m_to_beta(m), age=age, person=[*range(20)] * 2)
        found = summary(run(store, seed, exposure="age", patient="person"))["significant"]
        assert seed or found["limma"] >= 50
        hits = hits + (found > 0) * (seed > 0)
    assert hits.max() <= 7


def test_permutations_that_barely_move_the_labels_are_noticed(tmp_path, rng):
    batch = np.repeat([0, 1, 0, 1], [19, 1, 1, 19])
    store = make_store(tmp_path, null_betas(rng, 20, 40), group=groups(20, 20), batch=batch)
    assert run(store, strata="batch").retained > 0.7
    assert abs(run(store).retained) < 0.1


def test_a_few_pairs_among_many_tumours_do_not_hold_the_labels_in_place(tmp_path, rng):
    people = [*range(10), *range(50)]
    store = make_store(tmp_path, null_betas(rng, 20, 60), group=groups(10, 50), person=people)
    assert abs(run(store, patient="person").retained) < 0.1


def test_a_patient_counts_once_in_each_group(tmp_path, rng):
    people = [*np.repeat(range(8), 3), *np.repeat(range(4, 12), 2)]
    betas = null_betas(rng, 20, 40)
    result = run(make_store(tmp_path, betas, group=groups(24, 16), person=people), patient="person")
    assert result.design.sizes == {"a": 8, "b": 8}
    assert len(result.design.left_out["a further sample of the same patient"]) == 24
    expected = sp.bartlett(betas[:, :24:3], betas[:, 24::2], axis=1).statistic
    assert_allclose(result.test_results["bartlett"].stat, expected, rtol=1e-3, atol=1e-5)


def test_visits_all_count_only_if_the_exposure_differs_within_patients(tmp_path, rng):
    visit, person = np.repeat([0, 1, 2], 10), np.tile(range(10), 3)
    columns = {"visit": visit, "age": 30 + 4 * person + visit, "person": person}
    store = make_store(tmp_path, null_betas(rng, 20, 30), **columns)
    assert len(run(store, exposure="visit", patient="person").design.samples) == 30
    assert len(run(store, exposure="age", patient="person").design.samples) == 10
