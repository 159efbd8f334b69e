"""Annotation files in each layout. Those written here are constructed; the others are real."""

import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from methvar.errors import InputError
from methvar.io import reader
from methvar.io.annotation.load import check_annotation
from tests.io.annotation.builders import (
    CONTROLS,
    EXPECTED,
    GENCODE,
    IDAT,
    MANIFEST,
    MANIFEST_27K,
    MASK,
    PREAMBLE,
    REAL,
    ROWS,
    SOFT,
    UPSTREAM,
    ZHOU_MANIFEST,
    local,
    named,
    saved,
    values,
)
from tests.shared import needs_shared


@pytest.fixture
def probes(tmp_path):
    return lambda content: local(probes=[saved(tmp_path / "probes", content)]).probes


@pytest.mark.parametrize(
    "content",
    [
        MANIFEST,
        MANIFEST.replace("\n", "\r\n"),
        MANIFEST.replace(",", "\t").encode("utf-16"),
        gzip.compress(MANIFEST.encode()),
        SOFT + "!platform_table_end\n^SAMPLE = GSM1\n",
        "My probes\n\n" + ROWS.replace("\ncg02", "\n\n# checked\ncg02").replace(",,,,,,\n", "\n"),
        ROWS.replace("5000", '"5,000"').replace("7000", "7e+03").replace(",22,", ", 22.0 ,"),
        ROWS.removeprefix("IlmnID,"),
    ],
    ids=range(8),
)
def test_illumina_columns_however_they_are_saved(probes, content):
    table = probes(content)
    assert list(table.index) == ["cg01", "cg02", "ch.1.3R", "rs04"]
    assert values(table) == EXPECTED
    assert [str(table[name].dtype) for name in ("pos", "design", "n_cpg")] == [
        "Int64",
        "Int8",
        "Int8",
    ]


@pytest.mark.parametrize("name", ["manifest.csv", "manifest.txt"])
def test_a_zipped_manifest_gives_probes_and_controls(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "files.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Files/flagged.csv", "IlmnID\ncg01\n")
        archive.writestr(f"Files/{name}", MANIFEST)
    annotation = local(probes=[tmp_path / "files.zip"])
    assert values(annotation.probes) == EXPECTED
    assert annotation.controls.to_numpy().tolist() == [
        [91, "NEGATIVE", "Red", "Negative 1"],
        [92, "NORM_A", "Red", "Norm_A1"],
    ]
    assert_frame_equal(local(controls=tmp_path / "files.zip").controls, annotation.controls)
    headed = saved(tmp_path / "headed", CONTROLS.replace("\n", "\naddress,type,colour,name,,\n", 1))
    assert_frame_equal(local(controls=headed).controls, annotation.controls)
    bare = saved(tmp_path / "bare", CONTROLS.partition("\n")[2])
    assert_frame_equal(local(controls=bare).controls, annotation.controls)


