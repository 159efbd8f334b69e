from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.comparisons.columns import TABLES as COMPARISON_TABLES
from methvar.analyses.de_novo.found import open_searches
from methvar.analyses.enrichment.columns import TABLES
from methvar.analyses.enrichment.run import enrich
from methvar.analyses.enrichment.settings import CheckedEnrichment
from methvar.io.results import Results
from methvar.io.store import Store
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    store = Store(Path(snakemake.input.store[0]).parent)
    comparison = Results(Path(snakemake.input.comparison[0]).parent, COMPARISON_TABLES)
    settings = CheckedEnrichment.model_validate(snakemake.params.settings)
    search = open_searches(snakemake.input.searches).get(settings.comparison)
    seed, threads = snakemake.params.seed, snakemake.threads
    tables, facts = enrich(store, comparison, settings, seed, threads, search)
    TABLES.save(Path(snakemake.output.facts).parent, tables, facts)
