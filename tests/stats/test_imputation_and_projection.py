import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize
from scipy import stats as sp

from methvar.stats.impute import impute_knn
from methvar.stats.projection import cell_fractions
from methvar.stats.quality import association_p, leading_components
from tests.shared import needs_shared, reference


@needs_shared
@pytest.mark.parametrize("k", [5, 10])
def test_imputation_matches_r(k):
    betas, r = reference("betas"), reference("impute_knn")
    rows, columns = betas.index.get_indexer(r.index), betas.columns.get_indexer(r["sample"])
    errors = np.abs(impute_knn(betas, k)[rows, columns] - r[f"k{k}_exact"].to_numpy())
    # R counts the matrix's first cell as zero in that sample's mean.
    from_first_mean = (columns == 0) & (betas.isna().mean(axis=1).to_numpy()[rows] > 0.5)
    assert len(errors) == betas.isna().sum(axis=None)
    assert errors[~from_first_mean].max() < 1e-10
    assert errors[from_first_mean].max() < 1e-4


def imputed_by_loop(values, k):
    result = values.copy()
    donors = [row for row in range(len(values)) if np.isnan(values[row]).mean() <= 0.5]
    for row, sample in np.argwhere(np.isnan(values)):
        steps = [values[row] - values[other] for other in donors]
        distances = [np.nanmean(d**2) if np.isfinite(d).any() else np.inf for d in steps]
        nearest = [donors[at] for at in np.argsort(distances, kind="stable") if donors[at] != row]
        for pool in [nearest[:k] if row in donors else [], donors]:
            if np.isfinite(values[pool, sample]).any():
                result[row, sample] = np.nanmean(values[pool, sample])
                break
    return result


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(
    arrays(float, (9, 6), elements=st.sampled_from([0, 0.25, 0.5, 1, np.nan])), st.integers(1, 9)
)
def test_imputation_matches_a_plain_loop_with_ties(values, k):
    assert_allclose(impute_knn(values, k), imputed_by_loop(values, k))


@needs_shared
@pytest.mark.parametrize(
    ("name", "types", "probes"),
    [("equality", 4, 300), ("inequality", 4, 300), ("two_types", 2, 300), ("first240", 4, 240)],
)
def test_projection_matches_r(name, types, probes):
    data, r = reference("cp_input"), reference("constrained_projection")
    mixtures = data[r.index].to_numpy(copy=True)
    mixtures[probes:] = np.nan
    ours = cell_fractions(mixtures, data.iloc[:, :types], sum_to_one=name != "inequality")
    assert_allclose(ours, r[[f"{name}_type{at + 1}" for at in range(types)]], rtol=0, atol=1e-7)


@pytest.mark.parametrize("sum_to_one", [True, False])
def test_projection_matches_a_general_solver(sum_to_one):
    rng = np.random.default_rng(0)
    profiles = rng.random((60, 4))
    mixtures = profiles @ rng.normal(0.22, 0.2, (4, 10)) + rng.normal(0, 0.05, (60, 10))
    for sample, ours in zip(
        mixtures.T, cell_fractions(mixtures, profiles, sum_to_one), strict=True
    ):
        solved = optimize.minimize(
            lambda w, sample=sample: ((profiles @ w - sample) ** 2).sum(),
            np.full(4, 0.25),
            bounds=[(0, 1)] * 4,
            constraints=optimize.LinearConstraint(np.ones(4), int(sum_to_one), 1),
            tol=1e-14,
        )
        assert_allclose(ours, solved.x, atol=1e-6)


def test_types_that_a_sample_cannot_tell_apart_give_nan():
    assert np.isnan(cell_fractions([[0.5], [np.nan]], [[0.5, 0.5], [0, 1]])).all()


def test_components_are_the_svd():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(500, 12)) + rng.normal(size=(500, 1)) * np.arange(12) / 4
    found = leading_components([values[:200], values[200:]], 3, rng)
    _, singular, vectors = np.linalg.svd(values - values.mean(axis=1, keepdims=True))
    assert_allclose(np.abs(found.scores), np.abs(vectors[:3].T * singular[:3]), atol=1e-8)
    assert_allclose(found.shares, singular[:3] ** 2 / (singular**2).sum())
    assert_array_equal(found.shares > found.chance, [True, False, False])


def test_association_agrees_with_fishers_test():
    first, second = np.repeat([0, 1], 20), np.repeat([0, 1, 0, 1], [13, 7, 7, 13])
    expected = sp.fisher_exact([[13, 7], [7, 13]]).pvalue
    assert association_p(first, second, np.random.default_rng(0)) == pytest.approx(
        expected, abs=0.02
    )
