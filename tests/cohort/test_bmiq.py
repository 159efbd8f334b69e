"""BMIQ against ChAMP's values, SciPy and planted distributions."""

import numpy as np
import pytest
from scipy import stats

from methvar.stats.beta_mixture import UnfitSample, fit_mixture
from methvar.stats.bmiq import bmiq, why_unfit
from tests.shared import needs_shared, reference

TYPE_TWO = np.arange(20_000) >= 8000
START = np.array([0.2, 0.75])


def simulated(seed=1):
    """True betas of one distribution, and what is seen when type II is drawn towards 0.5."""
    rng = np.random.default_rng(seed)
    state = rng.choice(3, len(TYPE_TWO), p=[0.42, 0.16, 0.42])
    truth = rng.beta(np.array([3, 5, 35])[state], np.array([45, 5, 3])[state])
    return truth, np.where(TYPE_TWO, 0.06 + 0.82 * truth, truth)


@needs_shared
@pytest.mark.parametrize("sample", ["s1", "s2", "s3"])
def test_matches_champ(sample):
    given, expected = reference("bmiq_input"), reference("bmiq")[sample]
    seen = bmiq(given[sample].to_numpy(), given["design"].to_numpy() == 2)
    np.testing.assert_allclose(seen[given.index.get_indexer(expected.index)], expected, atol=1e-4)


@needs_shared
def test_type_one_fit_matches_champ():
    given, expected = reference("bmiq_input"), reference("bmiq_parameters")["s1"]
    fit = fit_mixture(np.sort(given["s1"][given["design"] == 1]), START)
    np.testing.assert_allclose([*fit.a, *fit.b], expected.iloc[:6], rtol=1e-3)
    np.testing.assert_allclose(fit.thresholds, expected.filter(like="type1_threshold"))


def test_well_separated_states_get_scipys_shapes():
    rng = np.random.default_rng(1)
    parts = [rng.beta(a, b, 500) for a, b in [(4, 150), (200, 200), (120, 3)]]
    fit = fit_mixture(np.sort(np.concatenate(parts)), START)
    expected = [stats.beta.fit(part, floc=0, fscale=1)[:2] for part in parts]
    np.testing.assert_allclose(np.column_stack([fit.a, fit.b]), expected, rtol=1e-4)


def test_removes_planted_bias_from_type_two_only():
    truth, seen = simulated()
    corrected = bmiq(seen, TYPE_TWO)
    np.testing.assert_array_equal(corrected[~TYPE_TWO], seen[~TYPE_TWO])
    assert np.abs(corrected - truth).mean() < np.abs(seen - truth).mean() / 3
    assert (np.diff(corrected[TYPE_TWO][np.argsort(seen[TYPE_TWO])]) >= 0).all()


def test_missing_values_and_probe_order_change_nothing_else():
    _, seen = simulated()
    seen[[0, -1]], seen[[1, -2]], seen[5::50] = 0, 1, np.nan
    kept = np.random.default_rng(2).permutation(np.flatnonzero(~np.isnan(seen)))
    corrected = bmiq(seen, TYPE_TWO)
    np.testing.assert_array_equal(np.isnan(corrected), np.isnan(seen))
    np.testing.assert_array_equal(corrected[kept], bmiq(seen[kept], TYPE_TWO[kept]))
    assert list(corrected[:2]) == [0, 1]


def test_one_probe_in_a_far_tail_does_not_move_the_thresholds():
    rng = np.random.default_rng(1)
    values = np.sort([*rng.beta(9, 90, 4000), *rng.beta(3, 3, 2000), *rng.beta(60, 8, 4000)])
    with_outliers = fit_mixture(np.array([1e-4, *values, 1 - 1e-4]), START)
    expected = fit_mixture(values, START).thresholds
    np.testing.assert_allclose(with_outliers.thresholds, expected, atol=0.005)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda betas: 0.45 + betas / 10, "100% of its betas are near 0.5"),
        (lambda betas: betas * 0.7, "0 type I probes are methylated"),
        (lambda betas: np.where(TYPE_TWO, np.nan, betas), "0 type II probes have a value"),
        (lambda betas: betas * 100, "outside 0 to 1"),
    ],
)
def test_unfit_samples_are_named_before_fitting(spoil, reason):
    _, seen = simulated()
    assert why_unfit(seen, TYPE_TWO) is None
    assert reason in why_unfit(spoil(seen), TYPE_TWO)
    with pytest.raises(UnfitSample, match=reason):
        bmiq(spoil(seen), TYPE_TWO)


@pytest.mark.slow
def test_odd_distributions_give_betas_or_a_reason():
    rng = np.random.default_rng(1)
    for _ in range(60):
        shapes = np.exp(rng.uniform(-2, 4, (2, 6)))[:, rng.integers(6, size=400)]
        betas = rng.beta(*shapes).round(rng.choice([1, 2, 8]))
        try:
            corrected = bmiq(betas, np.arange(400) >= 150)
        except UnfitSample:
            continue
        assert ((corrected >= 0) & (corrected <= 1)).all()
