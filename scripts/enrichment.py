from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.enrichment.run import enrich
from methvar.analyses.enrichment.settings import CheckedEnrichment
from methvar.io.results import Results
from methvar.io.store import Store
from methvar.io.tables import write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    store = Store(Path(snakemake.input.store[0]).parent)
    comparison, params = Results(Path(snakemake.input.comparison[0]).parent), snakemake.params
    tables, facts = enrich(
        store,
        comparison,
        CheckedEnrichment.model_validate(snakemake.params.settings),
        params.seed,
        snakemake.threads,
    )
    for name, table in tables.items():
        write_table(table, snakemake.output.get(name))
    write_json(facts, snakemake.output.facts)
