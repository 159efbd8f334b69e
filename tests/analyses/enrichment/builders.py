"""Annotated stores, resources and settings for enrichments."""

from methvar.analyses.comparisons.columns import TABLES as COMPARISON_TABLES
from methvar.analyses.enrichment.columns import TABLES
from methvar.analyses.enrichment.run import enrich
from methvar.analyses.enrichment.settings import CheckedEnrichment
from methvar.io.config import parse
from methvar.io.results import Results
from methvar.io.store import Store
from methvar.io.tables import write_table


def annotated(store, annotation):
    table = annotation.set_index("probe").reindex(store.probes).rename_axis("probe").reset_index()
    write_table(table, store.folder / "probes.tsv")
    return Store(store.folder)


def own_settings(sites=None, gene_sets=(), **given):
    sites = {name: str(path) for name, path in (sites or {}).items()}
    files = {"sites": sites, "gene_sets": list(map(str, gene_sets))}
    return parse(CheckedEnrichment, {"comparison": "c", **files, **given})


def gmt(path, sets):
    path.write_text("".join("\t".join([name, "", *own]) + "\n" for name, own in sets.items()))
    return path


def save_enrichment(folder, store, comparison, threads=1, **given):
    """`comparison` is the folder of its results."""
    folder.mkdir(parents=True, exist_ok=True)
    TABLES.save(
        folder,
        *enrich(store, Results(comparison, COMPARISON_TABLES), own_settings(**given), 1, threads),
    )
    return Results(folder, TABLES)
