"""Every test against R, through the engine that the workflow runs and through `methvar.stats`.

R's values are those of tests/r_values, and also those of the original packages where ../shared
holds them.
"""

from decimal import Decimal
from statistics import pvariance
from typing import NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.special import comb
from scipy.stats import chi2

from methvar import stats
from methvar.stats.arrays import varies
from methvar.stats.linear import LeastSquares
from methvar.stats.moderated import moderate
from tests.builders import make_store, run
from tests.shared import needs_shared
from tests.stats.builders import COMMITTED, LIVER, ORIGINALS, agree, agree_p, through_engine

ON_ORIGINALS = [needs_shared, pytest.mark.slow]
SETS = [
    pytest.param(COMMITTED, id="committed"),
    pytest.param(ORIGINALS, marks=ON_ORIGINALS, id="originals"),
]
SIDES = {"reference": "control", "case": "case"}
COVARIATES = SIDES | {"covariates": ["age", "batch"]}
PAIRED = SIDES | {"paired": True, "patient": "pair"}
HISTOTYPES = {"group": "histotype", "levels": list("ABCD")}


@pytest.fixture(params=SETS)
def data(request):
    return request.param


class Case(NamedTuple):
    """A comparison, the columns of R's table that it must give, and their (rtol, atol)."""

    method: str
    given: dict
    table: str
    stat: str
    p: str
    tolerances: tuple = ((1e-8, 1e-10), (1e-8, 0))


LIMMA, ROBUST = ((1e-7, 1e-10), (1e-7, 0)), ((1e-6, 1e-10), (1e-6, 0))
DIFFVAR, JOINT = ((1e-6, 1e-10), (1e-5, 0)), ((1e-8, 1e-10), (0, 1e-12))
# R takes the upper tail from one, which leaves an absolute error near 1e-16.
F_TEST = ((1e-8, 1e-10), (1e-8, 1e-15))


def with_options(method, given=SIDES, **options):
    return method, given | {method: options}


def diffvar_cases(table, given=SIDES, **options):
    plain = with_options("diffvar", given, trend=False, robust=False, **options)
    return [
        Case(*with_options("diffvar", given, **options), table, "t", "p", DIFFVAR),
        Case(*plain, table, "plain_t", "plain_p", LIMMA),
    ]


IN_BOTH_SETS = [
    Case("bartlett", SIDES, "bartlett", "beta_stat", "beta_p"),
    Case(*with_options("bartlett", scale="m"), "bartlett", "m_stat", "m_p"),
    Case("bartlett", HISTOTYPES, "bartlett", "beta4_stat", "beta4_p"),
    Case("ievora", SIDES, "ievora", "t", "p_t"),
    Case("f_test", SIDES, "f_test", "m_F", "m_p", F_TEST),
    Case(*with_options("f_test", scale="beta"), "f_test", "beta_F", "beta_p", F_TEST),
    Case("welch", SIDES, "welch_t", "beta_t", "beta_p"),
    Case(*with_options("welch", scale="m"), "welch_t", "m_t", "m_p"),
    Case("welch", PAIRED, "welch_t", "beta_paired_t", "beta_paired_p"),
    Case("joint", SIDES, "joint_score", "patched_stat", "patched_p", JOINT),
    Case("limma", SIDES, "limma_simple", "t", "p", LIMMA),
    Case("limma", COVARIATES, "limma_covariates", "t", "p", LIMMA),
    Case("limma", PAIRED, "limma_paired", "t", "p", LIMMA),
    Case("limma", HISTOTYPES, "limma_4group", "F", "p_F", LIMMA),
    Case(*with_options("limma", treat=0.5), "limma_treat", "t", "p", LIMMA),
    *(
        Case(
            *with_options("limma", trend="trend" in kind, robust="robust" in kind),
            *("limma_trend_robust", f"{kind}_t", f"{kind}_p", ROBUST),
        )
        for kind in ("trend", "robust", "trend_robust")
    ),
    *diffvar_cases("diffvar_ad"),
    *diffvar_cases("diffvar_sq", deviation="squared"),
    *diffvar_cases("diffvar_covariates", COVARIATES, centring="group"),
    *diffvar_cases("diffvar_covariates_allcoef", COVARIATES),
]
ONLY_COMMITTED = [
    Case("bartlett", COVARIATES, "own_covariates", "bartlett_stat", "bartlett_p"),
    Case("ievora", COVARIATES, "own_covariates", "welch_t", "welch_p"),
    Case("f_test", COVARIATES, "own_covariates", "f_test_F", "f_test_p", F_TEST),
    Case("welch", COVARIATES, "own_covariates", "welch_t", "welch_p"),
    Case("brown_forsythe", COVARIATES, "own_covariates", "brown_forsythe_F", "brown_forsythe_p"),
    Case("joint", COVARIATES, "own_covariates", "joint_stat", "joint_p", JOINT),
    Case("joint", PAIRED, "joint_score_paired", "stat", "p", JOINT),
    Case("brown_forsythe", SIDES, "brown_forsythe", "midpoint_F", "midpoint_p"),
    Case("brown_forsythe", HISTOTYPES, "brown_forsythe", "histotype_F", "histotype_p"),
    Case("gamlss", HISTOTYPES, "gamlss_4group", "lrt_var", "p_var", ((0, 1e-8), (0, 1e-10))),
    Case("limma", {"exposure": "age"}, "limma_exposure", "t", "p", LIMMA),
    Case("diffvar", HISTOTYPES, "diffvar_contrast", "F", "p_F", DIFFVAR),
    *diffvar_cases("diffvar_paired", PAIRED),
]
CASES = [
    pytest.param(
        *own.values, case, marks=own.marks, id=f"{own.id}-{case.method}-{case.table}-{case.stat}"
    )
    for own, cases in zip(SETS, (IN_BOTH_SETS + ONLY_COMMITTED, IN_BOTH_SETS), strict=True)
    for case in cases
]


