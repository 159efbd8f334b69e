"""Matrices with several columns a sample, constructed and real."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from methvar.errors import InputError
from methvar.io import reader
from methvar.io.matrix import rows
from methvar.io.matrix.layout import source_of
from tests.io.builders import GEO, read
from tests.shared import needs_shared


@pytest.fixture
def load(tmp_path):
    def loaded(content, samples=("A", "B"), source="betas", aliases=None):
        (tmp_path / "m").write_text(content.replace("|", "\t"), encoding="utf-8")
        return read(tmp_path / "m", list(samples), source, aliases)

    return loaded


@pytest.mark.parametrize(
    "header",
    [
        "B|Detection Pval|A|Detection Pval",
        "B|Detection.Pval|A|Detection.Pval.1",
        "B|B_Detection_Pval|A|a detection p-value",
        "B.AVG_Beta|B.Detection Pval|A.AVG_Beta|A.Detection Pval",
        "B Beta|B detP|A Beta|A pval",
        "B|B.Detection|A|A.Detection",
    ],
)
def test_interleaved_p_values(load, header):
    _, planes, layout = load(f"ID_REF|{header}\ncg1|0.2|0|0.1|0.3\ncg2|NULL|1e-300|0.5|0.01\n")
    assert_allclose(planes["betas"], [[0.1, 0.2], [0.5, np.nan]])
    assert_allclose(planes["detection"], [[0.3, 0], [0.01, 0]])
    assert layout.left_out == []


REPORT = """[Header]
Normalization|none
[Sample Methylation Profile]
Index|TargetID|{}|CHR
1|cg1|0.8|900|100|800|7|2|{}|X
2|cg2|0.1|950|850|100|4|9|{}|1
[Control Probe Profile]
TargetID|ProbeID|A.Signal_Grn
STAINING|1|300
"""


def report(detection="Detection Pval", values=(0, 0.05)):
    names = ["AVG_Beta", "Intensity", "Signal_A", "Signal_B", "Avg_NBEADS_A", "Avg_NBEADS_B"]
    return REPORT.format("|".join(f"A.{name}" for name in [*names, detection]), *values)


@pytest.mark.parametrize("content", [report(), report("Detection", (1, 0.95))], ids=["p", "1 - p"])
def test_a_genomestudio_report_gives_betas_or_signals(load, content):
    probes, planes, layout = load(content, ["A"])
    assert (probes, layout.left_out) == (["cg1", "cg2"], ["Index", "CHR"])
    assert_array_equal(np.hstack(list(planes.values())), np.float32([[0.8, 0, 2], [0.1, 0.05, 4]]))
    planes = load(content, ["A"], "signals")[1]
    assert list(planes) == ["methylated", "unmethylated", "detection", "beads"]
    assert planes["methylated"].tolist() == [[800], [100]]


@pytest.mark.parametrize("name", ["Total", "SUM", "Grand total:", "mean"])
def test_a_summary_row_is_no_probe(load, name):
    probes, planes, _ = load(f"id|A\ncg1|0.75\nSUMO1|0.5\n{name}|1.25\n", ["A"])
    assert (probes, planes["betas"].tolist()) == (["cg1", "SUMO1"], [[0.75], [0.5]])
    signals = f"id|A.Signal_A|A.Signal_B\ncg1|100|200\n{name}|100|200\n"
    probes, planes, _ = load(signals, ["A"], "signals")
    assert (probes, planes["methylated"].tolist()) == (["cg1"], [[200]])


def test_samples_named_like_measures_stay_samples(load):
    names = ["fully methylated", "fully unmethylated", "islet_beta"]
    assert_allclose(load(f"id|{'|'.join(names)}\ncg1|1|0|0.5\n", names)[1]["betas"], [[1, 0, 0.5]])


def test_aliases_match_exactly_before_loosely(load):
    aliases = {"A": ["CD4-", "blood"], "B": ["CD4+", "blood"], "C": ["12 b"], "D": ["other"]}
    _, planes, layout = load(
        "id|CD4+|X12.B|CD4-|other\ncg1|0.2|0.3|0.1|1\n", "ABC", aliases=aliases
    )
    assert_allclose(planes["betas"], [[0.1, 0.2, 0.3]])
    assert layout.left_out == ["other"]


BETAS = "id|x|y\ncg1|0.1|0.2\n"
SIGNALS = "id|A.Signal_A|A.Signal_B|B.Signal_A|B.Signal_B\ncg1|100|200|300|400\n"
SERIES = (
    '!Series_title|"Constructed"\n!Sample_geo_accession|"GSM1"|"GSM2"\n'
    '!series_matrix_table_begin\n"ID_REF"|"GSM1"|"GSM2"\n"cg1"|0.1|0.2\n'
)
REFUSED = [
    (SIGNALS, {}, "Give the file as `signals`"),
    ("id|A|B\ncg1|0.1|0.2\n", {"source": "signals"}, "Give the file as `betas`"),
    (SIGNALS.replace("00", "e-1"), {"source": "signals"}, "not signals"),
    (SIGNALS.replace("400", "5,001"), {"source": "signals"}, "thousands separators"),
    (SIGNALS.replace("400", "inf"), {"source": "signals"}, "'B.Signal_B': inf cannot be a signal"),
    (SIGNALS.replace("B.Signal_A", "C"), {"source": "signals"}, "no unmethylated column.*'B'"),
    (BETAS, {"aliases": {"A": ["x"], "B": ["x"]}}, "'x' to the samples 'A', 'B' is ambiguous"),
    (BETAS, {"samples": "A", "aliases": {"A": ["x"], "Z": ["x"]}}, "'A', 'Z' is ambiguous"),
    (BETAS, {"aliases": {"A": ["x", "y"], "B": ["z"]}}, "'x', 'y' to the samples 'A' is"),
    (BETAS, {"aliases": {"A": ["u"], "B": ["v"]}}, "never matched by position"),
    ("id|Detection Pval|A|Detection Pval|B\ncg1|0|0.1|0|0.2\n", {}, "follows none"),
    ("id|A|B|Detection Pval\ncg1|0.1|0.2|0\n", {}, "detection columns .* not for 'A'"),
    ("id|A|Detection Pval\ncg1|0.1|37\n", {"samples": "A"}, "cannot be a detection p-value"),
    (
        "id|A|Detection Pval\n" + "".join(f"cg{row}|0.1|1\n" for row in range(60)),
        {"samples": "A"},
        "scores, 1 - p",
    ),
    (SERIES, {"samples": ["GSM1"]}, "no !series_matrix_table_end"),
    (SERIES.partition("!series_m")[0], {}, "no !series_matrix_table_begin"),
    (SERIES + '"cg2"|x|0\n', {"samples": ["GSM1"]}, "line 6, sample 'GSM1'"),
    ("[Header]\nDate|1\n[Data]\nSample_Name|Well\nA|1\n", {}, "A sample sheet belongs"),
    ("<html>\n<body>Not found</body></html>\n", {}, "an HTML page"),
]


@pytest.mark.parametrize(("content", "how", "message"), REFUSED, ids=[r[2] for r in REFUSED])
def test_refusals(load, content, how, message):
    with pytest.raises(InputError, match=message):
        load(content, **how)


@pytest.mark.parametrize("block", [7, 50, 2**22])
def test_a_long_series_header_and_any_block_size_keep_the_fast_parser(load, monkeypatch, block):
    monkeypatch.setattr(reader, "_BLOCK", block)
    slow = rows._parse_by_line
    monkeypatch.setattr(
        rows,
        "_parse_by_line",
        lambda chunk, *a: pytest.fail(chunk) if chunk else slow(chunk, *a),
    )
    content = (
        '!Series_contributor|"x"\n' * 400 + SERIES + '"cg2"|null|1\n!series_matrix_table_end\n'
    )
    assert_allclose(load(content, ["GSM2", "GSM1"])[1]["betas"], [[0.2, 0.1], [1, np.nan]])


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.from_regex(r"[A-Z0-9][a-z0-9_.+-]{0,5}[0-9+-]", fullmatch=True),
        min_size=1,
        max_size=4,
        unique=True,
    ),
    st.sampled_from(" ._"),
    st.randoms(use_true_random=False),
)
def test_any_order_of_columns_gives_each_sample_its_own(tmp_path_factory, samples, gap, random):
    measures = {"Methylated Signal": 1000, "Unmethylated signal": 2000, "Detection Pval": 0}
    columns = [
        (f"{sample}{gap}{measure}", base + at / 8)
        for at, sample in enumerate(samples)
        for measure, base in measures.items()
    ]
    random.shuffle(columns)
    path = tmp_path_factory.getbasetemp() / "permuted.csv"
    pd.DataFrame(dict(columns), index=["cg1", "cg2"]).to_csv(path)
    planes = read(path, samples, "signals")[1]
    for plane, base in zip(planes.values(), measures.values(), strict=True):
        assert_array_equal(plane[0], base + np.arange(len(samples)) / 8)


def signals(methylated, unmethylated, detection=None):
    planes = {"methylated": methylated, "unmethylated": unmethylated}
    return planes | ({"detection": detection} if detection else {})


# Each real file's samples, and how its headings end for each plane.
LOADS = {
    "GSE158089_series_matrix.txt.gz": (14, {"betas": ""}),
    "GSE41169_series_matrix.txt": (5, {"betas": ""}),
    "GSE50660_matrix_processed.csv.gz": (464, {"betas": ""}),
    "EPIC_demo_GenomeStudio_FinalReport.txt": (
        3,
        {"betas": ".AVG_Beta", "detection": ".Detection Pval"},
    ),
    "GSE110554_signals.txt.gz": (
        49,
        signals(" Methylated signal", " Unmethylated signal", " Detection Pval"),
    ),
    "GSE53045_matrix_signal_GEO.txt.gz": (
        111,
        signals(" Methylated Signal", " Unmethylated signal", " Detection Pval"),
    ),
    "GSE116924_matrix_signal_intensities.csv.gz": (
        24,
        signals(".Methylated_signal", ".Unmethylated_signal", ".Detection_Pval"),
    ),
    "GSE78874_datSignal.csv.gz": (259, signals("Methylated", "Unmethylated", "DectionPvalue")),
    "GSE36369_SignalA_SignalB.txt.gz": (3, signals(".Signal_B", ".Signal_A")),
}
NO_VALUES = {
    "GSE99709_series_matrix.txt.gz": "not from a methylation array.*Expression profiling",
    "GSE101426_GSM.soft": "GEO SOFT record",
    "GSE17769_family.xml": "GEO MINiML record",
    "GPL13534_brief.soft": "GEO platform record",
    "minfiData_SampleSheet.csv": "A sample sheet belongs under `samples`",
    "ChAMPdata_lung_SampleSheet.csv": "A sample sheet belongs under `samples`",
}


@needs_shared
def test_every_real_file_is_covered():
    assert {path.name for path in GEO.iterdir() if path.suffix != ".md"} == {*LOADS, *NO_VALUES}


@needs_shared
@pytest.mark.parametrize("name", LOADS)
def test_real_files_match_pandas(name):
    count, endings = LOADS[name]
    separator, skipped = "," if "datSignal" in name else "\t", 8 * ("Report" in name)
    table = pd.read_csv(GEO / name, sep=separator, skiprows=skipped, comment="!", index_col=0)
    first = next(iter(endings.values()))
    samples = sorted(c.removesuffix(first) for c in table if c.endswith(first))
    source = "betas" if "betas" in endings else "signals"
    probes, planes, layout = read(GEO / name, samples, source)
    assert (len(samples), probes, layout.left_out) == (count, list(table.index), [])
    assert list(planes) == list(endings)
    for plane, ending in endings.items():
        assert_allclose(planes[plane], np.float32(table[[s + ending for s in samples]]), rtol=2e-7)
    assert source_of(GEO / name, {}) == source
    with pytest.raises(InputError, match=re.escape(f"Give the file as `{source}`")):
        read(GEO / name, samples, "signals" if source == "betas" else "betas")


@needs_shared
@pytest.mark.parametrize("name", NO_VALUES)
def test_real_files_without_values_are_named_for_what_they_are(name):
    with pytest.raises(InputError, match=NO_VALUES[name]):
        read(GEO / name, ["GSM2650749"])
