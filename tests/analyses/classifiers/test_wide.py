"""The wide model's scores and their explanation, on simulated samples."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from methvar.analyses.classifiers.match import Profiles
from methvar.analyses.classifiers.wide import fit_wide, masked
from methvar.stats import boosting
from methvar.stats.calibration import probabilities
from tests.analyses.classifiers.builders import planted
from tests.builders import groups


@pytest.fixture(scope="module", params=[(15, 9), (15, 12, 9)], ids=["two levels", "three"])
def fitted(request):
    labels = groups(*request.param)
    values, codes = planted(labels).T, np.unique(labels, return_inverse=True)[1]
    profiles = Profiles.of([f"cg{at}" for at in range(80)], values, codes)
    wide = fit_wide(values, codes, profiles, 0.05, np.random.default_rng(0))
    return wide, values, codes, profiles.spreads + 0.05, planted(labels, 1).T


def test_the_log_odds_are_the_mean_of_the_trees_and_the_ridge_regression(fitted):
    wide, values, codes, scales, new = fitted
    penalty = 50 / (values / scales).var(axis=0).sum()
    ridge = LogisticRegression(C=penalty, class_weight="balanced", tol=1e-8, max_iter=5000)
    linear = ridge.fit(values / scales, codes).predict_log_proba(new / scales)
    expected = probabilities((linear + boosting.margins(wide.booster, new)) / 2)
    np.testing.assert_allclose(probabilities(wide.score(new).scores), expected, atol=1e-3)


def test_contributions_add_up_to_the_scores_with_or_without_gaps(fitted):
    wide, *_, new = fitted
    new = np.r_[new, masked(new, 0.5, np.random.default_rng(0))]
    rest = wide.score(new).scores - wide.contributions(new).sum(axis=2)
    np.testing.assert_allclose(rest - rest[0], 0, atol=1e-4)
