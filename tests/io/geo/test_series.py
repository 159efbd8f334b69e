"""Series served from loopback: constructed ones, and real headers where they are at hand."""

import gzip
import io
import sys
import tarfile

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from methvar.cli import main as cli
from methvar.errors import InputError
from methvar.io import web
from methvar.io.download import Downloads
from methvar.io.geo.header import read_header
from methvar.io.geo.samples import sample_sheet
from methvar.io.geo.series import fetch_parts, plan_series
from methvar.io.geo.site import Site, folder_of
from tests.geo_mirror import Mirror, write_series
from tests.io.builders import GEO, read
from tests.shared import needs_shared

SHEET = pd.DataFrame({"status": ["normal", "normal", "cancer"]}, index=["N 1", "N 2", "T 1"])
BETAS = pd.DataFrame(
    np.random.default_rng(0).random((300, 3)).round(4),
    [f"cg{i:08}" for i in range(300)],
    SHEET.index,
)
BETAS.iloc[5, 1] = np.nan
GSM = ["GSM1000001", "GSM1000002", "GSM1000003"]
TWO_CHIPS = SHEET.assign(platform=["GPL13534", "GPL21145", "GPL21145"])
FOLDER = "series/GSE12nnn/GSE12345"
MATRIX = f"{FOLDER}/matrix/GSE12345_series_matrix.txt.gz"
ARCHIVE = f"{FOLDER}/suppl/GSE12345_RAW.tar"


class Geo:
    """A mirror with the series GSE12345, and a cache."""

    def __init__(self, mirror, folder):
        self.mirror, self.root, self.folder = mirror, mirror.root, folder

    @property
    def downloads(self):
        return Downloads(self.folder / "cache")

    def write(self, betas=BETAS, sheet=SHEET, **more):
        write_series(self.root, "GSE12345", betas, sheet, **more)

    def edit(self, change):
        path = self.root / MATRIX
        path.write_bytes(gzip.compress(change(gzip.decompress(path.read_bytes()))))

    def plan(self, geo="gse12345", geo_platform=None, platform=None, geo_file=None):
        site = Site(geo, self.mirror.url + "/", self.downloads)
        return plan_series(site, geo_platform, platform, geo_file)

    def fetch(self, samples=GSM, **given):
        return fetch_parts(self.plan(**given), samples, self.downloads)

    def idats(self):
        pairs = {}
        for at, sample in enumerate(SHEET.index, 1):
            pairs[sample] = [self.folder / f"9000000001_R0{at}C01_{c}.idat" for c in ("Grn", "Red")]
            for path in pairs[sample]:
                path.write_text(f"constructed {path.name}")
        return pairs


@pytest.fixture
def geo(tmp_path, monkeypatch):
    monkeypatch.setattr(web, "FIRST_PAUSE", 0.001)
    with Mirror(tmp_path / "site") as mirror:
        yield Geo(mirror, tmp_path)


def values(part):
    return read(part.matrix, part.samples, part.source, part.aliases)[1]


def test_range_folders():
    assert folder_of("GSE781") == "series/GSEnnn/GSE781"
    assert folder_of("GSE7") == "series/GSEnnn/GSE7"
    assert folder_of("GSE326000") == "series/GSE326nnn/GSE326000"
    assert folder_of("GSM1712369") == "samples/GSM1712nnn/GSM1712369"


@pytest.mark.parametrize("ranges", [True, False])
def test_a_series_matrix_survives_a_bad_connection(geo, ranges):
    geo.write()
    geo.mirror.ranges = ranges
    geo.mirror.fail("matrix.txt.gz", 429, "html")
    with pytest.raises(InputError, match="HTML page"):
        geo.plan()
    geo.mirror.fail("matrix.txt.gz", 429, None, "drop", 503)
    (part,) = geo.fetch()
    assert (part.source, part.platform) == ("betas", "450k")
    assert_allclose(values(part)["betas"], BETAS, rtol=1e-6)
    assert geo.plan().sheet.table.loc[GSM[2]].dropna().to_dict() == {
        "title": "T 1",
        "platform": "GPL13534",
        "status": "cancer",
    }


def test_planning_needs_only_the_start_of_the_file(geo):
    rows = [f"cg{i:08}" for i in range(20_000)]
    geo.write(pd.DataFrame(np.random.default_rng(1).random((20_000, 3)), rows, SHEET.index))
    geo.mirror.fail("matrix.txt.gz", "stall")
    assert list(geo.plan().sheet.table.index) == GSM
    assert len(geo.mirror.requests) == 1