def test_sections_and_line_numbers_across_blocks(tmp_path, probes, monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK", 4000)
    more = "".join(f"cg9{at},x,1,A,,,II,,37,1,{at + 1},,,\n" for at in range(300))
    controls = CONTROLS + "93,NEGATIVE,Red,Negative 2\n" * 300
    annotation = local(probes=[saved(tmp_path / "long", PREAMBLE + ROWS + more + controls)])
    assert (len(annotation.probes), len(annotation.controls)) == (304, 302)
    with pytest.raises(InputError, match="line 310: 'far'"):
        probes(PREAMBLE + ROWS + more + "cg8,x,1,A,,,II,,37,1,far,,,\n")


def test_the_27k_manifest_keeps_its_build_36_positions_out(probes):
    assert values(probes(MANIFEST_27K)) == {
        "gene": ["ATP2A1"],
        "island": ["island"],
        "design": [1],
        "channel": ["red"],
        "address_a": [21],
        "address_b": [22],
        "n_cpg": [1],
    }


def test_zhou_manifests_old_and_new(probes):
    old = (
        "CpG_chrm,CpG_beg,probeID,address_A,address_B,channel,designType,MASK_general\n"
        "chr16,5999,cg01,11,NA,Both,II,FALSE\nchrX,7999,cg02,21,22,Grn,I,TRUE\n"
    )
    new = values(probes(ZHOU_MANIFEST))
    assert (new["pos"], new["design"], new["channel"]) == ([6000, 8000], [2, 1], [None, "green"])
    assert values(probes(old)) == new | {"masked": [False, True]}


def test_a_gencode_table_gives_genes_regions_and_start_sites(tmp_path):
    path = saved(tmp_path / "gencode", GENCODE)
    annotation = local(probes=[path], tss=path)
    found = values(annotation.probes)
    assert found["gene"] == ["PLUS;PLUS", "PLUS", "MINUS;LINC", "MINUS;LINC", "ONCE", None]
    assert found["region"][:3] == ["TSS200;TSS1500", "Body", "TSS1500;Body"]
    assert annotation.tss.to_numpy().tolist() == [
        ["MINUS", "chr2", 50_000, "-"],
        ["PLUS", "chr1", 10_000, "+"],
    ]


def test_distances_of_another_convention_give_no_start_sites(tmp_path):
    with pytest.raises(InputError, match=r"distToTSS .* `annotation: tss`"):
        local(tss=saved(tmp_path / "gencode", GENCODE.replace("\t-100;-600", "\t100;600")))
    with pytest.raises(InputError, match="gives no gene a start site"):
        local(tss=saved(tmp_path / "gencode", GENCODE.split("chr1")[0] + GENCODE.splitlines()[-1]))


@pytest.mark.parametrize(
    "content",
    [
        "gene,chr,TSS,strand\nA,1,101,+\nB,X,900,-\n",
        "Gene name,Chromosome/scaffold name,Gene start (bp),Gene end (bp),Strand\n"
        "A,1,101,200,1\nB,X,800,900,-1\n,2,5,9,1\n",
        "#name\tchrom\tstrand\ttxStart\ttxEnd\tname2\nN1\tchr1\t+\t100\t200\tA\n"
        "N2\tchrX\t-\t799\t900\tB\nN3\tchrX\t-\t700\t900\tB\n",
    ],
    ids=["plain", "biomart", "ucsc"],
)
def test_tables_of_start_sites(tmp_path, content):
    tss = local(tss=saved(tmp_path / "tss", content)).tss
    assert tss.to_numpy().tolist() == [["A", "chr1", 101, "+"], ["B", "chrX", 900, "-"]]


def test_a_mask_table_gives_each_flag_its_own_probes(tmp_path):
    mask = [saved(tmp_path / "mask", MASK)]
    table = local(snps=mask, cross_reactive=mask, masks=mask).probes
    flagged = {flag: sorted(table.index[table[flag]]) for flag in table}
    assert flagged == {
        "snp": ["cg02"],
        "cross_reactive": ["cg01"],
        "masked": ["cg01", "cg02", "rs04"],
    }


@pytest.mark.parametrize(
    "content",
    [
        "cg02",
        "cg02\r\n\r\n",
        '"","x"\n"1","cg02"\n',
        "ID,site\n7,cg02\n",
        "probe,mask\ncg01,FALSE\ncg02,TRUE\n",
        "Name,Probe_rs,CpG_rs,SBE_rs\ncg01,rs1,NA,NA\ncg02,NA,NA,rs2\n",
    ],
    ids=range(6),
)
def test_probe_lists(tmp_path, content):
    table = local(probes=[saved(tmp_path / "p", ROWS)], snps=[saved(tmp_path / "s", content)])
    assert table.probes["snp"].tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    "date", ["1-Mar", "01-MAR", "Mar-01", "Sep-15", "2024-03-01", "3/1/2024", "1. Mär", "45352"]
)
def test_dates_for_symbols_are_named(tmp_path, probes, date):
    with pytest.raises(InputError, match=f"into dates: '{date}'"):
        probes(ROWS.replace("SEPT9", date))
    tss = f"gene,chrom,tss,strand\n{date},1,5,+\n{date},4,5,-\nA,1,9,+\nB,1,9,+\n"
    with pytest.raises(InputError, match=f"into dates: '{date}'"):
        local(tss=saved(tmp_path / "tss", tss))


