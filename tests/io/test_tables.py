"""methvar's own tables."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from methvar.io.tables import read_table, write_chunks, write_table


def test_cells_with_tabs_and_line_breaks_read_back(tmp_path):
    table = pd.DataFrame({"name": ["a\tb", "c\nd", "e"], "n": [1, 2, 3]})
    write_table(table, tmp_path / "table.tsv")
    pd.testing.assert_frame_equal(read_table(tmp_path / "table.tsv"), table)


def test_numbers_of_any_size_keep_seven_digits_on_any_number_of_threads(tmp_path):
    values = np.r_[0, np.nan, np.inf, 1.2345678 * 10.0 ** np.arange(-307, 308), -98765.4321]
    chunks = [pd.DataFrame({"row": 1, "x": part}) for part in np.array_split(values, 9)]
    for threads in (1, 2):
        write_chunks(chunks, tmp_path / f"{threads}.tsv", threads)
    assert (tmp_path / "1.tsv").read_bytes() == (tmp_path / "2.tsv").read_bytes()
    assert_allclose(read_table(tmp_path / "1.tsv")["x"], values, rtol=5e-7)
    assert (tmp_path / "1.tsv").read_text().endswith("\t-98765.43\n")