def sheet_of(path, *lines):
    ids = '!Sample_geo_accession\t"GSM2"\t"GSM1"'
    content = "\n".join(['!Series_title\t"x"', ids, *lines, "!series_matrix_table_begin\n"])
    path.write_text(content, encoding="utf-8")
    return sample_sheet("GSE1", [read_header(path)], {}).table.dropna(axis=1, how="all").fillna("")


def traits(*cells):
    return "\t".join(["!Sample_characteristics_ch1", *(f'"{cell}"' for cell in cells)])


def test_each_characteristic_is_read_by_its_own_key(tmp_path):
    table = sheet_of(
        tmp_path / "m",
        traits("age: 007", "treatment: A"),
        traits("Treatment: C", "treatment: B"),
        traits("title: Dr", "time: 10:30"),
        traits('note: 5" wide,\r\nthen\tmore', "no key"),
        traits("status(0=normal,1=cancer): 1", "age: NA"),
        '!Sample_description\t"first"\t""',
        '!Sample_description\t"serous"\t"mucinous"',
    )
    assert list(table.index) == ["GSM1", "GSM2"]
    assert table.to_dict("list") == {
        "description": ["", "first"],
        "description 2": ["mucinous", "serous"],
        "age": ["", "007"],
        "Treatment": ["A; B", "C"],
        "title (characteristic)": ["", "Dr"],
        "time": ["10:30", ""],
        "note": ["", '5" wide, then more'],
        "characteristics": ["no key", ""],
        "status(0=normal,1=cancer)": ["", "1"],
    }


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.dictionaries(st.sampled_from("abcd"), st.from_regex(r'x[:,;"é=!]{0,4}', fullmatch=True)),
        min_size=2,
        max_size=2,
    )
)
def test_ragged_characteristics_come_back_as_written(tmp_path_factory, samples):
    cells = [[f"{key}: {value}" for key, value in sample.items()] + [""] * 4 for sample in samples]
    lines = [traits(*pair) for pair in zip(*cells, strict=False)]
    table = sheet_of(tmp_path_factory.getbasetemp() / "ragged", *lines)
    found = [{k: v for k, v in table.loc[gsm].items() if v} for gsm in ("GSM2", "GSM1")]
    assert found == samples


@pytest.mark.parametrize("rows", [3, 300])
def test_a_matrix_without_its_end_is_refused_and_not_kept(geo, rows):
    geo.write(BETAS[:rows])
    geo.edit(lambda content: content.removesuffix(b"!series_matrix_table_end\n"))
    with pytest.raises(InputError, match=f"{MATRIX} is cut short"):
        geo.fetch()
    geo.write(BETAS[:rows])
    assert len(values(geo.fetch()[0])["betas"]) == rows


@pytest.mark.parametrize("kept", [0.05, 0.9])
def test_a_cut_gzip_is_refused(geo, kept):
    geo.write()
    whole = (geo.root / MATRIX).read_bytes()
    (geo.root / MATRIX).write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(InputError, match="gzip file is cut short"):
        geo.fetch()


def signal_file():
    columns = {}
    for sample in SHEET.index[::-1]:
        columns[f"{sample} Unmethylated Signal"] = 1000 * (1 - BETAS[sample])
        columns[f"{sample} Methylated Signal"] = 1000 * BETAS[sample]
    return pd.DataFrame(columns).to_csv()


def test_supplementary_files_are_matched_by_title_or_description(geo):
    described = SHEET.assign(description=["Sample 3", "Sample 1", "Sample 2"])
    m_values = np.log2(BETAS / (1 - BETAS)).set_axis(["SAMPLE.3", "SAMPLE.1", "SAMPLE.2"], axis=1)
    files = {"raw #1.csv.gz": signal_file(), "m.txt": m_values.to_csv(sep="\t")}
    geo.write(None, described, files=files)
    with pytest.raises(InputError, match=r"empty table.*`geo_file`.*raw #1.csv.gz, m.txt"):
        geo.plan()
    assert geo.plan(geo_file="raw #1.csv.gz").source == "signals"
    (part,) = geo.fetch(GSM[1:], geo_file="raw #1.csv.gz")
    assert_allclose(values(part)["methylated"], 1000 * BETAS.iloc[:, 1:], rtol=1e-6)
    (part,) = geo.fetch(geo_file="M.txt")
    assert part.source == "m_values"
    assert_allclose(values(part)["betas"], BETAS, rtol=1e-5)