def test_a_few_dates_in_a_large_file_lose_their_gene_and_are_counted(tmp_path):
    symbols = ["1-Mar", "1-Mar", "45352", *(f"G{at}" for at in range(400))]
    rows = "".join(f"cg{at},{1 + at % 2},5000,{s},TSS200,+\n" for at, s in enumerate(symbols))
    probes, tss = (
        saved(tmp_path / name, f"probe,chrom,pos,gene,region,strand\n{rows}") for name in "pt"
    )
    annotation = local(probes=[probes], tss=tss)
    assert annotation.dated == {probes: 3, tss: 3}
    assert values(annotation.probes[:4][["pos", "gene", "region"]]) == {
        "pos": [5000] * 4,
        "gene": [None, None, None, "G0"],
        "region": [None, None, None, "TSS200"],
    }
    assert list(annotation.tss["gene"]) == symbols[3:]


@pytest.mark.parametrize(
    "total", ["", "Total,,,,1234,\n", "Grand Total,3\n", "Mean:,3.5,,,7.25,\n"]
)
@pytest.mark.parametrize("first", ["5.3468112E+07", "5.3468112e7", '"5,3468112E+07"', "53468112.0"])
def test_decimal_forms_and_a_total_row(tmp_path, first, total):
    rows = f"cg01,7157.0,1.0,11.0,{first},1.0\ncg02,487.0,23.0,2.1E+01,1.2e+07,-1.0\n"
    path = saved(tmp_path / "p", f"probe,gene,chrom,address_a,pos,strand\n{rows}{total}")
    annotation = local(probes=[path], tss=path)
    expected = {"gene": ["7157", "487"], "chrom": ["chr1", "chrX"], "pos": [53468112, 12000000]}
    assert values(annotation.probes) == expected | {"address_a": [11, 21]}
    assert values(annotation.tss) == expected | {"strand": ["+", "-"]}


@pytest.mark.parametrize("rounded", ["5.35E+07", "5.35e+07", "5.34681e+07", "5.346811E+07"])
def test_a_rounded_position_is_refused(probes, rounded):
    with pytest.raises(InputError, match=r"line 3: .* is not a position"):
        probes(f"probe,chrom,pos\ncg01,1,53468112\ncg02,1,{rounded}\n")


def test_exponents_with_all_digits_give_the_numbers_back(probes):
    def read(cells):
        rows = "".join(f"cg{at},1,{cell}\n" for at, cell in enumerate(cells))
        return probes(f"probe,chrom,pos\n{rows}")["pos"].tolist()

    places = np.random.default_rng(0).integers(1, 2 * 10**8, 2000).tolist()
    assert read(f"{pos:.8E}" for pos in places) == places
    assert read(np.format_float_scientific(pos).upper() for pos in places) == places
    for cells in ([f"{pos:.7E}" for pos in places], ["5.3468112E+07", "5.35E+07"]):
        with pytest.raises(InputError, match="is not a position"):
            read(cells)


