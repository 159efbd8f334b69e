"""Old and current gene symbols, through a constructed table in HGNC's layout."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from methvar.analyses.context import Context
from methvar.analyses.enrichment.checks import symbol_tables
from methvar.analyses.enrichment.gene_ids import as_annotated, current_symbols
from methvar.analyses.enrichment.gene_sets import GeneSets
from methvar.analyses.enrichment.probe_genes import probe_genes
from methvar.analyses.enrichment.public_resources import hgnc_table
from methvar.analyses.enrichment.settings import EnrichmentSettings
from methvar.analyses.settings import StudySettings
from methvar.cohort.settings import CheckedCohort
from methvar.cohort.wiring import Wiring
from methvar.errors import InputError
from methvar.io import web
from methvar.io.download import Downloads
from tests.geo_mirror import Mirror

HGNC = """\
hgnc_id;symbol;name;alias_symbol;prev_symbol
HGNC:1;NEW1;"one, first";Alias1;"OLD1|C1orf1"
HGNC:2;NEW2;two;BOTH;OLD2
HGNC:3;NEW3;three;NEW1;BOTH
HGNC:4;SAME;four;;
""".replace(";", "\t")
NAMES = ["NEW1", "OLD1", "C1ORF1", "ALIAS1", "NEW2", "OLD2", "NEW3", "BOTH", "SAME", "UNLISTED"]


@pytest.fixture(scope="module")
def current(tmp_path_factory):
    path = tmp_path_factory.mktemp("hgnc") / "table.txt"
    path.write_text(HGNC)
    return current_symbols([path])


@pytest.mark.parametrize(
    ("resource", "annotation", "expected"),
    [
        ("NEW1 NEW2 SAME UNLISTED", "C1ORF1 OLD2 SAME", "C1ORF1 OLD2 SAME UNLISTED"),
        ("OLD1 OLD2", "NEW1 OLD2", "NEW1 OLD2"),
        ("OLD1", "ALIAS1", "ALIAS1"),
        ("ALIAS1", "NEW1", "ALIAS1"),  # in a pathway, it may be a virus's gene
        ("ALIAS1 NEW1", "OLD1", "ALIAS1 OLD1"),
        ("NEW2 NEW3", "BOTH", "NEW2 NEW3"),  # it could mean either
        ("NEW3", "NEW1", "NEW3"),  # another gene's symbol is no alias
        ("NEW1", "OLD1 C1ORF1", "NEW1"),  # the annotation tells two genes apart
        ("NEW1 OLD1", "OLD1", "NEW1 OLD1"),  # and so does the resource
    ],
)
def test_only_names_of_one_gene_are_translated(current, resource, annotation, expected):
    keys, known = pd.Index(resource.split()), pd.Index(annotation.split())
    assert list(as_annotated(keys, known, current)) == expected.split()


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(*[st.lists(st.sampled_from(NAMES), min_size=1, unique=True)] * 2)
def test_no_genes_merge_and_no_match_is_lost(current, resource, annotation):
    names = as_annotated(pd.Index(resource), pd.Index(annotation), current)
    assert names.is_unique
    assert all(new == old for old, new in zip(resource, names, strict=True) if old in annotation)


def test_gene_sets_gain_the_renamed_genes(current, tmp_path):
    (tmp_path / "s.gmt").write_text("set\tabout\tNEW1\tNEW3\tsame\n")
    probes = pd.DataFrame({"gene": ["C1orf1", "BOTH", "SAME"]})
    sets = GeneSets([tmp_path / "s.gmt"], probe_genes(probes), probes, current)
    assert list(sets.symbols[sets.members.indices]) == ["C1orf1", "SAME"]
    assert [sets.matches[0][key] for key in ("listed", "matching", "renamed")] == [3, 2, 1]


def test_the_table_is_cached_and_a_failed_download_names_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setattr(web, "FIRST_PAUSE", 0.001)
    (tmp_path / "hgnc_complete_set.txt").write_text(HGNC)
    with Mirror(tmp_path) as mirror:
        assert hgnc_table(Downloads(tmp_path / "cache"), mirror.url) == HGNC
    assert hgnc_table(Downloads(tmp_path / "cache"), mirror.url) == HGNC
    with pytest.raises(InputError, match=r"cannot be reached.*`symbols: none`"):
        hgnc_table(Downloads(tmp_path / "empty"), mirror.url)


@pytest.mark.parametrize(
    ("cohort", "mirrored", "asks"),
    [
        ({"full_annotation": True}, None, True),
        ({"analysis_needs": ["genes"]}, None, True),
        ({"full_annotation": True}, "geo_url", False),
        ({"full_annotation": True}, "annotation_url", False),
        ({"full_annotation": True, "map_to": "local"}, None, False),
    ],
)
def test_hgnc_is_planned_only_beside_another_public_download(cohort, mirrored, asks):
    mirrors = {mirrored: "http://127.0.0.1/mirror"} if mirrored else {}
    study = StudySettings.of(cohorts={"c": {"map_to": cohort.get("map_to")}}, **mirrors)
    wiring = {"c": Wiring(CheckedCohort.of(study, **cohort), [])}
    settings = EnrichmentSettings(comparison="x", gene_sets=["own.gmt"])
    assert bool(symbol_tables(settings, "c", Context(study, {}, {}, wiring=wiring))) == asks


def test_another_table_is_refused(tmp_path):
    (tmp_path / "t").write_text("symbol,name\nA,b\n")
    with pytest.raises(InputError, match="is not HGNC's table"):
        current_symbols([tmp_path / "t"])
