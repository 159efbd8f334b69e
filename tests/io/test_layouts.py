"""The field's layouts, and the small accidents of tables that people save."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from methvar.cli.init import own_config
from methvar.errors import InputError
from methvar.io import text
from methvar.io.cells import read_cells
from methvar.io.formats import frames
from methvar.io.matrix.layout import own_layout
from methvar.io.sheet import read_sheet
from methvar.workflow.study.load import load_study
from tests.io.builders import BETAS, SAVED, assert_same, read_matrix


@pytest.fixture
def saved(tmp_path):
    def write(content):
        (tmp_path / "table").write_text(content)
        return tmp_path / "table"

    return write


def lines(*rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def test_firehose_gives_its_beta_value_columns(saved):
    kinds = ["Beta_value", "Gene_Symbol", "Chromosome", "Genomic_Coordinate"]
    path = saved(
        lines(
            ["Hybridization REF", *np.repeat(BETAS.columns, 4)],
            ["Composite Element REF", *kinds * 4],
            *([id, *(x for v in row for x in (v, "A;B", 1, 500))] for id, row in BETAS.iterrows()),
        )
    )
    assert_same(read_matrix(path), BETAS)
    assert own_layout(path, "betas")[0] == list(BETAS)


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"sep": "\t", "index_label": False, "quoting": csv.QUOTE_NONNUMERIC, "na_rep": "NA"},
        {"sep": ";", "decimal": ",", "index_label": "sample"},
        {"sep": " ", "na_rep": "NA", "index_label": False},
    ],
)
def test_samples_in_rows(saved, monkeypatch, form):
    monkeypatch.setattr(frames, "FOR_TRANSFER", 2)
    betas = pd.concat([BETAS, BETAS.rename(lambda name: f"{name}0")])
    table = betas.T.assign(age=50)[["age", *betas.index]].assign(note="a, b")
    path = saved("# simulated, from cg1 on\n" + table.to_csv(**form) + "\n")
    assert_same(read_matrix(path, ["Sé3", "S10"]), betas[["Sé3", "S10"]])
    assert own_layout(path, "betas")[1].left_out == ["age", "note"]


def test_samples_in_rows_keep_their_detection_p_values(saved):
    rows = [["id", "cg1", "cg2"], ["a", 0.5, 1], ["a Detection Pval", "<1E-16", 0.25]]
    found = read_matrix(saved(lines(*rows)), ["a"], "detection")
    assert found["a"].tolist() == [np.float32(1e-16), 0.25]


@pytest.mark.parametrize(
    ("last", "message"),
    [(["b", 0.5], "line 3: 2 cells"), (["b", 0.5, "x"], "line 3, probe 'cg2': 'x' is not")],
)
def test_a_bad_row_of_a_sample_is_named(saved, last, message):
    with pytest.raises(InputError, match=message):
        read_matrix(saved(lines(["id", "cg1", "cg2"], ["a", 0, 1], last)), ["a", "b"])


def test_samples_named_like_cpgs_stay_in_columns(saved):
    path = saved(lines(["gene", "cg1", "cg2"], ["A", 0, 0.5], ["B", 1, 1]))
    assert read_matrix(path, ["cg1", "cg2"]).loc["A"].tolist() == [0, 0.5]


@pytest.fixture
def gdc(tmp_path):
    """A simulated download and its sample sheet."""
    rows = []
    for at, (sample, values) in enumerate(BETAS.items()):
        (folder := tmp_path / "gdc" / f"{9 - at}-id" / "logs").mkdir(parents=True)
        name = f"x{at}.methylation_array.sesame.level3betas.txt"
        values.iloc[:: -1 if at else 1].to_csv(
            folder.parent / name, sep="\t", header=False, na_rep="NA"
        )
        for other in (folder / f"{name}.parcel", folder.parent / "annotations.txt"):
            other.write_text("id\tnotes\n")
        rows.append([folder.parent.name, name, sample, ["Tumor", "Normal"][at % 2]])
    (tmp_path / "gdc" / "MANIFEST.txt").write_text("id\tfilename\n")
    return tmp_path / "gdc", pd.DataFrame(
        rows, columns=["File ID", "File Name", "Sample ID", "Type"]
    )


@pytest.mark.parametrize("kept", [["File ID", "File Name"], ["File Name"], ["File ID"]])
def test_a_gdc_folder_is_matched_by_its_sample_sheet(gdc, kept):
    folder, sheet = gdc
    assert_same(read_matrix(folder, sheet.set_index("Sample ID")[kept]), BETAS)
    by_file = read_matrix(folder, sheet[kept].set_index(kept[0]))
    assert_same(by_file.set_axis(BETAS.columns, axis=1), BETAS)


def test_a_folder_is_matched_by_whole_sample_ids(tmp_path):
    for sample, values in BETAS.items():
        values.rename("Beta_value").to_frame().assign(Start=5).to_csv(tmp_path / f"{sample}.csv")
    assert_same(read_matrix(tmp_path), BETAS)
    (tmp_path / "S1.csv").unlink()
    with pytest.raises(InputError, match="no file for 'S1'"):
        read_matrix(tmp_path)


def test_files_of_other_probes_do_not_share_a_folder(gdc):
    folder, sheet = gdc
    next(folder.glob("*/x2.*")).write_text("cg1\t0.5\ncg2\t0.5\n")
    with pytest.raises(InputError, match=r"x2\S+ has other probes \(2\)"):
        read_matrix(folder, sheet.set_index("Sample ID"))


def test_init_drafts_a_gdc_folder_whose_files_are_watched(gdc, tmp_path):
    folder, sheet = gdc
    sheet.to_csv(folder / "gdc_sample_sheet.2026-01-01.tsv", sep="\t", index=False)
    config = own_config([str(folder)], None, None)
    (cohort,) = yaml.safe_load(config)["cohorts"].values()
    assert (cohort["betas"], cohort["sample_id"]) == (str(folder), "Sample ID")

    def digests():
        (wiring,) = load_study(yaml.safe_load(config)).wiring.values()
        return wiring.files_digest, wiring.measure_digest

    before = digests()
    next(folder.glob("*/x2.*")).write_text("cg1\t0.5\ncg2\t0.5\ncg3\t0.5\n")
    assert not set(before) & set(digests())


def test_init_finds_r_files_but_prefers_text(tmp_path):
    def found():
        (cohort,) = yaml.safe_load(own_config([str(tmp_path)], None, None))["cohorts"].values()
        return Path(cohort["betas"]).name

    for name in ("matrix.rds", "sheet.parquet"):
        shutil.copy(SAVED / name, tmp_path)
    assert found() == "matrix.rds"
    BETAS.to_csv(tmp_path / "betas.csv")
    assert found() == "betas.csv"


def test_init_takes_both_tables_from_one_workspace():
    config = yaml.safe_load(own_config([path := str(SAVED / "workspace.RData")], None, None))
    assert [(own["betas"], own["samples"]) for own in config["cohorts"].values()] == [(path, path)]


@pytest.mark.parametrize(
    "head",
    [
        [["id", "age"], ["bcr_patient_barcode", "age_at_diagnosis"], ["CDE_ID:20", "CDE_ID:"]],
        [
            ["#Patient", "Age"],
            ["#Who", "Age, in years"],
            ["#STRING", "NUMBER"],
            ["#1", 1],
            ["id", "age"],
        ],
    ],
    ids=["TCGA", "cBioPortal"],
)
def test_rows_that_describe_columns_are_no_samples(saved, head):
    cells = read_cells(saved(lines(*head, ["a", 50], ["b", 60])))
    assert cells.to_dict("list") == {"id": ["a", "b"], "age": ["50", "60"]}
    assert cells.index[0] == len(head) + 1


def sheet_with(notes, separator):
    rows = ([f"s{at}", note, at] for at, note in enumerate(notes))
    return lines(["id", "note", "age"], *rows, separator=separator)


@pytest.mark.parametrize(
    "notes", [['"big', "b", "c"], ['"a" b', '2" wide', '"c'], ["a", "b", '"c']]
)
def test_a_lone_quote_in_a_tab_separated_sheet_is_text(saved, notes):
    cells = read_cells(saved(sheet_with(notes, "\t")))
    assert (cells["note"].tolist(), cells["age"].tolist()) == (notes, ["0", "1", "2"])


@pytest.mark.parametrize("separator", "\t,;")
def test_a_ditto_mark_repeats_the_cell_above(saved, separator):
    rows = [["id", "group", "sex", "site"], ["a", "x", "F", "u"], ["b", '"', '"', "v"]]
    rows += [["c", '"', "M", '"'], ["d", "y", '""""', '"']]
    cells = read_cells(saved(lines(*rows, separator=separator)))
    assert ["".join(column) for _, column in cells.items()] == ["abcd", "xxxy", "FFMM", "uvvv"]