def test_columns_that_fit_no_sample_are_refused_before_the_download(geo):
    geo.write(files={"b.csv": BETAS.set_axis(["x", "y", "z"], axis=1).to_csv()})
    with pytest.raises(InputError, match=r"suppl/b\.csv.*never matched by position"):
        geo.fetch(geo_file="b.csv")
    assert not list(geo.downloads.cache.rglob("b.csv"))


@pytest.mark.parametrize("listings", [True, False])
def test_two_platforms_need_a_choice(geo, listings):
    geo.write(sheet=TWO_CHIPS)
    geo.mirror.listings = listings
    with pytest.raises(InputError, match=r"GPL13534 \(450k, 1 .*GPL21145 \(epic, 2 .*merge"):
        geo.plan()
    assert list(geo.plan(platform="epic").sheet.table.index) == GSM[1:]
    assert geo.plan(geo_platform="gpl13534").platforms == ["450k"]
    parts = geo.fetch(geo_platform="merge")
    assert [(p.platform, p.samples) for p in parts] == [("450k", GSM[:1]), ("epic", GSM[1:])]
    assert_allclose(np.hstack([values(part)["betas"] for part in parts]), BETAS, rtol=1e-6)
    assert len(geo.fetch(GSM[1:], geo_platform="merge")) == 1


def test_an_unknown_platform_is_judged_by_its_probes(geo):
    geo.write(platform="GPL99999")
    assert (geo.plan().platforms, geo.plan(platform="epic").platforms) == ([], ["epic"])


EXPRESSION = {
    "betas": BETAS.rename(index=lambda name: f"{name[2:]}_at"),
    "platform": "GPL570",
    "kind": "Expression profiling by array",
}
REFUSED = [
    ({}, {"geo": "GSM1"}, "not a GEO series"),
    ({}, {"geo": "GSE1/../x"}, "Give GSE and its number"),
    ({}, {"geo": "GSE999"}, "GSE999 has no series matrix.*answered 404"),
    ({}, {"platform": "epic"}, "`platform: epic` does not fit"),
    ({}, {"geo_platform": "GPL1"}, "none of the series' methylation arrays"),
    ({}, {"geo_file": "idat"}, "has no IDAT files"),
    ({"files": {"betas.csv": "x"}}, {"geo_file": "beta.csv"}, "Did you mean 'betas.csv'"),
    ({"files": {"b.xlsx": "x"}}, {"geo_file": "b.xlsx"}, "not a text table"),
    (EXPRESSION, {"platform": "450k"}, "not a methylation array series.*Expression profiling"),
    ({"sheet": TWO_CHIPS.replace("GPL21145", "GPL16304")}, {"platform": "450k"}, "Choose one"),
]


@pytest.mark.parametrize(("series", "keys", "message"), REFUSED, ids=[r[2] for r in REFUSED])
def test_refusals(geo, series, keys, message):
    geo.write(**series)
    with pytest.raises(InputError, match=message):
        geo.plan(**keys)


@pytest.mark.parametrize("route", ["samples", "archive", "dead links", "no index"])
def test_idats_arrive_in_pairs_and_a_rerun_asks_nothing(geo, route):
    pairs = geo.idats()
    geo.write(None, idats=pairs, sample_files=route in ("samples", "dead links"))
    if route == "dead links":
        (geo.root / "samples").rename(geo.root / "gone")
    if route == "no index":
        (geo.root / FOLDER / "suppl" / "filelist.txt").unlink()
    (part,) = geo.fetch(GSM[1:], geo_file="idat")
    assert (part.source, list(part.idats)) == ("idat", GSM[1:])
    for sample, (green, red) in zip(SHEET.index[1:], part.idats.values(), strict=True):
        got = [gzip.decompress(path.read_bytes()) for path in (green, red)]
        assert got == [path.read_bytes() for path in pairs[sample]]
        assert green.parent == red.parent
    if route != "no index":
        table = geo.plan(geo_file="idat").sheet.table
        assert list(table.loc[GSM[2], ["chip", "position"]]) == ["9000000001", "R03C01"]
    assert any(ARCHIVE in r.path for r in geo.mirror.requests) == (route != "samples")
    geo.mirror.requests.clear()
    assert geo.fetch(GSM[1:], geo_file="idat") == [part]
    assert not geo.mirror.requests


