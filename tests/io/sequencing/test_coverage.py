import gzip

import numpy as np
import pandas as pd
import pytest

from methvar.errors import InputError
from methvar.io.sample_files import find_coverage_files
from methvar.io.sequencing.bismark import check_coverage_files, read_coverage
from methvar.io.sequencing.fractions import read_fractions
from methvar.io.sequencing.sites import Axis
from methvar.io.sheet import Sheet
from tests.io.builders import pileup
from tests.shared import SHARED, needs_shared

CLEAN = "chr1\t100\t100\t25\t5\t15\nchr1\t200\t200\t100\t9\t0\nchrX\t50\t50\t0\t0\t10\n"
FROM_ZERO = "chr1\t99\t100\t25\t5\t15\nchr1\t199\t200\t100\t9\t0\nchrX\t49\t50\t0\t0\t10\n"
MERGED = "chr1\t100\t101\t25\t5\t15\nchr1\t200\t201\t100\t9\t0\nchrX\t50\t51\t0\t0\t10\n"


def written(folder, content, name="a.cov"):
    data = content.encode()
    (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return folder / name


def named(sample, axis):
    return dict(zip(axis.table(sample.sites).index, sample.fractions.tolist(), strict=True))


def read(path, min_coverage=10, build=None):
    axis = Axis(build)
    sample = read_coverage(path, min_coverage, axis)
    return named(sample, axis), sample.low_coverage


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CLEAN, "a.cov.gz"),
        (CLEAN.replace("chr", ""), "a.cov"),
        (CLEAN.replace("\t25\t", "\t0.25\t").replace("\t100\t9", "\t1\t9"), "a.cov"),
        ("\ufeff" + CLEAN.replace("\n", "\r\n\r\n").replace("\t", ","), "a.cov"),
        ("chr\tstart\tend\tpercent\tC\tT\n" + CLEAN, "a.cov"),
        (FROM_ZERO, "a.bismark.zero.cov"),
        (MERGED, "a.CpG_report.merged_CpG_evidence.cov"),
    ],
)
def test_forms_of_a_file_give_the_same_values(tmp_path, content, name):
    assert read(written(tmp_path, content, name)) == ({"chr1:100": 0.25, "chrX:50": 0}, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no sites"),
        (FROM_ZERO, "zero-based"),
        ("track type=bedGraph\nchr1\t99\t100\t25\n", "bedGraph"),
        ("chr1\t100\t+\t5\t15\tCG\tCGA\n", "cytosine report"),
        (CLEAN + "chr2\t5\t5\t25\t5\t20\n", "line 4.*not the share"),
        (CLEAN + "chr2\t5\t6\t25\t5\t15\n", "line 4.*past its start"),
        (CLEAN + "chr2\t5\t5\t25\t-5\t15\n", "line 4.*count of reads"),
        (CLEAN + "<b>2\t5\t5\t25\t5\t15\n", "line 4.*not a chromosome"),
        (CLEAN + "chr2\t0\t0\t25\t5\t15\n", "line 4.*from 1"),
        (CLEAN + "chr2\t5\t5\t25", "line 4.*whole"),
        (CLEAN + "1\t100\t100\t25\t5\t15\n", "chr1:100 more than once"),
        (CLEAN + "chr21\t48000000\t48000000\t25\t5\t15\n", "another build"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(written(tmp_path, content), build="hg38")


def test_merged_and_single_strands_do_not_mix(tmp_path):
    files = [written(tmp_path, CLEAN), written(tmp_path, MERGED, "b.merged_CpG_evidence.cov")]
    with pytest.raises(InputError, match="one form"):
        check_coverage_files(files)


@pytest.mark.parametrize("seed", range(5))
def test_random_rows_in_any_order_are_read_back(tmp_path, seed):
    random = np.random.default_rng(seed)
    chrom, pos = random.choice(["1", "10", "X", "M", "Un_1"], 200), random.permutation(200) + 1
    rows = list(zip(chrom, pos, *random.integers(1, 12, (2, 200)), strict=True))
    content = "".join(f"{c}\t{p}\t{p}\t{100 * m / (m + u):.1f}\t{m}\t{u}\n" for c, p, m, u in rows)
    truth = {f"chr{c}:{p}": m / (m + u) for c, p, m, u in rows if m + u >= 10}
    assert read(written(tmp_path, content)) == (pytest.approx(truth), 200 - len(truth))


def test_files_go_to_the_longest_id_or_follow_the_sheet(tmp_path):
    names = ["S1_bismark_bt2.bismark.cov.gz", "S10.cov", "S1_b.cov"]
    for name in names:
        written(tmp_path, CLEAN, name)
    ids = ["S1", "S10", "S1_b"]

    def found(samples, **columns):
        sheet = Sheet(pd.DataFrame(columns, samples, dtype="str"), "sheet.csv")
        return [file.name for file in find_coverage_files(tmp_path, sheet, samples).values()]

    assert found(ids) == names
    assert found(ids, File=names[::-1]) == names[::-1]
    for samples, columns, cause in [
        (["S1"], {}, "several files"),
        (["S2"], {}, "no coverage file for 'S2'"),
        (["S1"], {"file": "absent.cov"}, "names no file"),
        (ids, {"file": "S10.cov"}, "repeats"),
    ]:
        with pytest.raises(InputError, match=cause):
            found(samples, **columns)


def test_a_matrix_is_matched_by_id_and_checked(tmp_path):
    def fractions(content):
        axis, path = Axis(None), written(tmp_path, content, "m.csv")
        return [named(one, axis) for one in read_fractions(path, ["a", "b"], axis, tmp_path)]

    found = fractions("chr;position;b;a\n2;7;0,5;NA\n1;9;1;0,25\n")
    assert found == [{"chr1:9": 0.25}, {"chr1:9": 1, "chr2:7": 0.5}]
    for content, cause in [
        ("chr,pos,a,b\n1,9,0,75\n", "line 2.*percentages"),
        ("chr,start,end,a,b\n1,8,9,0,1\n", "counts from 1"),
        ("chr,pos,a,c\n1,9,0,1\n", "no column for 'b'"),
        (CLEAN, "give their folder"),
    ]:
        with pytest.raises(InputError, match=cause):
            fractions(content)


@needs_shared
def test_real_files_agree_with_their_own_percentages():
    files = list((SHARED / "data" / "resources").glob("*.cov*"))
    assert files
    for file in files:
        rows = pd.read_csv(file, sep="\t", header=None)
        kept = rows[rows[4] + rows[5] >= 2]
        truth = dict(zip(kept[0] + ":" + kept[1].astype(str), kept[3] / 100, strict=True))
        assert read(file, 2) == (pytest.approx(truth), len(rows) - len(kept))


PILEUP = [
    (0, "h", "+", 4, 11, 5),
    (0, "m", "+", 5, 11, 4),
    (1, "m", "-", 10, 0, 0),
    (4, "a", "+", 30, 0, 0),
    (8, "m", "+", 9, 0, 0),  # its failed calls and deletions are no coverage
]


@pytest.mark.parametrize("space", ["\t", " "])
@pytest.mark.parametrize("header", ["", "chrom\tchromStart\tchromEnd\tname\n"])
def test_bedmethyl_gives_5mc_over_the_valid_calls_counted_from_one(tmp_path, space, header):
    path = written(tmp_path, header + pileup(*PILEUP, space=space), "a.bed.gz")
    assert read(path) == ({"chr1:1": 0.25, "chr1:2": 1}, 1)


def test_a_site_of_several_motifs_or_strands_counts_once(tmp_path):
    rows = [(5, "C,CG,0", "-", 0, 1, 0), (5, "C,CG,0", "+", 6, 6, 0), (5, "C,CGCG,2", "+", 6, 6, 0)]
    assert read(written(tmp_path, pileup(*rows), "a.bed")) == ({"chr1:6": 0.5}, 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pileup(*PILEUP, PILEUP[1]), "chr1:1 more than once"),
        (pileup(PILEUP[0], PILEUP[3]), "'h', 'a', and no 5mC"),
        (pileup((0, "m,m,C", ".", 5, 5, 0)), "no 5mC"),
        (pileup(*PILEUP, (20, "m", ".", 5, 5, 0)), r"line 6: '\.' is not \+ or -"),
        (pileup(*PILEUP).replace("\t5\t11\t4", "\t5\t1\t4"), "line 2: '20' is not the sum"),
        (pileup(*PILEUP, space=" ")[:-9], "line 5: .* is cut"),
        ("chr1\t0\t1\t.\t9\t+\t0\t1\t0,255,0\t9\t50\n", "11 columns"),
    ],
)
def test_bad_bedmethyl_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(written(tmp_path, content, "a.bed"))


@pytest.mark.parametrize(
    "other", [CLEAN, pileup((0, "m", ".", 5, 5, 0)), pileup((0, "C", "+", 5, 5, 0))]
)
def test_a_cohort_has_one_kind_of_count(tmp_path, other):
    files = [written(tmp_path, pileup(*PILEUP), "a.bed"), written(tmp_path, other, "b.bed")]
    with pytest.raises(InputError, match="one form"):
        check_coverage_files(files)


def test_bed_files_are_samples_unless_bismarks_lie_beside_them(tmp_path):
    sheet = Sheet(pd.DataFrame({"group": ["a"]}, ["1.0"]), "sheet")
    for name in ("1_pileup.bed.gz", "1.bismark.cov"):
        path = written(tmp_path, "", name)
        assert find_coverage_files(tmp_path, sheet, ["1.0"]) == {"1.0": path}