@pytest.mark.parametrize(
    ("notes", "separator"),
    [(["a", '"b', 'c 5"'], "\t"), (["a", '"b', 'c 5"'], ","), (["a", '"b', "c"], ",")],
)
def test_a_quote_that_would_swallow_rows_is_refused_by_line(saved, notes, separator):
    with pytest.raises(InputError, match="line 3: a cell starts with a quote"):
        read_cells(saved(sheet_with(notes, separator)))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text('a" ', max_size=4), min_size=2, max_size=5), st.sampled_from("\t,;"))
def test_no_quote_makes_a_row_vanish(tmp_path_factory, notes, separator):
    (path := tmp_path_factory.getbasetemp() / "quotes").write_text(sheet_with(notes, separator))
    try:
        ages = read_cells(path)["age"].tolist()
    except InputError as error:
        ages = ", line " in str(error) and None
    assert ages in (None, [str(at) for at in range(len(notes))])


@pytest.mark.parametrize("separator", "\t,;")
def test_cells_that_are_properly_quoted_stay_whole(saved, separator):
    notes = [
        "two\nlines",
        f"a{separator}b",
        'a "b"',
        f"{separator}a",
        "\nb",
        "c\n",
        f"d{separator}",
    ]
    notes += [separator, "\n", "\nd\n", "e\\"]
    table = pd.DataFrame({"id": list("abcdefghijk"), "note": notes, "age": "5"})
    cells = read_cells(saved(table.to_csv(sep=separator, index=False)))
    assert cells["note"].tolist() == list(map(text.tidy, notes))


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_sentences_in_a_cell_of_several_lines_are_not_rows(saved, quoting):
    table = pd.DataFrame({"id": ["a", "b"], "note": ["frozen, twice\nsmall, pale, dry", "c"]})
    cells = read_cells(saved(table.to_csv(index=False, quoting=quoting)))
    assert cells["note"].tolist() == ["frozen, twice small, pale, dry", "c"]
    with pytest.raises(InputError, match="line 2: a cell starts with a quote"):
        read_cells(saved('id, note\na, "b\nc, 5"\n'))