@pytest.mark.parametrize(("data", "case"), CASES)
def test_the_engine(data, case):
    r = data.table(case.table)
    ours = through_engine(data.betas(r), data.samples, case.method, **case.given)
    rows = data.varying(r, case.given.get("group", "group"), paired="paired" in case.given)
    agree(ours.stat[rows], r[case.stat][rows], *case.tolerances[0])
    agree(ours.p[rows], r[case.p][rows], *case.tolerances[1])
    assert np.isnan(ours.p[~rows]).all()


def through_store(folder, data, rows, method, **given):
    columns = {name: data.samples[name].to_numpy() for name in data.samples}
    store = make_store(folder, data.betas(rows).to_numpy(), **columns)
    return run(store, methods=[method], permutations=0, **given).test_results[method]


@pytest.mark.parametrize(("data", "case"), CASES)
def test_a_comparison_of_a_float32_store(tmp_path, data, case):
    r = data.clean(case.table)
    ours = through_store(tmp_path, data, r, case.method, **case.given)
    agree(ours.stat, r[case.stat], 1e-4, 1e-4)


def test_gamlss_and_brunner_munzel_of_a_float32_store(tmp_path, data):
    for method, table, column in [
        ("gamlss", "gamlss", "lrt_var"),
        ("brunner_munzel", "brunner_munzel", "stat"),
    ]:
        r = data.clean(table)
        agree(through_store(tmp_path, data, r, method, **SIDES).stat, r[column], 1e-4, 1e-4)
    r = data.table("gamlss_covariates")
    ours = through_store(tmp_path, data, r, "gamlss", **COVARIATES)
    agree(ours.stat, r["dev_mean"] - r["dev_meanvar"], 1e-4, 1e-4)


@pytest.mark.parametrize(
    ("prefix", "scale", "column"),
    [("beta", "beta", "group"), ("m", "m", "group"), ("beta4", "beta", "histotype")],
)
def test_bartlett(data, prefix, scale, column):
    r, groups = data.table("bartlett"), data.samples[column]
    ours, rows = stats.bartlett(data.values(r, scale), groups), data.varying(r, column)
    agree(ours.stat[rows], r[f"{prefix}_stat"][rows])
    agree_p(ours.p[rows], r[f"{prefix}_p"][rows])
    assert np.isnan(ours.p[~rows]).all()


@pytest.mark.parametrize("scale", ["beta", "m"])
def test_f_test(data, scale):
    r = data.table("f_test")
    ours, rows = stats.f_test(data.values(r, scale), data.case), data.varying(r)
    agree(ours.stat[rows], r[f"{scale}_F"][rows])
    agree(ours.p[rows], r[f"{scale}_p"][rows], *F_TEST[1])
    assert np.isnan(ours.p[~rows]).all()


