"""Where a gene set, site set or network named in a config is on disk."""

from pathlib import Path

from methvar.analyses.comparison.design import Settings
from methvar.config.cohorts import check_own_file
from methvar.errors import InputError
from methvar.sources import fingerprint

PUBLIC = {("gene_sets", "reactome"): "reactome.gmt", ("network", "string"): "string.tsv"}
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
    if word == "simulated":
        if "simulated" not in study["cohorts"][cohort]:
            raise InputError(f"only a simulated cohort has simulated {kind}. Give a file.")
        return {"file": str(outdir / "simulated" / cohort / SIMULATED[kind])}
    file = check_own_file(source, study)
    return {"file": file, "digest": fingerprint([file])}
