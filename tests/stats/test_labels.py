"""The public functions join labelled arguments by id."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_equal

from methvar import stats

RNG = np.random.default_rng(0)
IDS = [f"s{number}" for number in range(20)]
CASE = pd.Series(np.arange(20) >= 9, IDS)
VALUES = pd.DataFrame(RNG.beta(2, 5, (50, 20)) ** (1 + CASE.to_numpy()), columns=IDS)
DESIGN = pd.DataFrame({"intercept": 1.0, "age": RNG.normal(50, 8, 20), "case": 1.0 * CASE})
ORDER = RNG.permutation(20)
EXPECTED = stats.bartlett(VALUES.to_numpy(), CASE.to_numpy())

BY_GROUP = [
    stats.bartlett,
    stats.brown_forsythe,
    stats.brunner_munzel,
    stats.f_test,
    stats.gamlss,
    stats.ievora,
    stats.joint_score,
    stats.kruskal_dunn,
    stats.welch,
]
CALLS = [
    *((function, VALUES, {}, CASE) for function in BY_GROUP),
    (stats.gamlss, VALUES, {"covariates": DESIGN["age"]}, CASE),
    (stats.gamlss, VALUES, {"covariates": DESIGN[["age"]]}, CASE),
    (stats.limma, VALUES, {}, DESIGN),
    (stats.diffvar, VALUES, {}, DESIGN),
    (stats.diffvar, VALUES, {"centring": DESIGN[["intercept", "case"]]}, DESIGN),
    (stats.welch, VALUES.iloc[0], {}, CASE),
    (stats.delong_auc, VALUES.iloc[0], {}, CASE),
    (stats.cell_fractions, VALUES.T, {}, VALUES.T.iloc[:, :3]),
]


@pytest.mark.parametrize(("function", "values", "others", "second"), CALLS)
def test_the_order_of_labelled_arguments_does_not_matter(function, values, others, second):
    bare = {name: other.to_numpy() for name, other in others.items()}
    expected = function(values.to_numpy(), second.to_numpy(), **bare)
    reversed_others = {name: other[::-1] for name, other in others.items()}
    assert_equal(function(values, second.iloc[ORDER], **reversed_others), expected)


@pytest.mark.parametrize("convert", [stats.beta_to_m, stats.m_to_beta, stats.impute_knn])
def test_converted_values_keep_their_ids(convert):
    values = VALUES.mask(VALUES > 0.7)
    expected = stats.bartlett(convert(values.to_numpy()), CASE.to_numpy())
    assert_equal(stats.bartlett(convert(values), CASE.iloc[ORDER]), expected)


def test_converted_values_are_arrays_whose_slices_have_no_stale_ids():
    m = stats.beta_to_m(stats.impute_knn(VALUES))
    bare = stats.beta_to_m(VALUES.to_numpy())
    assert_equal(stats.welch(m, CASE.iloc[ORDER]), stats.welch(bare, CASE))
    assert_equal(
        stats.welch(m[:, ORDER], CASE.iloc[ORDER]), stats.welch(bare[:, ORDER], CASE.iloc[ORDER])
    )
    assert_equal(m[0], bare[0])
    assert type(m.max()) is np.float64


@pytest.mark.parametrize("function", [stats.limma, stats.diffvar])
def test_contrasts_are_joined_to_the_names_of_the_design(function):
    weights = pd.DataFrame({"case": [1, 0], "intercept": [0, 0], "age": [0, 1]})
    assert_equal(
        function(VALUES, DESIGN, weights), function(VALUES, DESIGN, [[0, 0, 1], [0, 1, 0]])
    )
    assert_equal(function(VALUES, DESIGN, weights.iloc[0]), function(VALUES, DESIGN, [0, 0, 1]))


@pytest.mark.parametrize(
    ("values", "groups"),
    [
        pytest.param(VALUES, CASE.to_list(), id="a list"),
        pytest.param(VALUES, CASE.reset_index(drop=True), id="the default index"),
        pytest.param(VALUES, CASE.set_axis(2 * ORDER), id="rows of a filtered and sorted sheet"),
        pytest.param(VALUES.to_numpy(), CASE.set_axis(ORDER), id="an array of values"),
        pytest.param(pd.DataFrame(VALUES.to_numpy()), CASE, id="the default columns"),
        pytest.param(
            VALUES.set_axis(1 + ORDER, axis=1), CASE.reset_index(drop=True), id="ids from 1"
        ),
        pytest.param(
            VALUES.set_axis(ORDER // 2, axis=1), CASE.set_axis(ORDER // 2), id="the same repeats"
        ),
    ],
)
def test_position_counts_where_there_are_no_ids_to_join(values, groups):
    assert_equal(stats.bartlett(values, groups), EXPECTED)


@pytest.mark.parametrize(
    ("columns", "index"), [([str(101 + n) for n in range(20)], range(101, 121)), (range(20),) * 2]
)
def test_numbers_serve_as_ids_where_both_have_the_same(columns, index):
    values, groups = VALUES.set_axis(columns, axis=1), CASE.set_axis(index)
    assert_equal(stats.bartlett(values, groups.iloc[ORDER]), EXPECTED)


@pytest.mark.parametrize(
    ("values", "groups", "message"),
    [
        (VALUES, CASE.rename({"s3": "S3"}), "`groups` .* it lacks 's3'; it also has 'S3'"),
        (VALUES, CASE[2:], "it lacks 's0', 's1'"),
        (VALUES.drop(columns="s7"), CASE, "it also has 's7'"),
        (VALUES, pd.concat([CASE, CASE[4:5]]), "these ids repeat: 's4'"),
        (VALUES[[*IDS, "s5"]], CASE, "these ids repeat: 's5'"),
        (VALUES, CASE.add_prefix("GSM"), "it lacks 's0', .* and 12 more; it also has 'GSMs0'"),
        (VALUES, CASE.set_axis(pd.Index(ORDER, name="sample")), "it lacks 's0'"),
        (VALUES, CASE.to_numpy()[1:], "`groups` has 19 entries, where 20 are needed"),
        (VALUES, ["a"] * 20, "two different labels"),
        (VALUES, (1.0 * CASE).mask(ORDER < 3), "`groups` has missing labels"),
        (VALUES, CASE.map({True: "case", False: "control"}).mask(ORDER < 3), "missing labels"),
    ],
)
def test_groups_that_do_not_fit_the_values_are_named(values, groups, message):
    with pytest.raises(ValueError, match=message):
        stats.bartlett(values, groups)