@pytest.mark.parametrize("listings", [True, False])
@pytest.mark.parametrize("sample_files", [True, False])
@pytest.mark.parametrize("sheet", [SHEET, TWO_CHIPS], ids=["one platform", "two"])
def test_one_403_for_every_file_changes_nothing(geo, sheet, sample_files, listings):
    geo.write(None, sheet, idats=geo.idats(), sample_files=sample_files)
    geo.mirror.listings, geo.mirror.refuse_first = listings, True
    keys = {"geo_file": "idat", "geo_platform": "merge"}
    assert [sample for part in geo.fetch(**keys) for sample in part.idats] == GSM
    assert list(geo.plan(**keys).sheet.table["position"]) == ["R01C01", "R02C01", "R03C01"]
    assert any(ARCHIVE in r.path for r in geo.mirror.requests) != sample_files


@pytest.mark.parametrize(("status", "listings"), [(403, False), (403, True), (404, True)])
def test_a_matrix_that_is_refused_for_a_while_is_found(geo, status, listings):
    geo.write()
    geo.mirror.listings = listings
    geo.mirror.fail(MATRIX, *[status] * 5)
    assert list(geo.plan().sheet.table.index) == GSM


@pytest.mark.parametrize("status", [403, 404])
@pytest.mark.parametrize("gpl", ["GPL13534", "GPL21145"])
def test_a_refused_platform_is_not_passed_over_or_forgotten(geo, gpl, status):
    geo.write(sheet=TWO_CHIPS)
    geo.mirror.listings = False
    matrix = geo.root / FOLDER / "matrix" / f"GSE12345-{gpl}_series_matrix.txt.gz"
    geo.mirror.fail(matrix.name, *[status] * 50)
    for keys in ({}, {"geo_platform": "merge"}, {"geo_platform": gpl}):
        with pytest.raises(InputError, match=f"{matrix.name} cannot be .* answered {status}"):
            geo.plan(**keys)
    assert geo.plan(platform="epic" if gpl == "GPL13534" else "450k").values
    geo.mirror.recover()
    assert geo.plan(geo_platform="merge").platforms == ["450k", "epic"]


@pytest.mark.parametrize(
    ("faults", "at_once"), [([403] * 2, False), (["html"], False), ([404] * web.ATTEMPTS, True)]
)
def test_a_refused_index_is_asked_for_again(geo, faults, at_once):
    geo.write(None, idats=geo.idats(), sample_files=False)
    geo.mirror.fail("filelist.txt", *faults)
    assert ("chip" in geo.plan(geo_file="idat").sheet.table) == at_once
    assert "chip" in geo.plan(geo_file="idat").sheet.table


@pytest.mark.parametrize("at", [0, 1])
@pytest.mark.parametrize("status", [403, 404, 500])
def test_one_failed_idat_costs_neither_the_others_nor_the_archive(geo, status, at):
    geo.write(None, idats=geo.idats())
    name = f"R0{at + 1}C01_Grn.idat.gz"
    geo.mirror.fail(name, *[status] * web.ATTEMPTS)
    with pytest.raises(InputError, match=f"answered {status}.*'{GSM[at]}' failed; those of 2 of 3"):
        geo.fetch(geo_file="idat")
    assert not any(ARCHIVE in r.path for r in geo.mirror.requests)
    geo.mirror.requests.clear()
    assert list(geo.fetch(geo_file="idat")[0].idats) == GSM
    assert [GSM[at] in r.path for r in geo.mirror.requests] == [True, True]


def test_naming_the_archive_takes_it(geo):
    geo.write(None, idats=geo.idats())
    assert list(geo.fetch(geo_file="GSE12345_RAW.tar")[0].idats) == GSM
    assert not any("/samples/" in r.path for r in geo.mirror.requests)


