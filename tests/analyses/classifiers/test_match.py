"""Distances from a level's profile, and their limits, on simulated samples."""

import numpy as np
import pytest
from statsmodels.stats.weightstats import DescrStatsW

from methvar.analyses.classifiers.match import LEAST_LIMIT, WITHIN_LIMIT, Profiles, limits_from

CODES = np.repeat([0, 1], 15)


def cohort(cpgs, seed=0):
    rng = np.random.default_rng(seed)
    centres = rng.uniform(0.2, 0.8, (2, cpgs))
    values = centres[CODES] + rng.normal(0, rng.uniform(0.01, 0.08, cpgs), (30, cpgs))
    return values, Profiles.of([f"cg{at}" for at in range(cpgs)], values, CODES)


def test_profiles_are_medians_and_the_pooled_sd():
    values, profiles = cohort(50)
    first, second = values[:15], values[15:]
    np.testing.assert_allclose(profiles.medians, np.median([first, second], axis=1))
    np.testing.assert_allclose(profiles.spreads**2, np.var([first, second], 1, ddof=1).mean(0))


@pytest.mark.parametrize("cpgs", [5, 200])
def test_the_distance_is_the_weighted_rms_difference_after_any_rescaling(cpgs):
    values, profiles = cohort(cpgs)
    weights, found = (profiles.spreads + 0.1) ** -2, profiles.distances(values, CODES)
    for sample, level, distance in zip(values, profiles.medians[CODES], found, strict=True):
        own, typical = DescrStatsW(sample, weights), DescrStatsW(level, weights)
        rescaled = own.demeaned / own.std * typical.std + typical.mean if cpgs > 5 else sample
        assert distance**2 == pytest.approx(np.average((rescaled - level) ** 2, weights=weights))


def test_a_narrower_range_is_forgiven_but_not_a_gross_one():
    values, profiles = cohort(200)
    plain = profiles.distances(values, CODES)
    np.testing.assert_allclose(profiles.distances(0.85 * values + 0.06, CODES), plain)
    assert (profiles.distances(0.3 * values, CODES) > 3 * plain).all()


def test_the_steadier_or_noisier_cpgs_alone_give_about_the_same_distance():
    values, profiles = cohort(2000)
    plain, steady = profiles.distances(values, CODES), profiles.spreads < 0.04
    for kept in (steady, ~steady):
        found = profiles.distances(np.where(kept, values, np.nan), CODES)
        assert found.mean() == pytest.approx(plain.mean(), rel=0.03)


def test_too_few_cpgs_give_no_distance():
    values, profiles = cohort(200)
    values[0, 19:], values[1, 20:], values[2] = np.nan, np.nan, np.nan
    assert np.isnan(profiles.distances(values, CODES))[:4].tolist() == [True, False, True, False]


@pytest.mark.parametrize("sizes", [(4, 4), (4, 40), (60, 60)])
def test_limits_hold_the_stated_share_of_new_members(sizes):
    rng, codes, centres = np.random.default_rng(0), np.repeat([0, 1], sizes), np.array([0.1, 0.3])
    within = [
        centres * rng.lognormal(0, 0.2, (50, 2))
        <= limits_from(centres[codes] * rng.lognormal(0, 0.2, len(codes)), codes)
        for _ in range(300)
    ]
    assert np.mean(within, axis=(0, 1)) == pytest.approx(WITHIN_LIMIT, abs=0.015)


def test_alike_or_unmeasured_samples_still_give_limits():
    codes = np.repeat([0, 1], 3)
    assert limits_from(np.zeros(6), codes).tolist() == [LEAST_LIMIT] * 2
    assert limits_from(np.full(6, np.nan), codes).tolist() == [LEAST_LIMIT] * 2
    assert (limits_from(np.r_[0.2, 0.21, 0.22, [np.nan] * 3], codes) > 0.22).all()
