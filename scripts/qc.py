from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.qc.run import quality_control
from methvar.io.store import Store
from methvar.io.tables import write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    store, params = Store(Path(snakemake.input.facts).parent), snakemake.params
    folder = Path(snakemake.output.facts).parent
    tables, facts = quality_control(
        store, folder, params.settings.get("patient"), params.settings.get("sex"), params.seed
    )
    for name, table in tables.items():
        write_table(table, snakemake.output.get(name))
    write_json(facts, snakemake.output.facts)
