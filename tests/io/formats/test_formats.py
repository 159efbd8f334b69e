"""R's files, Parquet, workbooks and zips. The scripts in tests/io/saved wrote the fixtures."""

import gzip
import io
import pickle
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from methvar import digests
from methvar.cli.init import own_config
from methvar.errors import InputError
from methvar.io import reader
from methvar.io.cells import read_cells
from methvar.io.formats import frames, opening, r_data
from methvar.workflow.study.load import load_study
from tests.io.builders import BETAS, SAVED, assert_same, read_matrix

SHEET = {
    "sample": ["S1", "S10", "S2", "Sé3"],
    "group": ["b", "b", "", "a"],
    "age": ["52", "", "100000", "61"],
    "dose": ["0.5", "203953210001", "", "1.234"],
    "smoker": ["TRUE", "FALSE", "", "TRUE"],
    "day": ["2020-01-31", "", "1969-12-31", "2021-06-01"],
    "time": ["2020-01-31 10:30:00", "2020-07-01", "", ""],
    "chip": ["203953210001", "", "203953210002", "7"],
    "plate": ["1", "", "10", "2"],
    "note": ["café", "", '"5 a b', ""],
}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "name",
    [
        *(f"{own}.rds" for own in ("matrix", "turned", "frame", "tibble", "data_table", "list")),
        *("characters.rds", "workspace.RData", "matrix.parquet", "matrix.xls"),
    ],
)
def test_a_matrix_is_the_same_in_every_format(name, monkeypatch):
    monkeypatch.setattr(frames, "FOR_TRANSFER", 20)
    assert_same(read_matrix(SAVED / name), BETAS)
    assert_same(read_matrix(SAVED / name, ["S2", "S1"]), BETAS[["S2", "S1"]])


@pytest.mark.parametrize("name", ["sheet.rds", "list.rds", "workspace.RData", "sheet.parquet"])
def test_typed_columns_become_the_text_that_r_shows(name):
    assert read_cells(SAVED / name).to_dict("list") == SHEET


def test_an_xls_sheet_has_its_merged_cells_dates_and_errors():
    assert read_cells(SAVED / "sheet.xls").to_dict("list") == {
        "sample": ["S1", "7", "Sé3"],
        "group": ["a", "a", "b"],
        "age": ["52", "47.5", "#DIV/0!"],
        "smoker": ["True", "False", ""],
        "day": ["2020-01-31", "", ""],
    }


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("two.rda", "several tables: 'betas', 'm_values'.*saveRDS"),
        ("s4.rds", r"class GenomicRatioSet.*saveRDS\(minfi::getBeta\(x\)"),
        ("unnamed.rds", "lacks column names"),
        ("nested.rds", "'drugs' hold lists"),
        ("no_table.rds", r"no matrix or data frame, only 'x\$rank"),
    ],
)
def test_other_r_objects_are_refused_with_the_way_out(name, message):
    with pytest.raises(InputError, match=message):
        read_matrix(SAVED / name)


@pytest.mark.parametrize(("limit", "message"), [("MAX_BYTES", "Parquet"), ("MAX_STRINGS", "text")])
def test_an_r_file_past_a_limit_is_not_parsed(monkeypatch, limit, message):
    r_data.forget()
    monkeypatch.setattr(r_data, limit, 5)
    with pytest.raises(InputError, match=f"holds over.*{message}"):
        read_matrix(SAVED / "matrix.rds")


@pytest.mark.parametrize("name", ["data_table.rds", "matrix.rds", "matrix.parquet", "matrix.xls"])
def test_a_cut_file_is_refused(tmp_path, name):
    content = (SAVED / name).read_bytes()
    for size in np.random.default_rng(0).integers(1, min(len(content), 1500), 15):
        (tmp_path / f"{size}{name}").write_bytes(content[:size])
        with pytest.raises(InputError):
            read_matrix(tmp_path / f"{size}{name}")


@pytest.mark.parametrize(
    "saved",
    [
        lambda betas: betas,
        lambda betas: betas.rename_axis("probe").astype("Float64"),
        lambda betas: betas.reset_index(names="probe").set_axis([5, 3, 9]),
        lambda betas: betas.set_axis(pd.CategoricalIndex(betas.index)).astype("str"),
        lambda betas: betas.T,
        lambda betas: betas.T.assign(sex="F").reset_index(names="sample").set_axis([5, 3, 9, 1]),
    ],
)
def test_parquet_from_pandas(tmp_path, saved):
    saved(BETAS).to_parquet(tmp_path / "betas", row_group_size=2)
    assert_same(read_matrix(tmp_path / "betas"), BETAS)


def test_ids_that_pandas_only_describes_are_read(tmp_path):
    ids = pd.RangeIndex(11, 18, 2, name="sample")
    pd.DataFrame({"age": [np.nan, 3, 4, 5.5]}, ids).to_parquet(tmp_path / "sheet")
    cells = read_cells(tmp_path / "sheet")
    assert cells.to_dict("list") == {"sample": list(map(str, ids)), "age": ["", "3", "4", "5.5"]}
    BETAS.T.set_axis(ids).to_parquet(tmp_path / "betas")
    assert_same(read_matrix(tmp_path / "betas", ["15"]), BETAS[["S2"]].set_axis(["15"], axis=1))


def test_a_matrix_saved_without_its_row_names_is_told_so(tmp_path):
    BETAS.to_parquet(tmp_path / "betas", index=False)
    with pytest.raises(InputError, match="no column of probe ids"):
        read_matrix(tmp_path / "betas")


