"""Every statistic against its R original, at the tolerance that the reference values state."""

from decimal import Decimal
from statistics import pvariance

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import comb
from scipy.stats import chi2

from methvar import stats
from methvar.stats.arrays import varies
from methvar.stats.linear import LeastSquares
from methvar.stats.moderated import moderate
from tests.shared import needs_shared, reference

pytestmark = needs_shared


def agree(ours, theirs, rtol=1e-8, atol=1e-10):
    assert np.isfinite(np.asarray(theirs, dtype=float)).any()
    assert_allclose(ours, theirs, rtol=rtol, atol=atol)


def agree_p(ours, theirs, rtol=1e-8):
    agree(ours, theirs, rtol, atol=0)


def betas(table):
    return reference("betas").loc[table.index, reference("samples").index]


def values(table, scale="m"):
    return stats.beta_to_m(betas(table)) if scale == "m" else betas(table).to_numpy()


def case():
    return reference("samples")["group"] == "case"


def design(*covariates, samples=None):
    samples = reference("samples") if samples is None else samples
    dummies = [pd.get_dummies(samples[[name]], drop_first=True) for name in covariates]
    return np.column_stack([np.ones(len(samples)), *dummies, samples["group"] == "case"])


def histotype_means():
    return pd.get_dummies(reference("samples")["histotype"])


def varying(table, groups):
    """Rows where every group holds two different values; elsewhere methvar gives NA by design."""
    return (betas(table).T.groupby(groups).nunique() > 1).all().to_numpy()


@pytest.mark.parametrize(
    ("prefix", "scale", "column"),
    [("beta", "beta", "group"), ("m", "m", "group"), ("beta4", "beta", "histotype")],
)
def test_bartlett(prefix, scale, column):
    r, groups = reference("bartlett"), reference("samples")[column]
    ours, rows = stats.bartlett(values(r, scale), groups), varying(r, groups)
    agree(ours.stat[rows], r[f"{prefix}_stat"][rows])
    agree_p(ours.p[rows], r[f"{prefix}_p"][rows])
    assert np.isnan(ours.p[~rows]).all()
    assert rows.sum() > 1980


@pytest.mark.parametrize("scale", ["beta", "m"])
def test_f_test(scale):
    r = reference("f_test")
    ours, rows = stats.f_test(values(r, scale), case()), varying(r, case())
    agree(ours.stat[rows], r[f"{scale}_F"][rows])
    # R takes the upper tail from one, which leaves an absolute error near 1e-16.
    agree(ours.p[rows], r[f"{scale}_p"][rows], atol=1e-15)
    assert np.isnan(ours.p[~rows]).all()


@pytest.mark.parametrize("scale", ["beta", "m"])
def test_welch(scale):
    r = reference("welch_t")
    ours = stats.welch(values(r, scale), case())
    agree(ours.stat, r[f"{scale}_t"])
    agree(ours.df, r[f"{scale}_df"])
    agree_p(ours.p, r[f"{scale}_p"])


def test_brunner_munzel():
    r = reference("brunner_munzel")
    ours = stats.brunner_munzel(betas(r), case())
    n = betas(r).notna()
    floor = 2 / comb(n.sum(axis=1), n.loc[:, case()].sum(axis=1))
    agree(ours.stat, r["stat"])
    agree_p(ours.p, np.maximum(r["p"], floor))


def liver(stage="hcc"):
    samples = reference("liver/samples").query("group in ['normal', @stage]")
    return reference("liver/betas")[samples.index], samples["group"] == stage


@pytest.mark.parametrize(("name", "hits"), [("ievora", 125), ("liver/hcc_ievora", 254)])
def test_ievora(name, hits):
    r = reference(name)
    data, is_case = (betas(r), case()) if name == "ievora" else liver()
    ours = stats.ievora(data, is_case)
    agree_p(ours.bartlett.p, r["p_bartlett"])
    agree_p(ours.q, r["q_bartlett"])
    agree(ours.welch.stat, r["t"])
    agree_p(ours.welch.p, r["p_t"])
    assert_array_equal(ours.rank, r["rank"])
    assert list(r.index[np.argsort(ours.rank)[:hits]]) == list(reference(f"{name}_top").index)


