"""The number parser that all readers share."""

import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from methvar.errors import InputError
from methvar.io.numbers import decimals, without_bounds, without_point


def place(at):
    return f"cell {at}"


@pytest.mark.parametrize("last", ["-1", " −1\u00a0"], ids=["by Arrow", "by cell"])
def test_decimals_are_the_same_by_either_parser(last):
    cells = pa.array(["0.25", "0,5", "1E-300", "inf", "NA", "#n/a", "", "-", last])
    expected = [0.25, 0.5, 1e-300, np.inf, *[np.nan] * 4, -1]
    assert_array_equal(decimals(cells, place, "float64"), expected)


@pytest.mark.parametrize("cell", ["low", "1_0", "_1", "1.2.3", "<0.1", "#DIV/0!", "25%"])
def test_a_cell_that_is_no_number_is_named(cell):
    with pytest.raises(InputError, match=f"cell 1: '{cell}' is not a number"):
        decimals(pa.array(["1", cell]), place)


def test_percentages_where_they_are_allowed():
    assert decimals(pa.array(["25%", "12,5 %", "0.5"]), place, percents=True).tolist() == [
        0.25,
        0.125,
        0.5,
    ]


def test_a_bound_is_the_largest_value_that_it_allows():
    cells = without_bounds(pa.array(["<1E-16", "<= 0.01", "≤0,5", " >0.05", "0.2", "<NA>"]))
    assert_array_equal(decimals(cells, place, "float64"), [1e-16, 0.01, 0.5, 1, 0.2, np.nan])


def test_only_a_whole_number_loses_its_point():
    ids = {"7.0": "7", "7,00": "7", "007.0": "007", "70": "70", "1.10": "1.10", "A.0": "A.0"}
    assert {name: without_point(name) for name in ids} == ids
