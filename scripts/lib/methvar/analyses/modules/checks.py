"""Checks the search for modules: its comparisons, its sizes and the user's network."""

from pathlib import Path

from methvar.analyses.context import Context
from methvar.analyses.enrichment.resources import require_genes, resource
from methvar.analyses.modules.network import read_network
from methvar.analyses.progression.checks import require_two_groups, stage_settings
from methvar.engine.design import Settings
from methvar.errors import InputError, placed


def check(name: str, settings: Settings, context: Context) -> None:
    own, comparison = settings["modules"], settings["comparison"]
    cohort = context.entry("comparisons", comparison)["cohort"]
    with placed("network"):
        require_two_groups(comparison, context)
    with placed("modules.later"):
        for later in own["later"]:
            require_two_groups(later, context)
        if comparison in own["later"]:
            raise InputError(f"'{comparison}' is the comparison that is searched. Remove it.")
    if own["min_genes"] > own["max_genes"]:
        raise InputError("modules: `min_genes` is above `max_genes`. Lower it.")
    if cohort in context.study["cohorts"]:
        with placed("network"):
            require_genes(cohort, context.study)
            network = resource("network", settings["network"], cohort, context.study)
            if "digest" in network:
                read_network(Path(network["file"]))


def job_settings(study: Settings, name: str) -> Settings:
    """All that the search depends on, so that a change to the entry's other keys leaves it be."""
    entry = study["enrichment"][name]
    own, comparison = entry["modules"], entry["comparison"]
    stages = stage_settings(study, [comparison, *own["later"]])
    network = resource("network", entry["network"], stages[comparison]["cohort"], study)
    network["source"] = entry["network"]
    return own | {
        "comparison": comparison,
        "stages": stages,
        "network": network,
        "hgnc": entry["hgnc"],
    }
