"""Choosing downloads, merging files, builds, and matching a cohort. Mirrors are constructed."""

import numpy as np
import pandas as pd
import pytest

from methvar.errors import InputError
from methvar.io.annotation.align import aligned, coverage, cpg_ids, require_coverage
from methvar.io.annotation.downloads import Mirrors
from methvar.io.annotation.load import check_annotation, load_annotation
from tests.io.annotation.builders import (
    EXPECTED,
    GENCODE,
    MANIFEST,
    MANIFEST_27K,
    MASK,
    REAL,
    ROWS,
    ZHOU_MANIFEST,
    local,
    named,
    saved,
    values,
)
from tests.shared import needs_shared

EVERYTHING = ["addresses", "design", "positions", "genes", "snp", "cross_reactive", "tss"]


@pytest.fixture
def download(tmp_path):
    """Loads from a mirror that answers by the URL's end, and returns the URLs asked for."""

    def loaded(platform, needs, manifest=MANIFEST, **block):
        asked = []
        served = {"1.2.csv": MANIFEST_27K, ".csv": manifest, "gencode": GENCODE, "mask": MASK}

        def fetch(url):
            asked.append(url)
            content = next((served[part] for part in served if part in url), ZHOU_MANIFEST)
            saved(tmp_path / f"download{len(asked)}", content)
            return tmp_path / f"download{len(asked)}"

        check_annotation(named(block), platform, needs)
        return load_annotation(named(block), platform, needs, Mirrors("geo/", "zhou"), fetch), asked

    return loaded


@pytest.fixture
def file(tmp_path):
    return lambda name, content: saved(tmp_path / name, content)


def test_a_platform_gives_everything_with_one_request_a_file(download):
    annotation, asked = download("450k", EVERYTHING)
    assert asked == annotation.sources
    assert asked == [
        "geo/platforms/GPL13nnn/GPL13534/suppl/GPL13534_HumanMethylation450_15017482_v.1.1.csv.gz",
        "zhou/InfiniumAnnotationData/raw/v8.1/Anno/HM450/"
        "HM450.hg19.manifest.gencode.v26lift37.tsv.gz",
        "zhou/InfiniumAnnotationData/raw/v8.1/Anno/HM450/HM450.hg38.mask.tsv.gz",
    ]
    assert values(annotation.probes) == EXPECTED | {
        "snp": [False, True, False, False],
        "cross_reactive": [True, False, False, False],
    }
    assert (annotation.build, len(annotation.controls), len(annotation.tss)) == ("hg19", 2, 2)


def test_positions_never_come_from_a_manifest_of_another_build(download):
    annotation, asked = download("epic", ["genes", "positions"], build="hg38")
    assert asked[1].endswith("EPIC.hg38.manifest.tsv.gz")
    assert values(annotation.probes)["pos"] == [6000, 8000, None, None]
    assert values(annotation.probes)["gene"] == EXPECTED["gene"]
    annotation, asked = download("27k", ["addresses", "positions"])
    assert asked[1].endswith("HM27.hg19.manifest.tsv.gz")
    assert annotation.probes.loc["cg02", "pos"] == 8000


def test_epicv2_takes_only_controls_from_the_epic_manifest(download):
    annotation, asked = download("epicv2", ["addresses"])
    assert annotation.build == "hg38"
    assert [url.rpartition("/")[2][:16] for url in asked] == [
        "EPICv2.hg38.mani",
        "GPL21145_Methyla",
    ]
    assert (list(annotation.probes.index), len(annotation.controls)) == (["cg01", "cg02"], 2)


def test_epicv2_takes_its_beads_from_hg38_in_either_build(download):
    asked = download("epicv2", ["design", "positions"], build="hg19")[1]
    assert [url.rpartition("/")[2][:11] for url in asked] == ["EPICv2.hg38", "EPICv2.hg19"]


def test_the_27k_has_a_mask(download):
    annotation, asked = download("27k", ["snp", "cross_reactive"])
    assert asked == ["zhou/InfiniumAnnotationData/raw/v8.1/Anno/HM27/HM27.hg38.mask.tsv.gz"]
    assert annotation.probes.loc["cg02", "snp"]
    assert annotation.probes.loc["cg01", "cross_reactive"]