@pytest.mark.parametrize("scale", ["beta", "m"])
def test_welch(data, scale):
    r = data.table("welch_t")
    ours = stats.welch(data.values(r, scale), data.case)
    agree(ours.stat, r[f"{scale}_t"])
    agree(ours.df, r[f"{scale}_df"])
    agree_p(ours.p, r[f"{scale}_p"])


def test_brunner_munzel(data):
    r = data.table("brunner_munzel")
    ours = stats.brunner_munzel(data.betas(r), data.case)
    n = data.betas(r).notna()
    floor = 2 / comb(n.sum(axis=1), n.loc[:, data.case].sum(axis=1))
    agree(ours.stat, r["stat"])
    agree_p(ours.p, np.maximum(r["p"], floor))

    ours = through_engine(data.betas(r), data.samples, "brunner_munzel", **SIDES)
    rows = data.varying(r)
    agree(ours.stat[rows], r["stat"][rows])
    agree_p(ours.p[rows], np.maximum(r["p"], floor)[rows])


def test_brunner_munzel_with_covariates():
    r = COMMITTED.table("own_covariates")
    ours = through_engine(COMMITTED.betas(r), COMMITTED.samples, "brunner_munzel", **COVARIATES)
    floor = 2 / comb(len(COMMITTED.case), COMMITTED.case.sum())
    agree(ours.stat, r["brunner_munzel_stat"])
    agree_p(ours.p, np.maximum(r["brunner_munzel_p"], floor))


def test_brown_forsythe():
    r = COMMITTED.table("brown_forsythe")
    for column, prefix in [("group", "midpoint"), ("histotype", "histotype")]:
        ours = stats.brown_forsythe(COMMITTED.values(r), COMMITTED.samples[column])
        rows = COMMITTED.varying(r, column)
        agree(ours.stat[rows], r[f"{prefix}_F"][rows])
        agree_p(ours.p[rows], r[f"{prefix}_p"][rows])


def check_ievora(betas, samples, r, top, **sides):
    used = samples[samples["group"].isin(sides.values())]
    ours = stats.ievora(betas[used.index], used["group"] == sides["case"])
    agree_p(ours.bartlett.p, r["p_bartlett"])
    engine = through_engine(betas, samples, "ievora", **sides)
    for found, t_test in [(ours, ours.welch), (engine, engine)]:
        agree_p(found.q, r["q_bartlett"])
        agree(t_test.stat, r["t"])
        agree_p(t_test.p, r["p_t"])
        assert_array_equal(found.rank, r["rank"])
        assert list(r.index[np.argsort(found.rank)[: len(top)]]) == list(top.index)


def test_ievora(data):
    r, top = data.table("ievora"), data.table("ievora_top")
    assert len(top) == (12 if data is COMMITTED else 125)
    check_ievora(data.betas(r), data.samples, r, top, **SIDES)


@needs_shared
def test_ievora_on_liver():
    r, top = LIVER.table("hcc_ievora"), LIVER.table("hcc_ievora_top")
    assert len(top) == 254
    check_ievora(LIVER.betas(r), LIVER.samples, r, top, reference="normal", case="hcc")


@needs_shared
def test_ievora_selects_nothing_where_the_original_stops():
    used = LIVER.samples.query("group != 'hcc'")
    betas, sides = LIVER.table("betas")[used.index], {"reference": "normal", "case": "cirrhosis"}
    assert np.isnan(stats.ievora(betas, used["group"] == "cirrhosis").rank).all()
    assert not through_engine(betas, used, "ievora", **sides).selected.any()


