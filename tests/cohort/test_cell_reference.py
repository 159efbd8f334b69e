"""A table of cell types' beta values."""

from methvar.cohort.cell_types import read_reference


def test_a_column_of_text_is_no_cell_type(tmp_path):
    (tmp_path / "cells.csv").write_text("probe,Epi,gene,Fat\ncg1,0.1,TP53,0.9\ncg2,0.8,,0.2\n")
    assert read_reference(tmp_path / "cells.csv").to_dict("list") == {
        "Epi": [0.1, 0.8],
        "Fat": [0.9, 0.2],
    }
