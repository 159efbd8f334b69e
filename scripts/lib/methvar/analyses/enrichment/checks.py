"""Checks an enrichment against its comparison, its sample sheet and its resources."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from methvar.analyses.context import Context, Needs, Planned
from methvar.analyses.enrichment.explained import explaining_model
from methvar.analyses.enrichment.gmt import read_gene_sets
from methvar.analyses.enrichment.resources import require_genes, resource, symbol_tables
from methvar.analyses.enrichment.settings import (
    CheckedEnrichment,
    EnrichmentSettings,
    SiteCollection,
)
from methvar.analyses.enrichment.site_sets import site_files
from methvar.errors import InputError, choices, placed
from methvar.io import bed
from methvar.io.annotation.table import open_table

_RESERVED = ("gene region", "island", "artefact")


def _has_intervals(sources: Iterable[str]) -> bool:
    paths = [Path(source).expanduser() for source in sources]
    files = [file for path in paths for file in (path.iterdir() if path.is_dir() else [path])]
    return any(re.search(r"(?i)\.bed|peak", file.name) for file in files)


def needs(settings: EnrichmentSettings, context: Context) -> Needs:
    wanted: set[Any] = {"all"}
    if _has_intervals(settings.sites.values()):
        wanted.add("positions")
    if settings.gene_sets or settings.network:
        wanted.add("genes")
    return {context.comparison(settings.comparison).cohort: wanted}


def _check_site_file(file: Path) -> None:
    if ".gmt" not in file.name.lower() and not bed.holds_intervals(file):
        open_table(file)


def _collection(name: str, source: str, cohort: str, context: Context) -> SiteCollection:
    if name in _RESERVED:
        raise InputError(f"'{name}' names a built-in collection. Choose another name.")
    if (folder := Path(source).expanduser()).is_dir():
        files = tuple(
            resource("sites", str(file), cohort, context, _check_site_file)
            for file in site_files(folder)
        )
        return SiteCollection(path=str(folder), files=files)
    file = resource("sites", source, cohort, context, _check_site_file)
    return SiteCollection(path=file, files=(file,))


def check(name: str, settings: EnrichmentSettings, context: Context) -> Planned | None:
    cohort = context.comparison(settings.comparison).cohort
    if cohort not in context.study.cohorts:
        return None
    if settings.min_genes > settings.max_genes:
        raise InputError("`min_genes` is above `max_genes`. Lower it.")
    with placed("sites"):
        sites = {key: _collection(key, own, cohort, context) for key, own in settings.sites.items()}
    with placed("symbols"):
        hgnc = symbol_tables(settings, cohort, context)
    with placed("gene_sets"):
        if settings.gene_sets:
            require_genes(cohort, context)
        gene_sets = dict.fromkeys(
            resource("gene_sets", file, cohort, context, read_gene_sets)
            for file in settings.gene_sets
        )
    comparison = context.planned.get(("comparisons", settings.comparison))
    if not comparison or not comparison.design:
        return None
    for method in settings.methods or ():
        if method not in (run := comparison.cells["method"]):
            raise InputError(
                f"methods: the comparison does not run '{method}'. {choices(method, run)}"
            )
    for column in settings.explained_by:
        with placed("explained_by"):
            explaining_model(context.sheets[cohort], column, comparison.design)
    checked = CheckedEnrichment.of(settings, sites=sites, gene_sets=list(gene_sets), hgnc=hgnc)
    files = [*gene_sets, *hgnc, *(file for own in sites.values() for file in own.files)]
    return Planned(checked, [cohort], files=files)
