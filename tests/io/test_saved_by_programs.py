"""What R, pandas, spreadsheets and word processors add to a user's file."""

import io

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from openpyxl import Workbook

from methvar.analyses.enrichment.gmt import read_gene_sets
from methvar.analyses.methylight.qpcr import read_rows
from methvar.analyses.modules.network import read_network
from methvar.errors import InputError
from methvar.io.annotation.lists import read_list
from methvar.io.bed import read_bed
from methvar.io.matrix.blocks import matrix_blocks
from methvar.io.matrix.layout import read_layout
from methvar.io.sheet import read_sheet
from methvar.workflow.study.files import check_yaml


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file.csv"):
        if name.endswith(".xlsx"):
            table = pd.read_csv(io.StringIO(content))
            table.to_excel(tmp_path / name, index=False)
        else:
            (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return save


SHEET = "sample,group\nS1,a\nS2,a\nS3,b\n"


@pytest.mark.parametrize(
    "content",
    [
        '"","array","group"\n"1","S1","a"\n"2","S2","a"\n"3","S3","b"\n',
        '"sample" "group"\n"4" "S1" "a"\n"9" "S2" "a"\n"2" "S3" "b"\n',
        ",sample,group\n0,S1,a\n1,S2,a\n2,S3,b\n",
        ",sample,group\nS1,S1,a\nS2,S2,a\nS3,S3,b\n",
        "group,Sample ID\na,S1\na,S2\nb,S3\n",
        SHEET + "Total,3\n",
        SHEET + "NA,NA\n",
        SHEET + ",\nGroups as of May,\n",
        f"```\n{SHEET}```\n",
        SHEET.replace("S2,a", "S2\u200b,a\u200b"),
    ],
)
def test_a_sheet_keeps_its_ids_and_gains_no_samples(saved, content):
    table = read_sheet(saved(content)).table
    assert table.to_dict() == {"group": {"S1": "a", "S2": "a", "S3": "b"}}


def test_numbers_as_row_names_are_ids_where_no_other_column_is(saved):
    assert list(read_sheet(saved(",age,group\n1,50,a\n2,61,b\n")).table.index) == ["1", "2"]


def test_ids_may_follow_the_measurements(saved):
    path = saved("Epi,Fib,probe\n0.9,0.1,cg01\n0.2,0.8,cg02\n")
    assert read_sheet(path).table["Epi"].to_dict() == {"cg01": "0.9", "cg02": "0.2"}
    assert read_rows(path).table.columns[0] == "probe"


def test_a_row_typed_with_spaces_is_no_footnote(saved):
    assert "Ann normal female" in read_sheet(saved(SHEET + "Ann normal female\n")).table.index


def test_autocorrected_marks_do_not_split_a_group(saved):
    sheet = read_sheet(saved("id,g\nA,Crohn's 1-2\nB,Crohn’s 1–2\nC,Crohn's 1-2\n"))
    assert set(sheet.levels("g")) == {"Crohn's 1-2"}


def test_a_merged_label_belongs_to_each_of_its_rows(tmp_path):
    book = Workbook()
    for row in [["id", "group"], ["A", "x"], ["B"], ["C", "y"], ["D", "y"], ["E"]]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "s.xlsx")
    assert list(read_sheet(tmp_path / "s.xlsx").column("group").fillna("")) == [*"xxyy", ""]


@pytest.mark.parametrize(
    ("cells", "bmi", "expected"),
    [
        (["1\xa0200", "850", "35\xa0000"], "20,5", [1200, 850, 35000]),
        (["1.200", "850", "35.000"], "20,5", [1200, 850, 35000]),
        (["1.200", "850", "35.000"], "20.5", [1.2, 850, 35]),
        (["1,200", "850", "35,000.5"], "20", [1200, 850, 35000.5]),
        (["1.200", "8,5", "1.035.000"], "20", [1200, 8.5, 1035000]),
        (["1.200", "0.850", "35.000"], "20,5", [1.2, 0.85, 35]),
    ],
)
def test_thousands_marks_in_a_covariate_or_a_quantity(saved, cells, bmi, expected):
    path = saved("id;n;bmi\n" + "".join(f"S{at};{n};{bmi}\n" for at, n in enumerate(cells)))
    sheet = read_sheet(path)
    assert_allclose(sheet.numbers("n"), expected)
    assert_allclose(read_rows(path).amounts("n", 0), expected)


