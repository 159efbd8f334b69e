"""An enrichment's settings."""

from collections.abc import Mapping
from typing import Literal

from methvar.engine.settings import MethodNames
from methvar.io.settings import Cell, Count, Distinct, Settings, Text


class EnrichmentOptions(Settings):
    comparison: Text
    """Whose hits are interpreted."""
    hits: Literal["significant", "selected"] = "significant"
    """`selected` is also used where nothing can be called significant."""
    methods: MethodNames | None = None
    """By default all that the comparison ran."""
    top: Count | None = None
    """Keeps each method's best hits only."""
    min_genes: Count = 5
    """The fewest genes with a tested probe that a gene set needs."""
    max_genes: Count = 500
    """The most that it may have."""
    explained_by: Distinct[Cell] = ()
    """Columns of the sheet, numbers or categories."""


class EnrichmentSettings(EnrichmentOptions):
    sites: Mapping[str, Text] = {}
    """Collections of sites, by name."""
    gene_sets: Distinct[Text] = ()
    """GMT files, or `reactome`."""
    network: Text | None = None
    """An edge list, or `string`, in which to search for [modules](modules.md)."""
    symbols: Text = "auto"
    """How [renamed genes](#old-gene-symbols) are matched: `hgnc`, `none`, or an HGNC file."""


class CheckedEnrichment(EnrichmentOptions):
    sites: Mapping[str, str] = {}
    gene_sets: tuple[str, ...] = ()
    hgnc: tuple[str, ...] = ()