def test_quotes_that_r_escapes_stay_in_their_cell(saved):
    cells = read_cells(saved('"id","note","age"\n"a","a \\"b\\" c, d",5\n'))
    assert cells.to_numpy().tolist() == [["a", 'a "b" c, d', "5"]]


def test_no_quote_makes_a_probe_vanish(saved):
    rows = [["probe", "S1", "gene"], ["cg1", 0.5, '"'], ["cg2", 0.25, '"'], ["cg3", 1, "A"]]
    assert read_matrix(saved(lines(*rows)), ["S1"])["S1"].tolist() == [0.5, 0.25, 1]


@pytest.mark.parametrize(
    ("heading", "probes"), [("probe", ["p1", "p2"]), ("ID_REF", ["1", "2"]), ("x", ["cg1", "cg2"])]
)
def test_genes_before_the_probes_are_not_their_ids(saved, heading, probes):
    rows = [["gene", heading, "S1"], ["TP53", probes[0], 0.5], ["EGFR", probes[1], 1]]
    assert list(read_matrix(saved(lines(*rows)), ["S1"]).index) == probes


def test_a_matrix_cut_anywhere_in_its_last_row_is_refused(saved):
    rows = [[f"cg{at}", 0.125, f"0.{at}5"] for at in range(10, 40)]
    whole = lines(["probe", "a", "b"], *rows)
    for lost in range(2, len(lines(rows[-1]))):
        with pytest.raises(InputError, match=r"(?=.*line 31).* cut"):
            read_matrix(saved(whole[:-lost]), ["a", "b"])
    assert read_matrix(saved(whole[:-1]), ["a", "b"]).loc["cg39", "b"] == np.float32(0.395)


