"""Checks an enrichment against its comparison, its sample sheet and its resources."""

from pathlib import Path

from methvar.analyses.context import Context
from methvar.analyses.enrichment.explained import explaining_model
from methvar.analyses.enrichment.gmt import read_gene_sets
from methvar.analyses.enrichment.resources import require_genes, resource, symbol_tables
from methvar.analyses.enrichment.site_sets import site_files
from methvar.engine.design import Settings
from methvar.engine.methods.registry import chosen_methods
from methvar.errors import InputError, choices, placed
from methvar.io import bed
from methvar.io.annotation.table import open_table

_RESERVED = ("gene region", "island", "artefact")


def _check_sites(name: str, source: str, cohort: str, study: Settings) -> Settings:
    if name in _RESERVED:
        raise InputError(f"'{name}' names a built-in collection. Choose another name.")
    path = Path(source).expanduser()
    if not path.is_dir() and "digest" not in (one := resource("sites", source, cohort, study)):
        return {"path": one["file"], "files": [one["file"]]}
    own = [resource("sites", str(file), cohort, study) for file in site_files(path)]
    for file in site_files(path):
        if ".gmt" not in file.name.lower() and not bed.holds_intervals(file):
            open_table(file)
    return {
        "path": str(path),
        "files": [o["file"] for o in own],
        "digest": [o["digest"] for o in own],
    }


def check(name: str, settings: Settings, context: Context) -> None:
    comparison = context.entry("comparisons", settings["comparison"])
    cohort, study = comparison["cohort"], context.study
    if cohort not in study["cohorts"]:
        return
    if settings["min_genes"] > settings["max_genes"]:
        raise InputError("`min_genes` is above `max_genes`. Lower it.")
    with placed("sites"):
        given = settings["sites"].items()
        settings["sites"] = {key: _check_sites(key, file, cohort, study) for key, file in given}
    with placed("symbols"):
        settings["hgnc"] = symbol_tables(settings, cohort, study)
    with placed("gene_sets"):
        if settings["gene_sets"]:
            require_genes(cohort, study)
        found = [resource("gene_sets", file, cohort, study) for file in settings["gene_sets"]]
        settings["gene_sets"] = list({own["file"]: own for own in found}.values())
        for own in found:
            if "digest" in own:
                read_gene_sets(Path(own["file"]))
    if not (design := context.designs.get(("comparisons", settings["comparison"]))):
        return
    run = [method.name for method in chosen_methods(comparison, design)]
    for method in settings.get("methods", ()):
        if method not in run:
            raise InputError(
                f"methods: the comparison does not run '{method}'. {choices(method, run)}"
            )
    for column in settings["explained_by"]:
        with placed("explained_by"):
            explaining_model(context.sheets[cohort], column, design)
