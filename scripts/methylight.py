from typing import TYPE_CHECKING

from methvar.analyses.methylight.run import analyse
from methvar.analyses.methylight.settings import MethylightSettings
from methvar.io.tables import write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    tables, facts = analyse(
        MethylightSettings.model_validate(snakemake.params.settings), snakemake.params.seed
    )
    for name, table in tables.items():
        write_table(table, snakemake.output.get(name))
    write_json(facts, snakemake.output.facts)