@pytest.mark.parametrize("need", ["addresses", "design", "genes", "positions"])
def test_epic_probes_that_the_last_manifest_lacks_are_withdrawn(download, need):
    probes = download("epic", [need, "snp"])[0].probes
    assert list(probes.index[probes["withdrawn"]]) == ["ch.1.3R", "rs04"]
    assert "withdrawn" not in download("450k", [need])[0].probes


def test_own_files_that_suffice_use_no_network(download, file):
    block = {"probes": [file("manifest", MANIFEST)], "snps": [file("snps", "cg01\n")]}
    annotation, asked = download("450k", ["addresses", "design", "genes", "snp"], **block)
    assert asked == []
    assert annotation.sources == [str(path) for path in named(block).paths()]
    assert download(None, [])[0].probes.empty


def test_own_files_win_and_keep_genes_in_step_with_regions(download, file):
    mine = file("mine", "probe,gene\ncg01,MINE\nch.1.3R,NA\n")
    probes = download("450k", ["positions"], probes=[mine])[0].probes
    assert values(probes.loc[["cg01", "ch.1.3R"], ["gene", "region", "pos"]]) == {
        "gene": ["MINE", "SEPT9"],
        "region": [None, "Body"],
        "pos": [5000, 9000],
    }


def test_dates_in_a_download_are_left_out_with_a_warning(download, caplog):
    probes = download("450k", ["genes"], MANIFEST.replace("SEPT9", "9-Sep"))[0].probes
    assert values(probes)["gene"] == ["RBL2;AKTIP", None, None, None]
    assert "'9-Sep'" in caplog.text


@pytest.mark.parametrize(
    ("platform", "need", "key"),
    [
        (None, "tss", "tss"),
        (None, "addresses", "controls"),
        (None, "cross_reactive", "cross_reactive"),
        (None, "snp", "snps"),
    ],
)
def test_an_unmet_need_names_the_key_to_add(file, platform, need, key):
    block = {"probes": [file("rows", ROWS)]}
    with pytest.raises(InputError, match=f"`annotation: {key}`"):
        check_annotation(named(block), platform, [need])
    with pytest.raises(InputError, match=f"`annotation: {key}`"):
        load_annotation(named(block), platform, [need], Mirrors("", ""), pytest.fail)


def test_stated_builds_must_agree(file):
    hg19, tss = file("rows", ROWS), file("tss_GRCh38.csv", "gene,chr,tss,strand\nA,1,5,+\n")
    for block, message in [
        ({"probes": [hg19], "build": "hg38"}, "rows is in hg19, but `annotation: build` is hg38"),
        ({"probes": [hg19], "tss": tss}, "GRCh38.csv is in hg38, but .*rows is in hg19"),
        ({"probes": [file("a.hg38.csv", ROWS)]}, "named hg38, but its column 'Genome_Build'"),
        ({"probes": ["absent.csv"]}, "absent.csv is not a file"),
    ]:
        with pytest.raises(InputError, match=message):
            check_annotation(named(block), None, [])
    assert local(probes=[file("genes.hg38.csv", "probe,gene\ncg01,A\n")]).build == "hg19"


def test_chromosome_ends_show_the_build(file):
    only_hg38 = [file("probes", "probe,chr,pos\ncg01,17,83000000\n")]
    assert local(probes=only_hg38).build == "hg38"
    with pytest.raises(InputError, match="chr17:83000000 lies past the end"):
        local(probes=only_hg38, build="hg19")
    with pytest.raises(InputError, match=r"different builds.*probes runs past .*tss past"):
        local(probes=only_hg38, tss=file("tss", "gene,chr,tss,strand\nA,21,48000000,+\n"))


def test_positions_show_a_planted_change_of_build(file):
    rng = np.random.default_rng(0)
    starts = rng.integers(10**5, 2 * 10**7, 500)
    places = np.append(starts.repeat(4) + rng.integers(-400, 400, 2000), rng.integers(1, 2e7, 2000))

    def probes(shift):
        rows = "".join(f"cg{at},1,{pos + shift}\n" for at, pos in enumerate(places))
        return file(f"probes{shift}", "probe,chr,pos\n" + rows)

    tss = file("tss", "gene,chr,tss,strand\n" + "".join(f"G{at},1,{at},+\n" for at in starts))
    assert len(local(probes=[probes(0), probes(1)], tss=tss).tss) == 500
    with pytest.raises(InputError, match=r"different builds: .* of a start site"):
        local(probes=[probes(64_000)], tss=tss)
    with pytest.raises(InputError, match="different builds: they place 4,000 of 4,000"):
        local(probes=[probes(0), probes(64_000)])