def test_readers_of_text_get_a_typed_table_as_text():
    assert list(reader.lines(SAVED / "matrix.rds"))[::2] == [
        "\tS1\tS10\tS2\tSé3",
        "cg2\t0.5\t\t0\t1",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("data/betas.csv", BETAS.to_csv().encode("cp1252")),
        ("betas.csv.gz", gzip.compress(BETAS.to_csv().encode())),
        ("betas.rds", (SAVED / "matrix.rds").read_bytes()),
        ("betas.xls", (SAVED / "matrix.xls").read_bytes()),
    ],
    ids=lambda own: own if isinstance(own, str) else "",
)
def test_a_zip_of_one_table_is_that_table(tmp_path, name, content):
    clutter = ["data/", "__MACOSX/data/._betas.csv", "data/.DS_Store", "Thumbs.db", "README.txt"]
    archive = zipped(tmp_path / "a.zip", dict.fromkeys(clutter, "") | {name: content})
    assert_same(read_matrix(archive), BETAS)


def test_other_zips_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"zip of 'a\.csv', 'b\.csv'.*Unpack"):
        read_matrix(zipped(tmp_path / "a.zip", {"a.csv": "", "b.csv": ""}))
    monkeypatch.setattr(opening, "_SLACK", 0)
    for content in (b"a\tb\n" * 10**5, b"X\n\0\0\0\3" + bytes(10**6)):
        with pytest.raises(InputError, match="expands over 100-fold"):
            read_matrix(zipped(tmp_path / "a.zip", {"a": content}))


def test_text_named_as_a_workbook_is_text(tmp_path):
    BETAS.to_csv(tmp_path / "betas.xls", sep="\t")
    assert_same(read_matrix(tmp_path / "betas.xls"), BETAS)


@pytest.mark.parametrize("start", ["PAR1\t", "PAR1\r\n", "FEA1\n"])
def test_text_that_starts_like_a_signature_is_text(tmp_path, start):
    (tmp_path / "genes").write_text(start + "TP53\n")
    assert opening.format_of(tmp_path / "genes") == "text"


def test_init_asks_for_the_sheet_that_an_r_file_lacks():
    with pytest.raises(InputError, match="Name a matrix and its sample sheet"):
        own_config([str(SAVED / "matrix.rds")], None, None)


def test_an_r_file_is_checked_again_only_after_a_change(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(digests, "_SETTLED_NS", 0)
    parses, whole = [], opening.whole
    monkeypatch.setattr(opening, "whole", lambda *given: parses.append(given) or whole(*given))
    cohort = {"betas": str(SAVED / "matrix.rds"), "samples": "sheet.csv"}

    def check(samples):
        pd.DataFrame({"sample": samples, "group": "a"}).to_csv("sheet.csv", index=False)
        load_study({"cohorts": {"checked_once": dict(cohort)}})

    r_data.forget()
    check(BETAS.columns)
    check(BETAS.columns)
    assert len(parses) == 1
    for _ in range(2):
        with pytest.raises(InputError, match="have no column"):
            check([*BETAS.columns, "absent"])
    assert len(parses) == 3


def write_tar(path):
    with tarfile.open(path, "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("MANIFEST.txt"), io.BytesIO())


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        ("a", lambda path: BETAS.to_feather(path), "Feather.*read_feather"),
        ("a", lambda path: path.write_bytes(pickle.dumps(BETAS)), "pickle.*read_pickle"),
        ("a.npy", lambda path: np.save(path, BETAS), "NumPy"),
        ("a.npz", lambda path: np.savez(path, BETAS), "NumPy"),
        ("a", lambda path: BETAS[["S1"]].to_stata(path), "Stata"),
        ("a", lambda path: BETAS[["S1"]].to_stata(path, version=118), "Stata"),
        ("a", write_tar, "tar archive.*Unpack"),
        ("a", lambda path: path.write_bytes(b"\x89HDF\r\n\x1a\n"), "HDF5.*anndata"),
        ("a", lambda path: path.write_bytes(gzip.compress(b"BAM\1")), "BAM.*modkit pileup"),
        ("a.ods", lambda path: zipped(path, {"mimetype": ""}), "OpenDocument.*xlsx"),
    ],
)
def test_a_format_that_is_not_read_is_named(tmp_path, name, write, message):
    write(tmp_path / name)
    for read in (read_matrix, read_cells):
        with pytest.raises(InputError, match=message):
            read(tmp_path / name)


def workbook(path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def test_a_formula_with_no_saved_value_is_refused_by_cell(tmp_path):
    rows = [["probe", "S1", "S2"], ["cg1", 0.5, 0.25], ["cg2", 0.5, "=B3/2"]]
    for read in (read_cells, lambda path: read_matrix(path, ["S1", "S2"])):
        with pytest.raises(InputError, match="cell C3: a formula has no saved value"):
            read(workbook(tmp_path / "a.xlsx", rows))
    with pytest.raises(InputError, match="cell B3"):  # which XlsxWriter saves as 0
        read_cells(SAVED / "formula.xlsx")


def test_formulas_with_values_and_those_outside_the_table_are_no_obstacle(tmp_path):
    rows = [["=TODAY()"], ["sample", "age"], ["S1", "=1-1"], ["S2", '=""'], ["Total", "=B3+B4"]]
    with zipfile.ZipFile(workbook(tmp_path / "a.xlsx", rows)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    as_excel_saves = {
        ' fullCalcOnLoad="1"': "",
        "1-1</f><v />": "1-1</f><v>0</v>",
        'r="B4"><f>""</f><v />': 'r="B4" t="str"><f>""</f><v></v>',
    }
    for old, new in as_excel_saves.items():
        parts = {n: xml.replace("<v></v>", "<v />").replace(old, new) for n, xml in parts.items()}
    assert read_cells(zipped(tmp_path / "b.xlsx", parts))["age"].tolist() == ["0", ""]