@pytest.mark.parametrize(
    ("name", "covariates", "given"),
    [
        ("limma_simple", [], SIDES),
        ("limma_covariates", ["age", "batch"], COVARIATES),
        ("limma_paired", ["pair"], PAIRED),
    ],
)
def test_limma(data, name, covariates, given):
    r, samples = data.table(name), data.samples
    used = samples["pair"].notna() | (name != "limma_paired")
    ours = stats.limma(data.values(r)[:, used], data.design(*covariates, samples=samples[used]))
    for mine, column in [(ours.coef, "coef"), (ours.prior.df, "df_prior"), (ours.stat, "t")]:
        agree(mine, r[column], 1e-7)
    agree(ours.prior.s2, r["s2_prior"], 1e-7)
    agree_p(ours.p, r["p"], 1e-7)
    agree_p(stats.benjamini_hochberg(ours.p), r["p_bh"], 1e-7)

    ours = through_engine(data.betas(r), samples, "limma", **given)
    agree(ours.columns["coef"], r["coef"], 1e-7)
    agree(ours.prior.df, r["df_prior"], 1e-7)
    # The engine fits the differences within pairs, which have twice the variance.
    agree(ours.prior.s2, r["s2_prior"] * (2 if given is PAIRED else 1), 1e-7)
    agree_p(ours.q, r["p_bh"], 1e-7)


def test_treat(data):
    r = data.table("limma_treat")
    ours = stats.limma(data.values(r), data.design(), threshold=0.5)
    agree(ours.stat, r["t"], 1e-7)
    agree_p(ours.p, r["p"], 1e-7)


@pytest.mark.parametrize("kind", ["trend", "robust", "trend_robust"])
def test_limma_trend_and_robust(data, kind):
    r = data.table("limma_trend_robust")
    ours = stats.limma(
        data.values(r), data.design(), trend="trend" in kind, robust="robust" in kind
    )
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
def test_limma_contrast(data, name):
    r = data.table("limma_4group")
    ours = stats.limma(data.values(r), data.histotype_means, CONTRASTS[name])
    agree(ours.coef, r[f"coef_{name}"], 1e-7)
    agree(ours.stat, r[f"t_{name}"], 1e-7)
    agree_p(ours.p, r[f"p_{name}"], 1e-7)


def test_limma_f(data):
    r = data.table("limma_4group")
    ours = stats.limma(data.values(r), data.histotype_means, list(CONTRASTS.values())[:3])
    agree(ours.stat, r["F"], 1e-7)
    agree_p(ours.p, r["p_F"], 1e-7)


def test_limma_with_missing_values(data):
    """R leaves constant probes in the prior, so its variances are put through the prior too."""
    r = data.table("limma_missing")
    matrix = data.values(r).T
    fit = LeastSquares(data.design(), ~np.isnan(matrix)).fit(np.nan_to_num(matrix))
    rows = varies(matrix) & r["coef"].notna().to_numpy()
    agree(fit.coef[rows], r["coef"][rows], 1e-6)
    agree(fit.unscaled_se[rows], r["stdev_unscaled"][rows], 1e-6)
    s2 = np.where(rows, fit.s2, r["sigma"] ** 2)
    ours = moderate(fit._replace(s2=s2), 1, None, robust=False)
    agree(ours.stat[rows], r["t"][rows], 1e-6)
    agree_p(ours.p[rows], r["p"][rows], 1e-6)

    ours, rows = through_engine(data.betas(r), data.samples, "limma", **SIDES), data.varying(r)
    agree(ours.columns["coef"][rows], r["coef"][rows], 1e-6)


@pytest.mark.parametrize(
    ("name", "covariates", "centred_on", "deviation"),
    [
        ("diffvar_ad", [], [], "absolute"),
        ("diffvar_sq", [], [], "squared"),
        ("diffvar_covariates", ["age", "batch"], [], "absolute"),
        ("diffvar_covariates_allcoef", ["age", "batch"], ["age", "batch"], "absolute"),
    ],
)
def test_diffvar(data, name, covariates, centred_on, deviation):
    r = data.table(name)
    options = {"centring": data.design(*centred_on), "deviation": deviation}
    ours = stats.diffvar(data.values(r), data.design(*covariates), **options)
    agree(ours.coef, r["diff_levene"], 1e-6)
    agree(ours.stat, r["t"], 1e-6)
    agree_p(ours.p, r["p"], 1e-5)
    plain = stats.diffvar(
        data.values(r), data.design(*covariates), trend=False, robust=False, **options
    )
    agree(plain.stat, r["plain_t"], 1e-7)
    agree_p(plain.p, r["plain_p"], 1e-7)


def test_diffvar_on_the_natural_logit(data):
    r = data.table("diffvar_from_betas")
    matrix = data.betas(r).to_numpy()
    matrix = np.clip(matrix, matrix[matrix > 0].min(), matrix[matrix < 1].max())
    ours = stats.diffvar(np.log(matrix / (1 - matrix)), data.design())
    agree(ours.stat, r["t"], 1e-6)
    agree_p(ours.p, r["p"], 1e-5)


