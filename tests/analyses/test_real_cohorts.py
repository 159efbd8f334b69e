"""Error rates and power on real tissue. Run with -s to see the figures that the docs quote."""

import numpy as np
import pandas as pd
import pytest

from methvar.stats import beta_to_m, m_to_beta
from tests.builders import all_values, make_store, real_store, run, summary
from tests.shared import needs_shared, reference

pytestmark = needs_shared

SPLITS, MOST_SPLITS_WITH_A_HIT = 100, 15
ON_BETA, ON_M = ["bartlett", "ievora"], ["diffvar", "joint", "gamlss", "limma"]


@pytest.fixture(scope="module")
def colon(tmp_path_factory):
    return real_store(tmp_path_factory.mktemp("colon"), "colon_tcga")


def plant(betas, change, scale):
    """On a method's own scale: a shift on one scale is a true change of variance on the other."""
    if scale == "m":
        return m_to_beta(beta_to_m(betas) + change)
    return 0.25 + betas / 2 + np.clip(change / 20, -0.25, 0.25)


def no_difference(betas, case, rng, scale):
    return betas, {}


def unbalanced_covariate(betas, case, rng, scale):
    covariate = case + rng.normal(size=len(case))
    return plant(betas, rng.normal(0, 0.3, (len(betas), 1)) * covariate, scale), {"x": covariate}


def shifted_means(betas, case, rng, scale):
    return plant(betas, rng.normal(0, 1, (len(betas), 1)) * case, scale), {}


@pytest.mark.parametrize(
    ("scenario", "scale", "methods"),
    [
        (no_difference, "both", ON_BETA + ON_M),
        (unbalanced_covariate, "beta", ON_BETA),
        (unbalanced_covariate, "m", ON_M),
        (shifted_means, "beta", ON_BETA),
        (shifted_means, "m", ["diffvar", "gamlss"]),
    ],
)
def test_random_halves_of_normal_colon_rarely_give_a_hit(tmp_path, colon, scenario, scale, methods):
    normals = all_values(colon)[:, colon.sheet.column("group") == "normal"]
    assert normals.shape[1] == 38
    rng, summaries = np.random.default_rng(0), []
    for split in range(SPLITS):
        case = rng.permutation(38) < 19
        betas, covariates = scenario(normals, case, rng, scale)
        store = make_store(tmp_path, betas, group=np.where(case, "b", "a"), **covariates)
        summaries.append(summary(run(store, split, methods=methods, covariates=list(covariates))))
    splits = pd.concat(summaries)
    found = (splits[["selected", "significant"]] > 0).assign(global_p=splits["global_p"] <= 0.05)
    counts = found.groupby("method", sort=False).sum()
    print(f"\n{scenario.__name__}, splits of {SPLITS} with a finding:\n{counts}")
    assert counts["significant"].max() <= MOST_SPLITS_WITH_A_HIT
    if scenario is no_difference:
        assert counts["global_p"].max() <= MOST_SPLITS_WITH_A_HIT


def test_colon_tumours_keep_their_power(colon):
    found = summary(run(colon, reference="normal", case="tumour"))
    assert found.loc["bartlett", "significant"] > 400


def test_liver_cancer_keeps_its_power(tmp_path):
    store = real_store(tmp_path, "liver_cirrhosis_hcc")
    assert summary(run(store, reference="normal", case="hcc")).loc["diffvar", "significant"] > 1000


def test_five_pairs_are_too_few_to_shuffle(tmp_path):
    store = real_store(tmp_path, "kidney_tcga_27k")
    result = run(store, reference="normal", case="tumour", patient="patient", paired=True)
    assert result.design.exchange.labellings == 2**5
    assert summary(result)[["global_p", "significant"]].isna().all(axis=None)
    assert (result.effects["status"] == "no values").sum() == 2597


CLEAN_ROW_CASES = [
    ({}, "bartlett", "bartlett", "beta_stat"),
    ({"bartlett": {"scale": "m"}}, "bartlett", "bartlett", "m_stat"),
    ({}, "ievora", "ievora", "t"),
    ({}, "diffvar", "diffvar_ad", "t"),
    ({"diffvar": {"deviation": "squared"}}, "diffvar", "diffvar_sq", "t"),
    ({"covariates": ["age", "batch"]}, "diffvar", "diffvar_covariates_allcoef", "t"),
    (
        {"covariates": ["age", "batch"], "diffvar": {"centring": "group"}},
        "diffvar",
        "diffvar_covariates",
        "t",
    ),
    ({}, "joint", "joint_score", "patched_stat"),
    ({}, "gamlss", "gamlss", "lrt_var"),
    ({}, "limma", "limma_simple", "t"),
    ({"covariates": ["age", "batch"]}, "limma", "limma_covariates", "t"),
    ({"paired": True, "patient": "pair"}, "limma", "limma_paired", "t"),
    ({"paired": True, "patient": "pair"}, "welch", "welch_t", "beta_paired_t"),
    ({"limma": {"treat": 0.5}}, "limma", "limma_treat", "t"),
    ({"limma": {"trend": True, "robust": True}}, "limma", "limma_trend_robust", "trend_robust_t"),
    ({"group": "histotype", "levels": list("ABCD")}, "limma", "limma_4group", "F"),
    ({"group": "histotype", "levels": list("ABCD")}, "bartlett", "bartlett", "beta4_stat"),
    ({}, "f_test", "f_test", "m_F"),
    ({}, "brunner_munzel", "brunner_munzel", "stat"),
]


@pytest.mark.parametrize(("given", "method", "table", "column"), CLEAN_ROW_CASES)
def test_comparisons_match_r_through_the_store(tmp_path, given, method, table, column):
    clean, samples = reference("probes").query("clean == 1").index, reference("samples")
    betas = reference("betas").loc[clean, samples.index].to_numpy()
    store = make_store(tmp_path, betas, **{name: samples[name].to_numpy() for name in samples})
    sides = {} if "levels" in given else {"reference": "control", "case": "case"}
    result = run(store, methods=[method], permutations=20, **sides, **given)
    expected = reference(table).loc[clean, column]
    np.testing.assert_allclose(result.outcomes[method].stat, expected, rtol=1e-4, atol=1e-4)
