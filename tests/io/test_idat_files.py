"""Illumina sample sheets, and matching their samples to constructed IDAT files."""

import numpy as np
import pytest
from openpyxl import Workbook

from methvar.errors import InputError
from methvar.io.idat_files import check_chips, find_idats, sheet_of_folder
from methvar.io.sheet import read_sheet
from tests.simulated_arrays import write_pair

A, B = "5723646052_R01C01", "5723646052_R02C01"
TOP = "[Header]\nInvestigator Name,Zoë\nProject Name,a;b\nDate,3/18/2012\n\n[Data]\n"
DATA = (
    "Sample_Name,Pool_ID,Sentrix_ID,Sentrix_Position\na,,5723646052,R01C01\nb,,5723646052,R02C01\n"
)
DIALECTS = [("", ","), ("", ";"), ("", "\t"), ('"', ","), ('"', ";"), ('"', "\t")]


def array(stem, size=3, gzipped=False):
    return write_pair(stem, np.arange(size), np.ones((2, size)), gzipped=gzipped)


def sheet(folder, content=TOP + DATA):
    (folder / "sheet.csv").write_bytes(content.encode())
    return read_sheet(folder / "sheet.csv")


def test_illumina_sheets_as_saved_equal_the_plain_table(tmp_path):
    expected, rng = sheet(tmp_path, DATA).table, np.random.default_rng(1)
    for _ in range(40):
        top = [f"key {n},value" if n % 2 else f"key {n}" for n in range(rng.integers(12))]
        lines = ["[Header]", *top, "[Manifests]", "A,x.bpm", "[Data]", *DATA.splitlines()]
        lines += ["[Notes]", "rerun,b"] * rng.integers(2)
        width, (quote, mark) = rng.choice([0, 4, 9]), DIALECTS[rng.integers(len(DIALECTS))]
        rows = [line.split(",") + [""] * (width - line.count(",") - 1) for line in lines]
        lines = [mark.join(quote + cell + quote for cell in row) for row in rows]
        assert sheet(tmp_path, rng.choice(["\n", "\r", "\r\n"]).join(lines)).table.equals(expected)


def test_illumina_sheet_in_a_workbook(tmp_path):
    book = Workbook()
    for line in (TOP + DATA).splitlines():
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(tmp_path / "s.xlsx")
    assert read_sheet(tmp_path / "s.xlsx").table.equals(sheet(tmp_path).table)


def test_errors_count_lines_from_the_top_of_the_file(tmp_path):
    with pytest.raises(InputError, match="lines 8 and 9"):
        sheet(tmp_path, TOP + DATA.replace("\nb,", "\na,"))


@pytest.mark.parametrize(
    "content",
    [
        TOP + DATA,
        DATA.replace("Sentrix_ID,Sentrix_Position", "Slide,Array").replace("R0", "r0"),
        DATA.replace("Sentrix_ID,Sentrix_Position", "SentrixBarcode_A,SentrixPosition_A"),
        DATA.replace("52,", "52.0,"),
        f"id,Basename\na,C:\\scans\\{A}\nb,/gone/GSM12_{B}_Grn.idat.gz\n",
        "id,group\nGSM1,x\nGSM12,y\n",
        f"id,group\n{A},x\nGSM12_{B},y\n",
    ],
)
def test_ways_to_name_an_array(tmp_path, content):
    pairs = [array(tmp_path / f"GSM1_{A}"), array(tmp_path / "x/y" / f"GSM12_{B}", gzipped=True)]
    array(tmp_path / f"._GSM1_{A}")
    array(tmp_path / f"GSM1_{A}", gzipped=True)
    array(tmp_path / "GSM123_5723646052_R03C01")
    assert list(find_idats(tmp_path, sheet(tmp_path, content)).values()) == pairs


def test_linked_folders_are_searched_once(tmp_path):
    for stem in (A, B):
        array(tmp_path / "scans" / stem)
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "chip").symlink_to(tmp_path / "scans")
    (tmp_path / "scans" / "loop").symlink_to(tmp_path / "study")
    assert list(find_idats(tmp_path / "study", sheet(tmp_path))) == ["a", "b"]


def test_a_basenames_folder_decides_between_rescans(tmp_path):
    _, second = (array(tmp_path / scan / A) for scan in ("scan1", "scan2"))
    assert find_idats(tmp_path, sheet(tmp_path, f"id,Basename\na,/x/scan2/{A}\n")) == {"a": second}


@pytest.mark.parametrize(
    ("stems", "content", "message"),
    [
        ([], DATA, "hold no files that end in _Grn.idat"),
        ([A], DATA, f"no IDATs for 1 of the 2 samples: 'b'.*tried were '{B}', 'b'"),
        ([A, B], DATA.replace("5723646052", "5.72E+09"), r"rounded.*'5.72E\+09'.*'Sentrix_ID'"),
        ([A, B, f"again/{A}"], DATA, "sample 'a': it matches several arrays.*again"),
        ([A, B, "a"], DATA, "sample 'a': it matches several arrays"),
        ([A, B], DATA.replace("R02", "R01"), "'a', 'b' all match"),
    ],
)
def test_refused_matches(tmp_path, stems, content, message):
    for stem in stems:
        array(tmp_path / stem)
    with pytest.raises(InputError, match=message):
        find_idats(tmp_path, sheet(tmp_path, content))


def test_missing_channels_are_named_together(tmp_path):
    array(tmp_path / A)[1].unlink()
    array(tmp_path / B)[0].unlink()
    with pytest.raises(InputError, match=r"(?s)'a'.*no _Red\.idat.*'b'.*no _Grn\.idat"):
        find_idats(tmp_path, sheet(tmp_path))


def test_chip_types(tmp_path):
    sizes = {"early": 1_032_279, "late": 1_051_815, "old": 55_300, "part": 3}
    early, late, old, part = (array(tmp_path / name, size) for name, size in sizes.items())
    assert check_chips({"a": early, "b": late}) == "epic"
    assert check_chips({"a": part}) is None
    with pytest.raises(InputError, match=r"epic \('a', 'b'\); 27k \('c'\)"):
        check_chips({"a": early, "b": late, "c": old})
    with pytest.raises(InputError, match="two files of one scan"):
        check_chips({"a": (early[0], late[1])})
    old[1].write_bytes(old[1].read_bytes()[:100_000])
    with pytest.raises(InputError, match=r"sample 'c'.*cut short"):
        check_chips({"c": old})


def test_sheet_of_a_folder(tmp_path):
    for stem in (A, f"GSM1_{B}"):
        array(tmp_path / stem)
    (tmp_path / "ages.csv").write_text("id,age\na,3\n")
    assert list(sheet_of_folder(tmp_path).table["position"]) == ["R01C01", "R02C01"]
    assert list(find_idats(tmp_path, sheet_of_folder(tmp_path))) == [A, f"GSM1_{B}"]
    sheet(tmp_path)
    assert list(sheet_of_folder(tmp_path).table.index) == ["a", "b"]
    (tmp_path / "plate2.csv").write_text(TOP + DATA)
    with pytest.raises(InputError, match="2 sample sheets"):
        sheet_of_folder(tmp_path)


def test_folder_whose_names_hold_no_barcode(tmp_path):
    pair = array(tmp_path / "liver 1")
    assert find_idats(tmp_path, sheet_of_folder(tmp_path)) == {"liver 1": pair}