def write_archive(geo, members):
    """Constructed, without an index. A member given as text is a link to that path."""
    geo.write(None, files={"GSE12345_RAW.tar": ""})
    with tarfile.open(geo.root / ARCHIVE, "w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def test_an_archive_cannot_write_outside_its_folder(geo):
    outside = geo.folder / "GSM1000001_Red.idat"
    write_archive(geo, {"../../../GSM1000001_Grn.idat": b"green", str(outside): b"red"})
    green, red = geo.fetch(GSM[:1], geo_file="idat")[0].idats[GSM[0]]
    assert (green.read_bytes(), red.read_bytes()) == (b"green", b"red")
    assert set(geo.folder.rglob("GSM*.idat")) == {green, red}
    assert green.resolve().is_relative_to(geo.downloads.cache)


GREEN = {"GSM1000001_Grn.idat": b"green"}


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"GPL13534_manifest.csv": b"x"}, "holds no IDAT files"),
        (GREEN, "one green and one red IDAT file for 'GSM1000001'"),
        (GREEN | {"GSM1000001_Red.idat": "GSM1000001_Grn.idat"}, "one green and one red"),
        (GREEN | {"GSM1000001_Red.idat.gz": gzip.compress(b"red")[:-3]}, "Red.idat.gz' is cut"),
    ],
)
def test_bad_archives(geo, members, message):
    write_archive(geo, members)
    with pytest.raises(InputError, match=message):
        geo.fetch(GSM[:1], geo_file="idat")


@pytest.mark.parametrize("length", [700, 1024, 1100])
def test_a_cut_archive_is_not_kept(geo, length):
    write_archive(geo, {"GSM1000001_Grn.idat": bytes(400), "GSM1000001_Red.idat": b"red"})
    (geo.root / ARCHIVE).write_bytes((geo.root / ARCHIVE).read_bytes()[:length])
    with pytest.raises(InputError, match="not a whole tar archive"):
        geo.fetch(GSM[:1], geo_file="idat")
    assert not list(geo.downloads.cache.rglob("*.tar"))


def test_a_finished_study_reruns_with_the_server_gone(tmp_path, monkeypatch):
    monkeypatch.setattr(web, "FIRST_PAUSE", 0.001)
    with Mirror(tmp_path / "site", ranges=False, listings=False) as mirror:
        geo = Geo(mirror, tmp_path)
        geo.write(None, TWO_CHIPS, files={"s.csv": signal_file()})
        parts = geo.fetch(geo_platform="merge", geo_file="s.csv")
    assert geo.fetch(geo_platform="merge", geo_file="s.csv") == parts


def command(geo, monkeypatch, capsys, *accessions):
    options = ["--geo-url", geo.mirror.url, "--cache", str(geo.downloads.cache)]
    monkeypatch.setattr(sys, "argv", ["methvar", "geo", *accessions, *options])
    cli.main()
    shown = capsys.readouterr().out
    return shown, yaml.safe_load(shown[shown.index("# For your config") :])


def test_the_command_shows_a_series_and_cohorts_that_work(geo, monkeypatch, capsys):
    geo.write(None, TWO_CHIPS, files={"notes.txt": "no table", "a: #b.csv": signal_file()})
    write_series(geo.root, "GSE7", BETAS, SHEET)
    shown, config = command(geo, monkeypatch, capsys, "GSE12345", "gse7")
    for expected in ("GPL21145 (epic, 2 samples)", "8 B  notes.txt", "normal (2), cancer (1)"):
        assert expected in shown
    assert not [*geo.downloads.cache.rglob("*.gz"), *geo.downloads.cache.rglob("*.csv")]
    assert config["geo_url"] == geo.mirror.url
    assert config["cohorts"]["gse7"] == {"geo": "GSE7", "platform": "450k"}
    assert [geo.plan(**c).source for c in config["cohorts"].values()] == ["signals"] * 2 + ["betas"]
    with pytest.raises(SystemExit, match="methvar: GSE8 has no series matrix"):
        command(geo, monkeypatch, capsys, "GSE8")


@needs_shared
def test_real_headers(geo):
    for file in GEO.glob("*_series_matrix*"):
        accession, content = file.name.partition("_")[0], file.read_bytes()
        path = geo.root / folder_of(accession) / "matrix" / f"{accession}_series_matrix.txt.gz"
        path.parent.mkdir(parents=True)
        path.write_bytes(content if file.suffix == ".gz" else gzip.compress(content))
    blood = geo.plan(geo="GSE41169")
    assert list(blood.sheet.table["age"]) == ["32", "24", "65", "25", "32"]
    assert list(blood.sheet.table["cancer type (icd-10)"].fillna("")) == ["", "", "C50", "", "C50"]
    assert "5773467014_R01C02" in blood.aliases["GSM1009660"]
    neurons = geo.plan(geo="GSE158089")
    assert (neurons.platforms, neurons.source, len(neurons.sheet.table)) == (["epic"], "betas", 14)
    assert neurons.idats.archive.startswith(geo.mirror.url)
    with pytest.raises(InputError, match=r"not a methylation array series.*sequencing"):
        geo.plan(geo="GSE99709")
