"""The windows' scores, against statsmodels and SciPy."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats as sp

from methvar.analyses.de_novo.searches import mean_scores, variability_scores
from methvar.engine.block import Block
from methvar.engine.clusters import Windows
from methvar.engine.from_sheet import build_design
from methvar.stats import beta_to_m
from tests.analyses.de_novo.builders import clustered
from tests.builders import groups, make_store, settings

WINDOWS = Windows(np.array([0, 0, 1, 4, 6]), np.array([2, 6, 3, 2, 5]))
SPANS = [slice(first, first + size) for first, size in zip(*WINDOWS, strict=True)]
BETAS = clustered(np.random.default_rng(0), 2, 30)
AGE = np.random.default_rng(1).normal(50, 10, 30)


def scored(search, folder, labels, betas=BETAS, **keys):
    store = make_store(folder, betas, group=labels, age=AGE, person=np.tile(np.arange(15), 2))
    design = build_design(settings(**keys), store.sheet)
    permutations = design.permutations(3, np.random.default_rng(0))
    return search(Block(betas, design), WINDOWS, permutations), permutations


def residuals(values, columns):
    return values - (columns @ np.linalg.lstsq(columns, values.T)[0]).T if columns.size else values


def mean_score(m, betas, nuisance, effect, signs=None):
    left, spread = residuals(m, nuisance), residuals(betas, nuisance)
    left = left / np.sqrt((left**2).mean(axis=1, keepdims=True))
    sums, sd = left.sum(axis=0), np.sqrt((spread**2).mean(axis=1)).mean()
    weight = ((sums**2).mean() / len(m) * (1 + sd / 0.1)) ** 0.25
    if signs is not None:
        sums = sums * signs / np.sqrt(1 - np.diag(nuisance @ np.linalg.pinv(nuisance)))
    return weight * abs(sm.OLS(sums, np.c_[nuisance, effect]).fit(cov_type="HC2").tvalues[-1])


@pytest.mark.parametrize("design", ["plain", "covariate", "exposure"])
def test_the_mean_is_scored_by_a_robust_t_in_every_flip(tmp_path, design):
    labels, ones = groups(20, 10), np.ones((30, 1))
    keys, nuisance, effect = {
        "plain": ({}, ones, labels == "b"),
        "covariate": ({"covariates": ["age"]}, np.c_[ones, AGE], labels == "b"),
        "exposure": ({"exposure": "age"}, ones, AGE),
    }[design]
    found, permutations = scored(mean_scores, tmp_path, labels, **keys)
    for signs, scores in zip(
        [None, *permutations.signs], [found.observed, *found.permuted.T], strict=True
    ):
        given = nuisance, effect, signs
        assert_allclose(
            scores, [mean_score(beta_to_m(BETAS[x]), BETAS[x], *given) for x in SPANS], 2e-4
        )


def test_pairs_are_scored_by_their_differences(tmp_path):
    found, _ = scored(mean_scores, tmp_path, groups(15, 15), patient="person", paired=True)
    m, betas = (values[:, 15:] - values[:, :15] for values in (beta_to_m(BETAS), BETAS))
    expected = [mean_score(m[x], betas[x], np.ones((15, 0)), np.ones(15)) for x in SPANS]
    assert_allclose(found.observed, expected, 2e-4)


def variability_score(betas, labels, order=slice(None)):
    within = pd.DataFrame(betas.T).groupby(labels).transform(lambda x: x - x.mean())
    average = within.mean(axis=1)
    coherence = len(betas) ** 2 * (average**2).mean() / (within**2).mean().sum()
    values = (average - average.groupby(labels).transform("median")).to_numpy()[order]
    parts = [values[labels == label] for label in np.unique(labels)]
    deviations = [abs(x - x.mean()) * np.sqrt(len(x) / (len(x) - 1)) for x in parts]
    variances = np.array([x.var(ddof=1) for x in parts]) + 0.02**2
    pooled = sum(((x - x.mean()) ** 2).sum() for x in deviations) / (len(values) - len(parts))
    alike = np.mean([x.var(ddof=1) for x in deviations]) + 0.001**2
    f = sp.f_oneway(*deviations).statistic * pooled / alike
    return np.sqrt(f * coherence) * np.log(variances.max() / variances.min())


@pytest.mark.parametrize("sizes", [(15, 15), (22, 8), (10, 12, 8)])
def test_variability_is_scored_by_levenes_test_in_every_permutation(tmp_path, sizes):
    labels = groups(*sizes)
    keys = {"group": "group", "levels": list("abc")} if len(sizes) > 2 else {}
    found, permutations = scored(variability_scores, tmp_path, labels, **keys)
    for order, scores in zip(
        [slice(None), *permutations.orders], [found.observed, *found.permuted.T], strict=True
    ):
        expected = [variability_score(BETAS[span], labels, order) for span in SPANS]
        assert_allclose(scores, expected, 1e-3, 1e-5)


def test_a_sample_without_values_is_left_out_of_variability(tmp_path):
    labels, lacking = groups(15, 15), np.where(np.arange(30) == 4, np.nan, BETAS)
    found, _ = scored(variability_scores, tmp_path, labels, lacking)
    expected = [variability_score(np.delete(BETAS[x], 4, 1), np.delete(labels, 4)) for x in SPANS]
    assert_allclose(found.observed, expected, 1e-3, 1e-5)
