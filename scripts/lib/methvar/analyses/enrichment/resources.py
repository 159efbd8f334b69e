"""Where a gene set, site set or network named in a config is on disk."""

from collections.abc import Callable
from pathlib import Path

from methvar.analyses.context import Context
from methvar.analyses.enrichment.gene_symbols import symbol_columns
from methvar.analyses.enrichment.settings import EnrichmentSettings
from methvar.errors import InputError
from methvar.io.annotation.table import open_table

Reader = Callable[[Path], object]

PUBLIC = {
    ("gene_sets", "reactome"): "reactome.gmt",
    ("network", "string"): "string.tsv",
    ("symbols", "hgnc"): "hgnc.tsv",
}
SIMULATED = {"gene_sets": "gene_sets.gmt", "sites": "sites.bed", "network": "network.tsv"}


def require_genes(cohort: str, context: Context) -> None:
    """Sequenced sites take no annotation of genes, so that cannot be the advice."""
    own = context.cohort(cohort)
    if own.bismark and not own.map_to:
        raise InputError(
            f"the sequenced sites of cohort '{cohort}' have no genes. Map them to an array with "
            "`map_to`, or remove this key and test promoters under the comparison's `regions`."
        )


def resource(kind: str, source: str, cohort: str, context: Context, check: Reader) -> str:
    """Its file. A user's own is put through `check`; a rule has yet to make any other."""
    outdir, word = Path(context.study.outdir), source.casefold()
    if (kind, word) in PUBLIC:
        return str(outdir / "downloads" / PUBLIC[kind, word])
    if word == "simulated" and kind in SIMULATED:
        if not context.cohort(cohort).simulated:
            raise InputError(f"only a simulated cohort has simulated {kind}. Give a file.")
        return str(outdir / "simulated" / cohort / SIMULATED[kind])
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
    return [
        resource("symbols", source, cohort, context, lambda file: symbol_columns(open_table(file)))
    ]
