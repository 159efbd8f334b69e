from typing import TYPE_CHECKING

from methvar.analyses.promoters.run import find_promoters
from methvar.analyses.promoters.settings import CheckedPromoters
from methvar.io.store import open_stores
from methvar.io.tables import write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    stores, params = open_stores(snakemake.input.stores), snakemake.params
    tables, facts = find_promoters(
        stores,
        CheckedPromoters.model_validate(snakemake.params.settings),
        params.seed,
        snakemake.threads,
    )
    for name, table in tables.items():
        write_table(table, snakemake.output.get(name))
    write_json(facts, snakemake.output.facts)
