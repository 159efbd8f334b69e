"""Checks the search for modules: its comparisons, its sizes and the user's network."""

from methvar.analyses.context import Context, Planned
from methvar.analyses.enrichment.checks import require_genes, resource, symbol_tables
from methvar.analyses.modules.network import read_network
from methvar.analyses.modules.settings import CheckedModules, ModulesSettings, Network
from methvar.errors import InputError, placed


def check(name: str, settings: ModulesSettings, context: Context) -> Planned | None:
    search, comparison, source = settings.modules, settings.comparison, str(settings.network)
    cohort = context.comparison(comparison).cohort
    with placed("network"):
        stages = context.stages([comparison])
    with placed("modules.later"):
        stages |= context.stages(search.later)
        if comparison in search.later:
            raise InputError(f"'{comparison}' is the comparison that is searched. Remove it.")
    if search.min_genes > search.max_genes:
        raise InputError("modules: `min_genes` is above `max_genes`. Lower it.")
    if cohort not in context.study.cohorts:
        return None
    with placed("network"):
        require_genes(cohort, context)
        file = resource("network", source, cohort, context, read_network)
    with placed("symbols"):
        hgnc = symbol_tables(settings, cohort, context)
    network = Network(file=file, source=source)
    checked = CheckedModules.of(search, comparison=comparison, network=network, hgnc=hgnc)
    return Planned(checked, stages=stages, files=[file, *hgnc])
