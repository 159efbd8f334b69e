"""AUC, its variance, folds and calibration."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn import metrics

from methvar.stats.calibration import fit_temperature, probabilities
from methvar.stats.resampling import bootstrap_counts, patient_folds
from methvar.stats.roc import curve, delong_auc, f1_score
from tests.shared import needs_shared, reference


@needs_shared
def test_auc_variance_and_interval_match_proc():
    samples, expected = reference("samples"), reference("auc_delong")
    predictors = samples.join(reference("betas").T)
    ours = [delong_auc(predictors[name], samples["group"] == "case") for name in expected.index]
    assert_allclose(ours, expected[["auc", "variance", "ci_low", "ci_high"]], 1e-8, 1e-10)


@pytest.mark.parametrize("seed", range(5))
def test_weighted_curves_with_ties_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    case = rng.random(60) < 0.3
    scores, counts = (case + rng.normal(size=60)).round(1), rng.poisson(1, (3, 60))
    drawn, f1 = curve(scores, case, counts), f1_score(scores > 0.5, case, counts)
    for at, weights in enumerate(counts):
        expected = [
            metrics.roc_auc_score(case, scores, sample_weight=weights),
            metrics.average_precision_score(case, scores, sample_weight=weights),
            metrics.f1_score(case, scores > 0.5, sample_weight=weights),
        ]
        assert_allclose([drawn.auc[at], drawn.pr_auc[at], f1[at]], expected)
    assert delong_auc(scores, case).value == pytest.approx(metrics.roc_auc_score(case, scores))


def test_the_interval_covers_a_half_under_permuted_labels():
    rng, case = np.random.default_rng(0), np.arange(100) < 40
    found = [delong_auc(rng.normal(size=100), case) for _ in range(1000)]
    assert 0.92 < np.mean([auc.low < 0.5 < auc.high for auc in found]) < 0.97


def test_an_auc_needs_both_sides_and_its_variance_two_of_each():
    assert np.isnan(delong_auc([1, 2, np.nan], [0, 0, 1])).all()
    assert_allclose(delong_auc([1, 2, 3], [0, 0, 1]), [1, np.nan, np.nan, np.nan])


@pytest.mark.parametrize("seed", range(10))
def test_folds_and_draws_keep_patients_whole_and_levels_even(seed):
    rng = np.random.default_rng(seed)
    levels = rng.permutation(np.repeat([0, 1, 2], [30, 11, 5]))
    patients = rng.permutation(np.repeat(np.arange(46), rng.integers(1, 4, 46)))
    folds = patient_folds(levels[patients], patients, 5, rng)
    counts = bootstrap_counts(levels[patients], patients, 4, rng)
    first = np.unique(patients, return_index=True)[1]
    assert (folds == folds[first][patients]).all()
    assert (counts == counts[:, first][:, patients]).all()
    for level in range(3):
        assert np.ptp(np.bincount(folds[first][levels == level], minlength=5)) <= 1
        assert (counts[:, first][:, levels == level].sum(axis=1) == sum(levels == level)).all()


def test_temperature_undoes_planted_overconfidence_and_flattens_noise():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 1.5, (5000, 3))
    codes = rng.multinomial(1, softmax(scores, axis=1)).argmax(axis=1)
    assert fit_temperature(3 * scores, codes) == pytest.approx(3, rel=0.08)
    assert probabilities(scores, fit_temperature(scores, rng.permutation(codes))).max() < 0.4


def test_probabilities_are_the_softmax_and_keep_their_ties():
    scores = np.random.default_rng(0).normal(0, 3, (200, 5))
    found = probabilities(scores, 1.7)
    assert_allclose(found, softmax(scores / 1.7, axis=1), 1e-13)
    np.testing.assert_array_equal(probabilities(scores[:, ::-1], 1.7), found[:, ::-1])