def test_ievora_selects_nothing_where_the_original_stops():
    assert np.isnan(stats.ievora(*liver("cirrhosis")).rank).all()


@pytest.mark.parametrize(
    ("name", "covariates"),
    [("limma_simple", []), ("limma_covariates", ["age", "batch"]), ("limma_paired", ["pair"])],
)
def test_limma(name, covariates):
    r, samples = reference(name), reference("samples")
    used = samples["pair"].notna() | (name != "limma_paired")
    ours = stats.limma(values(r)[:, used], design(*covariates, samples=samples[used]))
    for mine, column in [(ours.coef, "coef"), (ours.prior.df, "df_prior"), (ours.stat, "t")]:
        agree(mine, r[column], 1e-7)
    agree(ours.prior.s2, r["s2_prior"], 1e-7)
    agree_p(ours.p, r["p"], 1e-7)
    agree_p(stats.benjamini_hochberg(ours.p), r["p_bh"], 1e-7)


def test_treat():
    r = reference("limma_treat")
    ours = stats.limma(values(r), design(), threshold=0.5)
    agree(ours.stat, r["t"], 1e-7)
    agree_p(ours.p, r["p"], 1e-7)


@pytest.mark.parametrize("kind", ["trend", "robust", "trend_robust"])
def test_limma_trend_and_robust(kind):
    r = reference("limma_trend_robust")
    ours = stats.limma(values(r), design(), trend="trend" in kind, robust="robust" in kind)
    agree(ours.prior.s2, r[f"{kind}_s2_prior"], 1e-6)
    agree(ours.prior.df, r[f"{kind}_df_prior"], 1e-6)
    agree(ours.stat, r[f"{kind}_t"], 1e-6)
    agree_p(ours.p, r[f"{kind}_p"], 1e-6)


CONTRASTS = {
    "B_A": [-1, 1, 0, 0],
    "C_A": [-1, 0, 1, 0],
    "D_A": [-1, 0, 0, 1],
    "A_rest": [1, -1 / 3, -1 / 3, -1 / 3],
}


@pytest.mark.parametrize("name", CONTRASTS)
def test_limma_contrast(name):
    r = reference("limma_4group")
    ours = stats.limma(values(r), histotype_means(), CONTRASTS[name])
    agree(ours.coef, r[f"coef_{name}"], 1e-7)
    agree(ours.stat, r[f"t_{name}"], 1e-7)
    agree_p(ours.p, r[f"p_{name}"], 1e-7)


def test_limma_f():
    r = reference("limma_4group")
    ours = stats.limma(values(r), histotype_means(), list(CONTRASTS.values())[:3])
    agree(ours.stat, r["F"], 1e-7)
    agree_p(ours.p, r["p_F"], 1e-7)


def test_limma_with_missing_values():
    """R leaves constant probes in the prior, so its variances are put through the prior too."""
    r = reference("limma_missing")
    data = values(r).T
    fit = LeastSquares(design(), ~np.isnan(data)).fit(np.nan_to_num(data))
    rows = varies(data) & r["coef"].notna().to_numpy()
    agree(fit.coef[rows], r["coef"][rows], 1e-6)
    agree(fit.unscaled_se[rows], r["stdev_unscaled"][rows], 1e-6)
    s2 = np.where(rows, fit.s2, r["sigma"] ** 2)
    ours = moderate(fit._replace(s2=s2), 1, None, robust=False)
    agree(ours.stat[rows], r["t"][rows], 1e-6)
    agree_p(ours.p[rows], r["p"][rows], 1e-6)


@pytest.mark.parametrize(
    ("name", "covariates", "centred_on", "deviation"),
    [
        ("diffvar_ad", [], [], "absolute"),
        ("diffvar_sq", [], [], "squared"),
        ("diffvar_covariates", ["age", "batch"], [], "absolute"),
        ("diffvar_covariates_allcoef", ["age", "batch"], ["age", "batch"], "absolute"),
    ],
)
def test_diffvar(name, covariates, centred_on, deviation):
    r = reference(name)
    options = {"centring": design(*centred_on), "deviation": deviation}
    ours = stats.diffvar(values(r), design(*covariates), **options)
    agree(ours.coef, r["diff_levene"], 1e-6)
    agree(ours.stat, r["t"], 1e-6)
    agree_p(ours.p, r["p"], 1e-5)
    plain = stats.diffvar(values(r), design(*covariates), trend=False, robust=False, **options)
    agree(plain.stat, r["plain_t"], 1e-7)
    agree_p(plain.p, r["plain_p"], 1e-7)


