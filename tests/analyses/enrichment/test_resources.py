"""Gene sets and sites as users save them, and the public ones through a mirror on loopback."""

import gzip
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from methvar.analyses.enrichment.gene_ids import gene_keys, require_same_kind
from methvar.analyses.enrichment.gmt import read_gene_sets
from methvar.analyses.enrichment.public_resources import reactome, string_network
from methvar.analyses.enrichment.site_sets import read_sites
from methvar.errors import InputError
from methvar.io.download import Downloads
from tests.geo_mirror import Mirror

GMT = "Wnt, canonical\tR-1\tWNT1\tFZD1\tLRP5\nFGF\t\tFGF2\tFGFR1\n"
SETS = {"Wnt, canonical": ["WNT1", "FZD1", "LRP5"], "FGF": ["FGF2", "FGFR1"]}
PROBES = pd.DataFrame(
    {"probe": ["cg01", "cg02", "cg03", "cg04"], "chrom": ["chr1", "chr1", "chr1", "chr2"]}
).assign(pos=pd.array([100, 101, 200, 100], "Int64"))


def written(folder, name, content):
    (folder / name).write_text(content, encoding="utf-8", newline="")
    return folder / name


def gene_sets(path):
    return read_gene_sets(path).groupby("set", sort=False)["member"].agg(list).to_dict()


def sites(path):
    members = read_sites("all", path, PROBES, "hg19").members
    return {name: sorted(rows) for name, rows in members.items()}


@pytest.mark.parametrize(
    "content",
    [
        GMT,
        "\ufeff" + GMT.replace("\n", "\t\t\r\n\r\n"),
        "My pathways\n\nname\tdescription\tgenes\n" + GMT,
        GMT.replace("\t", ";"),
        '"Wnt, canonical",R-1,WNT1,FZD1,LRP5\nFGF,,FGF2,FGFR1,\n',
        GMT + GMT,
    ],
)
def test_a_gmt_reads_the_same_however_it_was_saved(tmp_path, content):
    assert gene_sets(written(tmp_path, "sets.gmt", content)) == SETS


def test_utf8_among_much_plain_text_stays_itself(tmp_path):
    content = f"{'烩涧梗惑' * 12}\t\tWNT1\n" + GMT * 40
    assert "烩涧梗惑" * 12 in gene_sets(written(tmp_path, "sets.gmt", content))


