import pandas as pd
import pytest

from methvar.io.results import Results, Tables

TABLES = Tables({"own.tsv": "sample partner value"}, text="partner", never_missing="sample")


def test_names_stay_text_and_na_is_missing_only_where_a_name_can_be(tmp_path):
    rows = [("NA", "007", 1), ("01", None, 2)]
    TABLES.save(tmp_path, {"own": TABLES.frame("own.tsv", rows)}, {})
    table = Results(tmp_path, TABLES).table("own.tsv")
    assert list(table["sample"]) == ["NA", "01"]
    assert table["partner"].dropna().to_dict() == {0: "007"}
    assert list(Results(tmp_path, TABLES).table("own.tsv", ["value"])) == ["value"]


@pytest.mark.parametrize("parts", [0, 2])
def test_any_number_of_parts_gives_the_declared_columns(parts):
    part = pd.DataFrame({"value": [1], "sample": ["a"], "other": [2]})
    table = TABLES.stacked("own.tsv", [part] * parts)
    assert list(table) == ["sample", "partner", "value"]
    assert list(table["sample"]) == ["a"] * parts


def test_a_table_with_other_columns_is_not_written(tmp_path):
    with pytest.raises(ValueError, match="other columns than declared"):
        TABLES.save(tmp_path, {"own": pd.DataFrame({"sample": ["a"]})})
    assert not list(tmp_path.iterdir())
