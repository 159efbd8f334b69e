"""Where a gene set, site set or network named in a config is on disk."""

from pathlib import Path

from methvar.analyses.enrichment.gene_symbols import symbol_columns
from methvar.digests import fingerprint
from methvar.engine.design import Settings
from methvar.errors import InputError
from methvar.io.annotation.table import open_table
from methvar.workflow.study.cohorts import check_own_file
from methvar.workflow.study.schema import schema

PUBLIC = {
    ("gene_sets", "reactome"): "reactome.gmt",
    ("network", "string"): "string.tsv",
    ("symbols", "hgnc"): "hgnc.tsv",
}
SIMULATED = {"gene_sets": "gene_sets.gmt", "sites": "sites.bed", "network": "network.tsv"}


def require_genes(cohort: str, study: Settings) -> None:
    """Sequenced sites take no annotation of genes, so that cannot be the advice."""
    own = study["cohorts"][cohort]
    if "bismark" in own and "map_to" not in own:
        raise InputError(
            f"the sequenced sites of cohort '{cohort}' have no genes. Map them to an array with "
            "`map_to`, or remove this key and test promoters under the comparison's `regions`."
        )


def resource(kind: str, source: str, cohort: str, study: Settings) -> dict[str, str]:
    """Its `file`, which a rule may have yet to make; only the user's own has a `digest`."""
    outdir, word = Path(study["outdir"]), source.casefold()
    if (kind, word) in PUBLIC:
        return {"file": str(outdir / "downloads" / PUBLIC[kind, word])}
    if word == "simulated" and kind in SIMULATED:
        if "simulated" not in study["cohorts"][cohort]:
            raise InputError(f"only a simulated cohort has simulated {kind}. Give a file.")
        return {"file": str(outdir / "simulated" / cohort / SIMULATED[kind])}
    file = check_own_file(source, study)
    return {"file": file, "digest": fingerprint([file])}


def _hgnc_is_within_reach(settings: Settings, cohort: str, study: Settings) -> bool:
    """A study of local files and mirrors asks no public server unless it is told to."""

    def is_public(key: str) -> bool:
        return study[key] == schema()["properties"][key]["default"]

    cohorts = study["cohorts"]
    array = cohorts.get(cohorts[cohort].get("map_to", cohort), {})
    lacks_genes = array.get("full_annotation") or "genes" in array.get("analysis_needs", ())
    downloaded = {
        "reactome_url": "reactome" in map(str.casefold, settings["gene_sets"]),
        "string_url": settings.get("network", "").casefold() == "string",
        # EPICv2's genes come from the Zhou lab, so either mirror may be all that a study uses.
        "geo_url": lacks_genes and is_public("annotation_url"),
    }
    return not is_public("hgnc_url") or any(is_public(key) for key in downloaded if downloaded[key])


def symbol_tables(settings: Settings, cohort: str, study: Settings) -> list[dict[str, str]]:
    """The one table of gene symbols that an enrichment uses, or none."""
    source = settings["symbols"]
    if source.casefold() == "auto":
        source = "hgnc" if _hgnc_is_within_reach(settings, cohort, study) else "none"
    if source.casefold() == "none" or not (settings["gene_sets"] or "network" in settings):
        return []
    table = resource("symbols", source, cohort, study)
    if "digest" in table:
        symbol_columns(open_table(Path(table["file"])))
    return [table]