WORDS = st.text("ABCXYZ", min_size=2, max_size=5)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.dictionaries(WORDS, st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=5))
def test_any_gmt_reads_back(tmp_path_factory, sets):
    content = "".join("\t".join([name, "na", *genes]) + "\n" for name, genes in sets.items())
    assert gene_sets(written(tmp_path_factory.mktemp("gmt"), "x.gmt", content)) == sets


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no sets"),
        ("WNT1\nFZD1\n", "holds no sets"),
        (GMT.replace("LRP5", "2-Sep"), "into dates"),
        ('"two\nlines"\tabout\tA\tB\n', "line 1: a quote is not closed"),
        ("a\tabout\tA\tB\n\tabout\tC\tD\n", "line 2: the set has no name"),
        ("a\tWNT1\tFZD1\tLRP5\nb\tFZD1\tWNT1\tFGF2\n", "where a GMT line has its description"),
    ],
)
def test_a_bad_gmt_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_gene_sets(written(tmp_path, "sets.gmt", content))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("long.tsv", "".join(f"S{at % 2}\tR-1\tG{at}\n" for at in range(20)), "on 18 lines"),
        ("joined.tsv", "Wnt\tR-1\tWNT1, FZD1\nFGF\tR-2\tFGF2/FGFR1\n", "cell: 'WNT1, FZD1'"),
        ("weights.gmt", "Wnt\t\tWNT1,1.0\tFZD1,1.0\n", "more than a gene in a cell"),
        ("columns.gmx", "A\tB\tC\nna\tna\tna\nG1\tG2\tG3\n", "is a GMX file"),
    ],
)
def test_other_layouts_of_sets_are_not_taken_for_gmt(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_gene_sets(written(tmp_path, name, content))


def test_gene_ids_match_in_any_case_and_another_kind_is_named():
    ids = pd.Index(["C1orf35", " tp53", "ENSG00000141510.17", "7157.0"])
    assert list(gene_keys(ids)) == ["C1ORF35", "TP53", "ENSG00000141510", "7157"]
    with pytest.raises(InputError, match=r"has Entrez ids .* the annotation has gene symbols"):
        require_same_kind(pd.Index(["7157", "672"]), pd.Index(["TP53", "BRCA1"]), "sets.gmt")


@pytest.mark.parametrize(
    "content",
    [
        "chr1\t100\t200\n",
        "1\t100\t200\tpeak:1\t5\n",
        'browser hide all\ntrack name="x"\nchrom,start,end\nchr1,100,200\n',
        "probe\ncg02\ncg03\ncg99\n",
        "probe,gene\ncg02,A\ncg03,B\n",
    ],
)
def test_one_set_of_sites_with_zero_based_starts(tmp_path, content):
    assert sites(written(tmp_path, "sites.txt", content)) == {"all": [1, 2]}


def test_recurring_names_make_a_set_each(tmp_path):
    expected = {"Active TSS": [0, 1], "ReprPC": [3]}
    bed = "chr1\t0\t150\tActive TSS\t0\nchr2\t0\t150\tReprPC\t0\n" * 5
    assert sites(written(tmp_path, "states.bed", bed)) == expected
    table = "probe,state\n" + "cg01,Active TSS\ncg02,active\xa0tss\ncg04,ReprPC\n" * 4
    assert sites(written(tmp_path, "states.csv", table)) == expected
    gmt = "Active TSS\t\tcg01\tcg02\nReprPC\t\tcg04\n"
    assert sites(written(tmp_path, "states.gmt", gmt)) == expected


def test_a_folder_gives_a_set_for_each_file_and_counts_what_matched(tmp_path):
    written(tmp_path, "EZH2.bed", "chr1\t0\t100\nchr5\t0\t100\n")
    written(tmp_path, "SUZ12.narrowPeak", "chr2\t99\t100\n")
    assert sites(tmp_path) == {"EZH2": [0], "SUZ12": [3]}
    assert read_sites("all", tmp_path, PROBES, "hg19")[1:] == ("interval", 3, 2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("peaks_hg38.bed", "chr1\t0\t150\n", "is in hg38"),
        ("peaks.bed", "chr17\t83000000\t83000100\n", "another build"),
        ("peaks.bed", "NC_000001.10\t0\t150\n", "Write them as chr1 or 1"),
        ("probes.txt", "cg77\ncg78\n", "matches no probe"),
    ],
)
def test_sites_that_cannot_match_are_refused(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        sites(written(tmp_path, name, content))


def test_public_resources_download_once(tmp_path):
    with zipfile.ZipFile(tmp_path / "ReactomePathways.gmt.zip", "w") as archive:
        archive.writestr("ReactomePathways.gmt", GMT)
    tables = {
        "info": '#string_protein_id\tpreferred_name\tannotation\nP1\tA\t"x\nP2\tNA\ty\nP3\tC\tz\n',
        "links": "protein1 protein2 combined_score\nP1 P2 800\nP2 P1 800\nP1 P3 799\nP3 P1 799\n",
    }
    for table, content in tables.items():
        (folder := tmp_path / f"protein.{table}.v12.0").mkdir()
        (folder / f"9606.{folder.name}.txt.gz").write_bytes(gzip.compress(content.encode()))
    downloads = Downloads(tmp_path / "cache")
    with Mirror(tmp_path) as mirror:
        for _ in range(2):
            assert reactome(downloads, mirror.url) == GMT
            assert string_network(downloads, mirror.url).to_numpy().tolist() == [["A", "NA"]]
        assert len(mirror.requests) == 3


def test_a_few_dates_in_large_gene_sets_are_let_through(tmp_path, caplog):
    members = "\t".join(["2-Sep", *(f"G{at}" for at in range(200))])
    assert len(read_gene_sets(written(tmp_path, "sets.gmt", f"set\tabout\t{members}\n"))) == 201
    assert "'2-Sep'" in caplog.text
