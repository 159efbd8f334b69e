"""Checks an enrichment against its comparison and sample sheet, and finds its resources."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from methvar.analyses.context import Context, Needs, Planned
from methvar.analyses.enrichment.explained import explaining_model
from methvar.analyses.enrichment.gene_ids import open_hgnc
from methvar.analyses.enrichment.gmt import read_gene_sets
from methvar.analyses.enrichment.probe_sets import BUILT_IN
from methvar.analyses.enrichment.settings import DE_NOVO, CheckedEnrichment, EnrichmentSettings
from methvar.analyses.enrichment.site_sets import site_files
from methvar.errors import InputError, choices, placed
from methvar.io import bed
from methvar.io.annotation.table import open_table
from methvar.io.download import Check
from methvar.io.settings import expanded

_PUBLIC = {
    ("gene_sets", "reactome"): "reactome.gmt",
    ("network", "string"): "string.tsv",
    ("symbols", "hgnc"): "hgnc.tsv",
}
_SIMULATED = {"gene_sets": "gene_sets.gmt", "sites": "sites.bed", "network": "network.tsv"}


def require_genes(cohort: str, context: Context) -> None:
    """Sequenced sites take no annotation of genes, so that cannot be the advice."""
    own = context.cohort(cohort)
    if own.bismark and not own.map_to:
        raise InputError(
            f"the sequenced sites of cohort '{cohort}' have no genes. Map them to an array with "
            "`map_to`, or remove this key and test promoters under the comparison's `regions`."
        )


def resource(kind: str, source: str, cohort: str, context: Context, check: Check) -> str:
    """Its file. A user's own is put through `check`; a rule has yet to make any other."""
    outdir, word = Path(context.study.outdir), source.casefold()
    if (kind, word) in _PUBLIC:
        return str(outdir / "downloads" / _PUBLIC[kind, word])
    if word == "simulated" and kind in _SIMULATED:
        if not context.cohort(cohort).simulated:
            raise InputError(f"only a simulated cohort has simulated {kind}. Give a file.")
        return str(outdir / "simulated" / cohort / _SIMULATED[kind])
    file = context.own_file(source)
    check(Path(file))
    return file


def _hgnc_is_within_reach(settings: EnrichmentSettings, cohort: str, context: Context) -> bool:
    """A study of local files and mirrors asks no public server unless it is told to."""
    study, wiring = context.study, context.wiring.get(context.cohort(cohort).map_to or cohort)
    array = wiring.store_settings if wiring else None
    lacks_genes = array and (array.full_annotation or "genes" in array.analysis_needs)
    downloaded = {
        "reactome_url": "reactome" in map(str.casefold, settings.gene_sets),
        "string_url": (settings.network or "").casefold() == "string",
        # EPICv2's genes come from the Zhou lab, so either mirror may be all that a study uses.
        "geo_url": lacks_genes and not study.is_mirrored("annotation_url"),
    }
    asked = (url for url, is_asked in downloaded.items() if is_asked)
    return study.is_mirrored("hgnc_url") or not all(map(study.is_mirrored, asked))


def symbol_tables(settings: EnrichmentSettings, cohort: str, context: Context) -> list[str]:
    """The one table of gene symbols that an enrichment uses, or none."""
    source = settings.symbols
    if source.casefold() == "auto":
        source = "hgnc" if _hgnc_is_within_reach(settings, cohort, context) else "none"
    if source.casefold() == "none" or not (settings.gene_sets or settings.network):
        return []
    return [resource("symbols", source, cohort, context, open_hgnc)]


def _has_intervals(sources: Iterable[str]) -> bool:
    paths = map(expanded, sources)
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


def _collection(name: str, source: str, cohort: str, context: Context) -> tuple[str, list[str]]:
    """Its file or folder, and all its files."""
    if name in BUILT_IN:
        raise InputError(f"'{name}' names a built-in collection. Choose another name.")
    folder = expanded(source)
    given = map(str, site_files(folder)) if folder.is_dir() else [source]
    files = [resource("sites", file, cohort, context, _check_site_file) for file in given]
    return str(folder) if folder.is_dir() else files[0], files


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
    de_novo = settings.comparison in context.entries["de_novo"]
    for method in settings.methods or ():
        if method in DE_NOVO and not de_novo:
            raise InputError(
                f"methods: '{method}' needs `regions: {{de_novo: true}}` in the comparison."
            )
        if method not in (run := [*comparison.cells["method"], *DE_NOVO]):
            raise InputError(
                f"methods: the comparison does not run '{method}'. {choices(method, run)}"
            )
    for column in settings.explained_by:
        with placed("explained_by"):
            explaining_model(context.sheets[cohort], column, comparison.design)
    paths = {key: path for key, (path, _) in sites.items()}
    checked = CheckedEnrichment.of(settings, sites=paths, gene_sets=list(gene_sets), hgnc=hgnc)
    if de_novo and DE_NOVO.keys() & (settings.methods or DE_NOVO):
        checked = checked.but(searches=(settings.comparison,))
    files = [*gene_sets, *hgnc, *(file for _, own in sites.values() for file in own)]
    return Planned(checked, [cohort], files=files)