@pytest.mark.parametrize(
    ("end", "name"), [("", "m.xlsx"), ("\nValues are betas,,,\n", "m.csv"), ("\x1a", "m.csv")]
)
def test_matrix_in_a_workbook_or_above_a_note(saved, end, name):
    sheet = read_sheet(saved(SHEET))
    path = saved("probe,S1,S2,S3\ncg1,0.5,0.25,1\ncg2,0,0.75,\n" + end, name)
    [(probes, planes)] = matrix_blocks(read_layout(path, sheet))
    assert probes.to_pylist() == ["cg1", "cg2"]
    assert_allclose(planes["betas"], [[0.5, 0.25, 1], [0, 0.75, float("nan")]])


def test_lists_and_networks_in_workbooks(saved):
    assert list(read_list(saved("probe\ncg01\ncg02\n", "l.xlsx"))) == ["cg01", "cg02"]
    network = read_network(saved("from,to\nTP53,MDM2\n", "n.xlsx"))
    assert list(network.genes[network.edges[0]]) == ["MDM2", "TP53"]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('"","V1","V2","V3"\n"1","chr2",100,200\n"2","chr7",300,400\n', "b.csv"),
        ('"V1" "V2" "V3"\n"1" 2 100 200\n"2" 7 300 400\n', "b.txt"),
        (",0,1,2\n0,2,100,200\n1,7,300,400\n", "b.csv"),
        ("0\t1\t2\nchr2\t100\t200\nchr7\t300\t400\n", "b.bed"),
        ("2\t100\t200\t900\n7\t300\t400\t900\n", "b.bed"),
        ("chr2\t100\t200\nchr7\t300\t400\nTotal\t400\t600\n\nPeaks of the pilot\n", "b.bed"),
        ("chrom,start,end\nchr2,100,200\nchr7,300,400\n", "b.xlsx"),
    ],
)
def test_bed(saved, content, name):
    intervals = read_bed(saved(content, name), "hg19").to_numpy().tolist()
    assert intervals == [["chr2", 100, 200], ["chr7", 300, 400]]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('"","V1","V2","V3","V4"\n"1","a b","x","A","B"\n"2","c","y","C",NA\n', "g.csv"),
        ('"V1" "V2" "V3" "V4"\n"1" "a b" "x" "A" "B"\n"2" "c" "y" "C" ""\n', "g.txt"),
        ("0,1,2,3\na b,x,A,B\nc,y,C,\n", "g.csv"),
        ("V1,V2,V3,V4\na b,x,A,B\nc,y,C,\n", "g.xlsx"),
    ],
)
def test_gmt(saved, content, name):
    sets = read_gene_sets(saved(content, name)).groupby("set")["member"].agg(list)
    assert sets.to_dict() == {"a b": ["A", "B"], "c": ["C"]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("  betas: “b.tsv”", "curly quote"),
        ("  betas:\xa0b.tsv", "non-breaking"),
        ("\xa0\xa0betas: b.tsv", "non-breaking"),
        ("  betas: b.tsv\xa0", "non-breaking"),
        ("  – age", "long dash"),
        ('  betas: "C:\\Users\\b.tsv"', "backslash"),
    ],
)
def test_a_config_from_a_word_processor_gets_its_line_and_cause(saved, line, cause):
    with pytest.raises(InputError, match=f"line 2: a {cause}"):
        check_yaml(saved(f"cohorts:\n{line}\nseed: 1\n", "c.yaml"))
