from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.simulations.run import simulate
from methvar.analyses.simulations.settings import CheckedSimulation
from methvar.io.store import Store
from methvar.io.tables import write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    store = Store(Path(snakemake.input[0]).parent) if snakemake.input else None
    params = snakemake.params
    tables, facts = simulate(
        CheckedSimulation.model_validate(snakemake.params.settings),
        store,
        params.seed,
        snakemake.threads,
    )
    for name, table in tables.items():
        write_table(table, snakemake.output.get(name))
    write_json(facts, snakemake.output.facts)