@needs_shared
@pytest.mark.parametrize("name", ["hm27_hg19", "hm27_hg38", "hm450_hg38_positions"])
def test_real_positions_show_unstated_builds(file, name):
    def unlabelled(source, new_name, rows):
        table = pd.read_csv(REAL / f"{source}.tsv.gz", sep="\t", nrows=rows, dtype=str)
        table = table[table.get("pos", table.get("tss")).astype(float) < 46e6]  # inside every end
        return file(new_name, table.drop(columns="build").to_csv(index=False))

    probes = [unlabelled(name, "probes", 10_000)]
    for build in ("hg19", "hg38"):
        tss = unlabelled(f"tss_protein_coding_{build}", "tss", None)
        if build in name:
            local(probes=probes, tss=tss)
            continue
        with pytest.raises(InputError, match=r"different builds: .* of a start site"):
            local(probes=probes, tss=tss)


def test_a_list_must_match_some_probes_but_not_all(file):
    symbols, others = [file("symbols", "TP53\nBRCA1\n")], [file("others", "cg77\n")]
    for block in ({"snps": symbols}, {"probes": [file("rows", ROWS)], "masks": others}):
        with pytest.raises(InputError, match="matches no probe"):
            local(**block)
    whole = [file("whole", "probe,gene\n" + "".join(f"cg{at},A\n" for at in range(1000)))]
    with pytest.raises(InputError, match="nearly every probe"):
        local(probes=whole, snps=whole)


def test_only_replicate_suffixes_are_stripped():
    stripped = {
        "cg00002033_TC11": "cg00002033",
        "cg06373096_TC110": "cg06373096",
        "ch.2.30415474F_BC21": "ch.2.30415474F",
        "rs10033147_BC11": "rs10033147",
        "nv-GRCh38-chr1-114713907-114713907-T-A_BO11": "nv-GRCh38-chr1-114713907-114713907-T-A",
    }
    unchanged = ["cg00002033", "cg1_extra", "chr1_10497", "sample_TC11"]
    assert list(cpg_ids(pd.Index([*stripped, *unchanged]))) == [*stripped.values(), *unchanged]


def test_replicates_match_from_either_side_and_no_row_is_dropped(file):
    rows = "probe,chr,pos,AddressA\ncg1_TC11,chr0,0,1\ncg1_TC12,1,10,2\ncg2,2,20,3\n"
    annotation = local(
        probes=[file("probes", rows), file("genes", "probe,gene\ncg1,A\n")],
        snps=[file("snps", "cg1_TC11\ncg9\n")],
    )
    probes = pd.Index(["cg2_BC21", "cg8", "cg1", "cg1_TC12", "cg9", "cg1_TC11"])
    table = aligned(annotation, probes)
    assert table.index.equals(probes)
    assert values(table.drop(columns="chrom")) == {
        "pos": [20, None, 10, 10, None, None],
        "gene": [None, None, "A", "A", None, "A"],
        "address_a": [None, None, None, 2, None, 1],
        "snp": [False, False, True, False, True, True],
        "annotated": [True, False, True, True, False, True],
    }


def test_half_the_probes_is_too_little_coverage(file):
    annotation = local(probes=[file("rows", ROWS)])
    enough = aligned(annotation, pd.Index(["cg01", "cg02", "rs7", "rs8"]))
    assert coverage(enough) == 1
    require_coverage(enough, annotation)
    half = pd.Index(["cg01", "cg02", "cg7", "cg8"])
    with pytest.raises(InputError, match=r"covers 2 of the cohort's 4 probes \(50.0%\).*'cg7'"):
        require_coverage(aligned(annotation, half), annotation)
    for bare in (local(), local(masks=[file("mask", "cg7\n")])):
        require_coverage(aligned(bare, half), bare)