def test_a_last_value_is_taken_for_cut_only_if_no_other_is_as_short(saved):
    betas = pd.DataFrame(np.random.default_rng(0).random((60, 12)).round(3)).add_prefix("s")
    above = betas.rename("cg{}".format).to_csv().rpartition(",")[0]
    with pytest.raises(InputError, match="seems cut"):
        read_matrix(saved(above + ",0"), list(betas))
    for end in ("0.72", "0.7", "0\n", "NA"):  # pandas drops trailing zeros
        assert len(read_matrix(saved(f"{above},{end}"), list(betas))) == 60


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,age,cg1,cg2,purity\n1,5,0.1,0.2,0.9\n2,0.1,0.2,0.9\n", "line 3: 4 cells"),
        (",visit,cg1,cg2\n1,2,0.1,0.2\n2,1,0.3,0.4\n", "columns 2 and 1 both fit"),
    ],
)
def test_samples_in_rows_are_neither_shifted_nor_swapped(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_matrix(saved(content), ["1", "2"])


def test_with_no_sheet_a_label_before_the_ids_is_not_taken_for_them(saved):
    path = saved("group,name,cg1,cg2\nx,a,0.1,0.2\nx,b,0.3,0.4\n")
    assert own_layout(path, "betas")[0] == ["a", "b"]


def test_with_no_sheet_a_probe_is_not_taken_for_the_header(saved):
    with pytest.raises(InputError, match="line 2 is the probe 'cg1'"):
        own_layout(saved(",,a,b\nTP53,cg1,0.1,0.2\nEGFR,cg2,0.3,0.4\n"), "betas")


def test_a_sheet_in_a_folder_is_no_sample(tmp_path):
    (tmp_path / "a.txt").write_text("cg1\t0.5\ncg2\t0.25\n")
    (tmp_path / "samples.tsv").write_text("sample\tage\na\t5\n")
    assert own_layout(tmp_path, "betas")[0] == ["a"]


def test_samples_in_rows_may_be_cut_too(saved):
    whole = lines(["id", *map("cg{}".format, range(30))], ["a", *[0.125] * 30])
    assert len(read_matrix(saved(whole[:-1]), ["a"])) == 30
    with pytest.raises(InputError, match="seems cut"):
        read_matrix(saved(whole[:-2]), ["a"])


def test_a_first_column_of_measurements_gives_way_to_the_one_headed_as_ids(saved):
    assert list(read_cells(saved("MLH1,sample\n13.6,a\n20,b\n"))) == ["sample", "MLH1"]
    assert list(read_cells(saved("mouse,age\n1.1,5\n1.10,6\n"))) == ["mouse", "age"]


def test_row_numbers_do_not_swap_samples_that_are_numbered_too(saved):
    path = saved('"","subject","group"\n"1",2,"a"\n"2",1,"b"\n')
    with pytest.raises(InputError, match="'subject', which has the same in another order"):
        read_sheet(path)
    assert read_sheet(path, "subject").table["group"].to_dict() == {"1": "b", "2": "a"}


def test_a_first_column_with_gaps_gives_way_to_the_one_headed_as_ids(saved):
    assert list(read_cells(saved("note,sample\nx,a\n,b\n"))) == ["sample", "note"]


def test_betas_just_outside_their_range_are_clipped_and_marked(saved):
    path = saved(lines(["probe", "a", "b"], ["cg1", -0.002, 1.01], ["cg2", -0.01, 0.5]))
    assert read_matrix(path, ["a", "b"]).to_numpy().tolist() == [[0, 1], [0, 0.5]]
    assert read_matrix(path, ["a", "b"], "clipped").to_numpy().sum() == 3
    with pytest.raises(InputError, match=r"first outside: -0\.011"):
        read_matrix(saved(lines(["probe", "a"], ["cg1", -0.011])), ["a"])


@pytest.mark.parametrize("end", ["", "# a comment needs the slower parser\n"])
@pytest.mark.parametrize("heading", ["a_pval", "Detection"])
def test_a_bound_on_a_p_value_is_the_largest_that_it_allows(saved, heading, end):
    cells = {
        "<1E-16": 1e-16,
        "< 0,01": 0.01,
        "≤0.001": 0.001,
        ">0.01": 1,
        "0.75": 0.75,
        "<NA>": np.nan,
    }
    rows = ([f"cg{at}", 0.5, cell] for at, cell in enumerate(cells))
    found = read_matrix(saved(lines(["probe", "a", heading], *rows) + end), ["a"], "detection")
    np.testing.assert_array_equal(found["a"], np.float32(list(cells.values())))
    with pytest.raises(InputError, match=r"'<0\.1' is not a number"):
        read_matrix(saved(lines(["probe", "a", heading], ["cg1", "<0.1", 0])), ["a"])


@pytest.mark.parametrize(
    ("header", "ids", "absent"),
    [
        (["1", "20"], ["1.0", "20.0"], None),
        (["1.0", "20.0"], ["1", "20"], None),
        (["1", "1.0"], ["1", "1.0"], None),
        (["1.1", "2"], ["1.10", "2"], "1.10"),
        (["7.0", "2"], ["007", "2"], "007"),
        (["1", "2"], ["1", "1.0"], "1.0"),
    ],
)
def test_an_id_saved_with_a_decimal_point_is_the_same_id(saved, header, ids, absent):
    path = saved(lines(["probe", *header], ["cg1", 0.25, 0.5], ["cg2", 1, 1.0]))
    if absent:
        with pytest.raises(InputError, match=f"no column in .*: '{absent}'"):
            read_matrix(path, ids)
    else:
        assert read_matrix(path, ids).loc["cg1"].tolist() == [0.25, 0.5]
