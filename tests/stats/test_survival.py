import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats
from scipy.spatial.distance import cdist
from statsmodels.api import OLS
from statsmodels.duration.hazard_regression import PHReg

from methvar.stats.cox import cox, hazard_ratio, proportional_hazards, residual_p
from methvar.stats.pam import pam
from methvar.stats.survival import kaplan_meier, log_rank
from tests.shared import needs_shared, reference


def follow_up():
    samples = reference("samples")
    samples = samples.assign(
        case=(samples["group"] == "case") * 1,
        high=(samples["score"] > samples["score"].median()) * 1,
    )
    return samples, samples["time"].to_numpy(float), samples["event"].to_numpy()


@needs_shared
def test_cox_matches_r():
    samples, time, event = follow_up()
    terms = pd.get_dummies(samples, columns=["histotype"], prefix_sep="")
    unstratified = reference("cox").drop("score+strata(batch)")
    for _, rows in unstratified.query("ties == 'efron'").groupby("model"):
        fit = cox(time, event, terms[rows["term"]].to_numpy(float))
        expected = rows[["coef", "se", "hr_low", "hr_high", "p"]]
        assert_allclose(fit[["coef", "se", "low", "high", "p"]], expected, rtol=1e-6)


@needs_shared
def test_proportional_hazards_match_r():
    samples, time, event = follow_up()
    table = reference("cox_zph").drop("score+strata(batch)")
    for row in table.query("ties == 'efron' and transform == 'km'").itertuples():
        terms = pd.get_dummies(samples[row.Index.split("+")], drop_first=True, dtype=float)
        tested = np.flatnonzero(terms.columns.str.startswith(row.term) | (row.term == "GLOBAL"))
        found = proportional_hazards(time, event, terms.to_numpy(float), list(tested))
        assert_allclose(found, [row.chisq, row.p], rtol=1e-6)


@needs_shared
def test_log_rank_matches_r():
    samples, time, event = follow_up()
    for factor, rows in reference("logrank").groupby("factor"):
        found = log_rank(time, event, samples[factor].to_numpy())
        assert_allclose(found, rows[["chisq", "p"]].iloc[0], rtol=1e-9)


@needs_shared
def test_kaplan_meier_matches_r():
    samples, time, event = follow_up()
    for group, rows in reference("kaplan_meier").groupby("group"):
        own = (samples["group"] == group).to_numpy()
        curve = kaplan_meier(time[own], event[own]).set_index("time").loc[rows["time"]]
        assert_allclose(curve.drop(columns="censored"), rows.drop(columns="time"), rtol=1e-9)


@needs_shared
def test_pam_matches_r():
    planted = reference("probes")["truth"].str.startswith("histotype")
    points = reference("betas")[planted].T
    for (metric, k), rows in reference("pam").groupby(["metric", "k"]):
        distances = cdist(points, points, {"manhattan": "cityblock"}.get(metric, metric))
        medoids = pam(distances, k)
        assert list(points.index[medoids]) == list(rows["medoid"])
        mean = distances[medoids, np.arange(len(points))].mean()
        assert mean == pytest.approx(rows["objective_swap"].iloc[0], rel=1e-9)


def simulated(n=120):
    rng = np.random.default_rng(0)
    x = rng.normal(size=n)
    return np.floor(10 * rng.exponential(np.exp(-0.7 * x))), rng.random(n) < 0.7, x


def test_curve_and_log_rank_match_scipy():
    time, event, x = simulated()
    data = [stats.CensoredData.right_censored(time[s], ~event[s]) for s in (x > 0, x <= 0)]
    assert log_rank(time, event, x > 0)[1] == pytest.approx(stats.logrank(*data).pvalue)
    curve = kaplan_meier(time[x > 0], event[x > 0])
    assert_allclose(curve["survival"], stats.ecdf(data[0]).sf.evaluate(curve["time"]))


def test_cox_maximises_efrons_likelihood_with_ties_and_times_of_zero():
    time, event, x = simulated()

    def loss(coef):
        total, risk = -coef * x[event].sum(), np.exp(coef * x)
        for at in np.unique(time[event]):
            tied = risk[event & (time == at)]
            shares = np.arange(len(tied)) / len(tied)
            total += np.log(risk[time >= at].sum() - shares * tied.sum()).sum()
        return total

    expected = optimize.minimize_scalar(loss).x
    assert cox(time, event, x[:, None])["coef"][0] == pytest.approx(expected, rel=1e-5)


def test_the_residual_test_matches_statsmodels():
    rng = np.random.default_rng(0)
    terms, event = rng.normal(size=(50, 4)), rng.random(50) < 0.6
    time = rng.exponential(np.exp(-0.5 * terms.sum(axis=1)))
    risk = np.exp(terms[:, 1:] @ PHReg(time, terms[:, 1:], event).fit().params)
    at_risk = time[:, None] >= time[event]
    residuals = event - risk * (at_risk / (risk @ at_risk)).sum(axis=1)
    expected = OLS(residuals, np.c_[terms, np.ones(50)]).fit().pvalues[0]
    assert residual_p(time, event, terms) == pytest.approx(expected, rel=1e-6)


@pytest.mark.slow
def test_many_terms_make_only_walds_test_liberal():
    rng, fits = np.random.default_rng(0), []
    for _ in range(400):
        terms = rng.normal(size=(45, 11))
        death, end = rng.exponential(np.exp(-0.7 * terms[:, 1])), rng.exponential(2, 45)
        fits.append(hazard_ratio(np.minimum(death, end), death < end, terms))
    fits = pd.DataFrame(fits)
    assert (fits["p"] < 0.05).sum() <= stats.binom.ppf(0.99, 400, 0.05)
    assert (fits["p_published"] < 0.05).sum() > stats.binom.ppf(0.99, 400, 0.05)
    assert ((fits["p"] < 0.05) == ((fits["low"] > 1) | (fits["high"] < 1))).all()


def test_cox_without_a_finite_answer_is_nan():
    time, event, x = np.arange(1.0, 21), np.ones(20), np.sin(np.arange(20.0))[:, None]
    for events, terms in [(event, -time[:, None]), (event, np.c_[x, x]), (0 * event, x)]:
        assert cox(time, events, terms).isna().all(axis=None)


def test_a_level_without_events_leaves_the_other_terms_their_estimates():
    time, event, x = simulated()
    rare = np.isin(np.arange(len(x)), np.flatnonzero(~event)[:4])
    fit = cox(time, event, np.c_[x, ~rare])
    without = cox(time[~rare], event[~rare], x[~rare, None])
    assert_allclose(fit.iloc[0], without.iloc[0], rtol=1e-4)
    assert fit.iloc[1].isna().all()


def test_pam_recovers_planted_groups():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=60)
    points = 10 * truth + rng.normal(size=60)
    assert (truth[pam(np.abs(points[:, None] - points), 3)] == truth).all()