def test_diffvar_on_the_natural_logit():
    r = reference("diffvar_from_betas")
    data = betas(r).to_numpy()
    data = np.clip(data, data[data > 0].min(), data[data < 1].max())
    ours = stats.diffvar(np.log(data / (1 - data)), design())
    agree(ours.stat, r["t"], 1e-6)
    agree_p(ours.p, r["p"], 1e-5)


@pytest.mark.parametrize("name", ["B_A", "D_A", "A_rest"])
def test_diffvar_contrast(name):
    r = reference("diffvar_contrast")
    ours = stats.diffvar(values(r), histotype_means(), CONTRASTS[name])
    agree(ours.stat, r[f"t_{name}"], 1e-6)
    agree_p(ours.p, r[f"p_{name}"], 1e-5)


@pytest.mark.parametrize(
    ("test", "t_tolerance", "p_tolerance"), [("limma", 1e-7, 1e-7), ("diffvar", 1e-6, 1e-5)]
)
def test_moderated_tests_on_liver(test, t_tolerance, p_tolerance):
    r, (data, is_case) = reference(f"liver/hcc_{test}"), liver()
    columns = np.column_stack([np.ones(len(is_case)), is_case])
    ours = getattr(stats, test)(stats.beta_to_m(data, clip=0), columns)
    agree(ours.stat, r["t"], t_tolerance)
    agree_p(ours.p, r["p"], p_tolerance)


def test_joint_score():
    r = reference("joint_score")
    ours, rows = stats.joint_score(values(r), case()), varying(r, case())
    agree(ours.stat[rows], r["patched_stat"][rows])
    agree(ours.p[rows], r["patched_p"][rows], rtol=0, atol=1e-12)


def exact_ratios(row, is_case):
    groups = [[Decimal(x) for x in row[~np.isnan(row) & side]] for side in (~is_case, is_case)]
    n = sum(map(len, groups))
    within = sum(len(group) * pvariance(group) for group in groups) / n
    return {
        "mean": float(n * (pvariance(groups[0] + groups[1]) / within).ln()),
        "var": float(sum(len(group) * (within / pvariance(group)).ln() for group in groups)),
    }


def test_gamlss():
    r = reference("gamlss")
    ours = stats.gamlss(values(r), case())
    for mine, name in [(ours.mean, "mean"), (ours.variance, "var")]:
        agree(mine.stat, r[f"lrt_{name}"], rtol=0, atol=1e-8)
        # R's statistic is off by about 1e-12, which near zero moves its p by more than 1e-10.
        expected = r[f"p_{name}"].to_numpy(copy=True)
        for row in np.flatnonzero(r[f"lrt_{name}"] < 1e-6):
            expected[row] = chi2.sf(exact_ratios(values(r)[row], case().to_numpy())[name], 1)
        agree(mine.p, expected, rtol=0, atol=1e-10)


def test_gamlss_with_covariates():
    r = reference("gamlss_covariates")
    ours = stats.gamlss(values(r), case(), design("age", "batch")[:, 1:-1])
    agree(ours.mean.stat, r["dev_null"] - r["dev_mean"], rtol=0, atol=1e-6)
    agree(ours.variance.stat, r["dev_mean"] - r["dev_meanvar"], rtol=0, atol=1e-6)


def test_q_values():
    for name, expected in reference("qvalue_pi0").iterrows():
        r = reference("qvalue").loc[[name]]
        ours = stats.storey(r["p"])
        agree_p(stats.benjamini_hochberg(r["p"]), r["bh"], 1e-9)
        assert ours.estimated == (expected["status"] == "ok")
        agree(ours.pi0, expected["pi0"] if ours.estimated else 1, 1e-9)
        agree_p(ours.q, r["q" if ours.estimated else "bh"], 1e-9)
