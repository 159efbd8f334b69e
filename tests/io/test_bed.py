"""BED files and lists of sites."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from methvar.errors import InputError
from methvar.io import reader
from methvar.io.bed import probes_in_sites, read_bed
from tests.shared import SHARED, needs_shared


def placed(sites):
    table = pd.DataFrame(sites, columns=["chrom", "pos"]).astype({"chrom": "str", "pos": "Int64"})
    return table.set_axis([f"cg{at}" for at in range(len(sites))])


@pytest.fixture
def file(tmp_path):
    def saved(content, name="sites.bed"):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    "content",
    [
        "chr1\t0\t100\nchrX\t100000\t100200\n",
        "1.0\t0.0\t1.00E+02\nX\t1.00000E+05\t1.00200E+05\nTotal\t100000\t100300\n",
        "1 0  100\r\n\r\nX 1e+05 100200",
        'browser position chr1\ntrack name="hg38 lifted" db=hg19\nchr1\t0\t100\n'
        "track name=b\n# note\nchrX\t100000\t100200\tpeak 1\n",
        '"chr","start","end"\n"chr1",0,100\n"23","100,000",100200\n',
        "chr1\t0\t100\t.\t0\t.\t5.2\t-1\t3.1\t50\nchrX\t100000\t100200\t.\t0\t.\t5\t-1\t3\t50\n",
    ],
    ids=["plain", "exponents", "spaces", "tracks", "csv", "narrowPeak"],
)
def test_intervals_however_they_are_saved(file, content):
    bed = read_bed(file(content), "hg19")
    assert bed.to_numpy().tolist() == [["chr1", 0, 100], ["chrX", 100000, 100200]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.hg38.bed", "chr1\t0\t9\n", "is in hg38, but the probes are in hg19"),
        ("a.bed", "track db=mm10\nchr1\t0\t9\n", "is in mm10"),
        ("a.bed", "chr17\t82000000\t82000100\n", "past the end of that chromosome in hg19"),
        ("a.bed", "track name=a\n", "holds no intervals"),
        ("a.bed", "chr1\t0\t9\nchr1\t5\n", "line 2: .* is not an interval"),
        ("a.bed", "chr1\tx\t9\nchr1\t5\t9\n", "line 1: 'x' is not an interval's start"),
        ("a.bed", "chr1\t9\t5\n", "line 1: .* ends before it starts"),
    ],
)
def test_wrong_files_are_refused(file, name, content, message):
    with pytest.raises(InputError, match=message):
        read_bed(file(content, name), "hg19")


def test_line_numbers_run_across_blocks(file, monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK", 100)
    assert len(read_bed(file("chr1\t0\t9\n" * 30), None)) == 30
    with pytest.raises(InputError, match="line 31"):
        read_bed(file("chr1\t0\t9\n" * 30 + "chr1\t9\t0\n"), None)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from("12"), st.integers(0, 20), st.integers(0, 9)), min_size=1)
)
def test_overlap_equals_the_definition(tmp_path_factory, intervals):
    path = tmp_path_factory.getbasetemp() / "intervals.bed"
    path.write_text("".join(f"{c}\t{start}\t{start + size}\n" for c, start, size in intervals))
    sites = [(f"chr{chrom}", pos) for chrom in "123" for pos in range(1, 31)]
    expected = [
        any(chrom == f"chr{c}" and start < pos <= start + size for c, start, size in intervals)
        for chrom, pos in sites
    ]
    found = probes_in_sites(path, placed([*sites, (None, None)]), "hg19")
    assert found.tolist() == [*expected, False]


def test_a_list_of_probes_needs_no_positions(file):
    table = pd.DataFrame(index=["cg1", "cg2_TC11", "cg3"])
    for content in ("cg2\ncg3_BC21\n", "TargetID,47,48\ncg2,0,1\ncg3,2,5\n"):
        assert probes_in_sites(file(content), table, None).tolist() == [False, True, True]
    with pytest.raises(InputError, match="matches no probe"):
        probes_in_sites(file("cg7\n"), table, None)
    with pytest.raises(InputError, match="no positions"):
        probes_in_sites(file("chr1\t0\t9\n"), table, None)


def test_unknown_chromosome_names_are_refused(file):
    with pytest.raises(InputError, match="Write them as chr1 or 1"):
        probes_in_sites(file("NC_000001.10\t0\t9\n"), placed([("chr1", 5)]), "hg19")


@needs_shared
def test_real_islands_hold_the_probes_that_illumina_puts_in_them(tmp_path):
    folder = SHARED / "data" / "annotation"
    islands = folder / "cpg_islands_hg19.bed.gz"
    table = pd.read_csv(folder / "hm450_hg19.tsv.gz", sep="\t", index_col=0, nrows=20_000)
    inside = probes_in_sites(islands, table, "hg19")
    assert (inside == (table["island_relation"] == "Island")).mean() > 0.995
    assert len(read_bed(islands, "hg19")) == 28_691
    peaks = SHARED / "data" / "resources" / "Gm12878_Ezh2_hg19.narrowPeak.gz"
    assert read_bed(peaks, "hg19").iloc[0].tolist() == ["chr1", 860062, 860382]
    (tmp_path / "islands.bed.gz").symlink_to(islands)
    with pytest.raises(InputError, match="past the end"):
        read_bed(tmp_path / "islands.bed.gz", "hg38")