def test_symbols_and_entrez_ids_that_only_resemble_dates(probes):
    for symbols in (["MARCH1", "SEP15", "APR-2", "7A5", "DEC1"], ["45352", "487", "7871"]):
        rows = "".join(f"cg{at},{symbol}\n" for at, symbol in enumerate(symbols))
        assert probes("probe,gene\n" + rows)["gene"].tolist() == symbols


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no table"),
        ("probe,gene\n", "holds no table"),
        ("<html><body>Not found</body></html>\n", "no table of probes"),
        ("cg01\ncg02\n", "belongs under `snps`"),
        ("probe,pos\ncg01,5\n", "no chromosomes"),
        ("CpG_chrm,CpG_beg\nchr1,5\n", "ordering file"),
        (gzip.compress(MANIFEST.encode())[:-30], "cannot be read"),
        (SOFT, "cut short: it has no !platform_table_end"),
        (ROWS[:-12], "line 5: 7 cells"),
        (ROWS.replace("RBL2;", "RBL2,"), "line 2: 15 cells"),
        (ROWS.replace("5000", "5.35E+07"), r"line 2: '5.35E\+07' is not a position"),
        (ROWS.replace("5000", "-5"), "line 2: '-5' is not a position"),
        (ROWS.replace("5000", "\uff15"), "line 2: .* is not a position"),
        (ROWS.replace("SEPT9", '"SEPT\n9"'), "line 4: a quote is not closed"),
        (ROWS.replace("Grn", "Blue"), "line 3: 'Blue' is no value of `channel`"),
        (ROWS.replace("cg02,cg02", "cg01,cg01"), "line 3: 'cg01' is repeated"),
        (ROWS.replace(",37,X", ",38,X").replace(",36,", ",37,"), "mixes the builds"),
        ("probe,chrom,pos,build\ncg01,1,5,hg18\n", "is in hg18"),
        (MANIFEST + "x,NEGATIVE\n", r"3 of \[Controls\]: 'x'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_damaged_files_get_their_true_reason(probes, content, message):
    with pytest.raises(InputError, match=message):
        probes(content)


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    content=st.sampled_from(
        [MANIFEST, GENCODE, MASK, ZHOU_MANIFEST, "gene,chr,tss,strand\nA,1,5,+"]
    ),
    key=st.sampled_from(["probes", "probes", "tss", "controls", "snps"]),
    at=st.integers(0, 600),
    cut=st.sampled_from([0, 1, 5, 60, 600]),
    inserted=st.text('\n\t,;"-.09NAe é', max_size=3),
)
def test_any_damage_gives_a_table_or_an_input_error(
    tmp_path_factory, content, key, at, cut, inserted
):
    at %= len(content)
    damaged = content[:at] + inserted + content[at + cut :]
    block = {key: saved(tmp_path_factory.getbasetemp() / "damaged", damaged)}
    try:
        check_annotation(named(block), None, [])
        assert local(**block).probes.index.is_unique
    except InputError as error:
        assert "damaged" in str(error)  # noqa: PT017


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize(
    ("path", "rows", "probe", "expected"),
    [
        (
            REAL / "hm450_hg19.tsv.gz",
            485_512,
            "cg00000029",
            ["chr16", 53468112, "RBL2", "TSS1500", "shore", 2, None],
        ),
        (REAL / "hm450_hg38_positions.tsv.gz", 485_512, "cg00000029", ["chr16", 53434200]),
        (
            REAL / "hm450_illumina_columns_3363probes.tsv.gz",
            3363,
            "cg00000029",
            ["chr16", 53468112, "RBL2", "TSS1500", "shore", 2, None, 14782418, None, 2],
        ),
        (
            REAL / "hm27_hg19.tsv.gz",
            27_578,
            "cg00000292",
            ["chr16", 28890100, "ATP2A1", "shore", 1, "red"],
        ),
        (
            REAL / "hm27_hg38.tsv.gz",
            27_578,
            "cg00000292",
            ["chr16", 28878779, "ATP2A1", "shore", 1, "red"],
        ),
        (REAL / "epic_design_island.tsv.gz", 865_859, "cg00000103", ["open_sea", 2, None]),
        (IDAT / "hm27_manifest.tsv.gz", 27_578, "cg00002426", [1, "red", 6580397, 6100343, 2]),
        (IDAT / "hm27_snp_probes.tsv", 16, "rs2235751", [1, "green", 4540121, 4540142]),
        (IDAT / "hm450_subset/manifest.tsv", 600, "cg10835413", [2, None, 28657307, None]),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_real_probe_tables(path, rows, probe, expected):
    table = local(probes=[path]).probes
    assert len(table) == rows
    assert [column[0] for column in values(table.loc[[probe]]).values()] == expected


@needs_shared
def test_real_ordering_and_coord_agree_with_independent_tables():
    pair = [UPSTREAM / "HM27.hg38.coord.tsv.gz", UPSTREAM / "HM27.ordering.tsv.gz"]
    zhou = local(probes=pair)
    other = local(probes=[IDAT / "hm27_manifest.tsv.gz", REAL / "hm27_hg38.tsv.gz"]).probes
    assert zhou.build == "hg38"
    same = zhou.probes == other.loc[zhou.probes.index, zhou.probes.columns]
    assert same[["address_a", "address_b", "design"]].all(axis=None)
    # A probe of mapping quality 0 fits several places, and the two tables may choose differently.
    is_unique = pd.read_csv(pair[0], sep="\t")["mapQ"].dropna().to_numpy() > 0
    assert same.loc[is_unique, ["chrom", "pos"]].all(axis=None)
    with pytest.raises(InputError, match=r"rows and no probe ids, and .* has 27,722"):
        local(probes=[pair[1], UPSTREAM / "HM450.hg38.coord.head200.tsv"])


@needs_shared
@pytest.mark.parametrize(
    ("key", "name", "count"),
    [
        ("cross_reactive", "crossreactive_chen2013_450k.csv.gz", 29_233),
        ("cross_reactive", "crossreactive_pidsley2016_epic.csv.gz", 43_254),
        ("cross_reactive", "crossreactive_mccartney2016_epic_cpg.txt.gz", 42_558),
        ("cross_reactive", "crossreactive_mccartney2016_epic_noncpg.txt.gz", 1652),
        ("snps", "snp_at_cpg_pidsley2016_epic.csv.gz", 12_378),  # in 12,510 rows
        ("snps", "snp_dbsnp147_hm450.tsv.gz", 17_120),
        ("snps", "snp_dbsnp147_hm27.tsv.gz", 369),
        ("snps", "upstream_formats/HM450.hg38.snp.head200.tsv", 3),
        ("snps", "upstream_formats/EPICv2.hg38.snp.head200.tsv", 2),
        ("masks", "mask_zhou_hm450_hg38.tsv.gz", 29_598),
        ("masks", "mask_zhou_epic_hg38.tsv.gz", 45_090),
        ("masks", "mask_zhou_epicv2.tsv.gz", 32_896),
    ],
)
def test_real_lists(key, name, count):
    assert local(**{key: [REAL / name], "build": "hg19"}).probes.sum().tolist() == [count]


@needs_shared
def test_real_controls_and_start_sites():
    controls = {
        name: local(controls=IDAT / "controls" / f"{name}_controls.csv.gz").controls
        for name in ("450k", "epic", "epicv2")
    }
    assert [len(table) for table in controls.values()] == [850, 635, 635]
    assert controls["450k"].iloc[1].tolist() == [27630314, "STAINING", "Red", "DNP (High)"]
    # Why EPICv2's controls can be taken from the EPIC manifest.
    assert set(controls["epic"].itertuples(False)) == set(controls["epicv2"].itertuples(False))
    hm27 = local(controls=IDAT / "hm27_controls.tsv").controls
    assert (len(hm27), *hm27.iloc[0]) == (112, 4570020, "Staining", "Green", "Biotin (Med)")
    for build, start in {"hg19": 99894988, "hg38": 100639991}.items():
        path = REAL / f"tss_protein_coding_{build}.tsv.gz"
        annotation = local(tss=path)
        assert annotation.build == build
        assert annotation.tss.iloc[0].tolist() == ["TSPAN6", "chrX", start, "-"]
        whole = pd.read_csv(path, sep="\t").drop_duplicates(["gene", "chrom", "tss", "strand"])
        assert len(annotation.tss) == len(whole)