@pytest.mark.parametrize("name", ["B_A", "D_A", "A_rest"])
def test_diffvar_contrast(data, name):
    r = data.table("diffvar_contrast")
    ours = stats.diffvar(data.values(r), data.histotype_means, CONTRASTS[name])
    agree(ours.stat, r[f"t_{name}"], 1e-6)
    agree_p(ours.p, r[f"p_{name}"], 1e-5)


def test_diffvar_of_an_exposure_as_published():
    r = COMMITTED.table("diffvar_exposure")
    ours = through_engine(COMMITTED.betas(r), COMMITTED.samples, "diffvar", exposure="age")
    agree(ours.columns["stat_published"], r["t"], 1e-6)
    agree_p(ours.columns["p_published"], r["p"], 1e-5)


@needs_shared
@pytest.mark.parametrize(
    ("test", "t_tolerance", "p_tolerance"), [("limma", 1e-7, 1e-7), ("diffvar", 1e-6, 1e-5)]
)
def test_moderated_tests_on_liver(test, t_tolerance, p_tolerance):
    r, used = LIVER.table(f"hcc_{test}"), LIVER.samples.query("group != 'cirrhosis'")
    m = stats.beta_to_m(LIVER.betas(r)[used.index], clip=0)
    columns = np.column_stack([np.ones(len(used)), used["group"] == "hcc"])
    # R's M-values are not clipped. Halved, none reaches the engine's clip, and t is the same.
    betas = stats.m_to_beta(m / 2)
    engine = through_engine(betas, used, test, reference="normal", case="hcc")
    for ours in (getattr(stats, test)(m, columns), engine):
        agree(ours.stat, r["t"], t_tolerance)
        agree_p(ours.p, r["p"], p_tolerance)


def test_joint_score(data):
    r = data.table("joint_score")
    ours, rows = stats.joint_score(data.values(r), data.case), data.varying(r)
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


def gamlss_both_ways(data, r, covariates=None, given=SIDES):
    """For the library and then the engine: the rows tested, and each test's statistic and p."""
    ours = stats.gamlss(data.values(r), data.case, covariates)
    yield slice(None), {"mean": ours.mean[:2], "var": ours.variance[:2]}
    ours = through_engine(data.betas(r), data.samples, "gamlss", **given)
    mean = ours.columns["mean_stat"], ours.columns["mean_p"]
    yield data.varying(r), {"mean": mean, "var": (ours.stat, ours.p)}


def test_gamlss(data):
    r = data.table("gamlss")
    for rows, tests in gamlss_both_ways(data, r):
        for name, (stat, p) in tests.items():
            agree(stat[rows], r[f"lrt_{name}"][rows], rtol=0, atol=1e-8)
            # R's statistic is off by about 1e-12, which near zero moves its p by more than 1e-10.
            expected = r[f"p_{name}"].to_numpy(copy=True)
            for row in np.flatnonzero(r[f"lrt_{name}"] < 1e-6):
                exact = exact_ratios(data.values(r)[row], data.case.to_numpy())
                expected[row] = chi2.sf(exact[name], 1)
            agree(p[rows], expected[rows], rtol=0, atol=1e-10)


def test_gamlss_with_covariates(data):
    r = data.table("gamlss_covariates")
    for _, tests in gamlss_both_ways(data, r, data.design("age", "batch")[:, 1:-1], COVARIATES):
        agree(tests["mean"][0], r["dev_null"] - r["dev_mean"], rtol=0, atol=1e-6)
        agree(tests["var"][0], r["dev_mean"] - r["dev_meanvar"], rtol=0, atol=1e-6)


def test_q_values(data):
    for name, expected in data.table("qvalue_pi0").iterrows():
        r = data.table("qvalue").loc[[name]]
        ours = stats.storey(r["p"])
        agree_p(stats.benjamini_hochberg(r["p"]), r["bh"], 1e-9)
        assert ours.estimated == (expected["status"] == "ok")
        agree(ours.pi0, expected["pi0"] if ours.estimated else 1, 1e-9)
        agree_p(ours.q, r["q" if ours.estimated else "bh"], 1e-9)
