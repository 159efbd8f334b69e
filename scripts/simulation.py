from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.simulations.columns import TABLES
from methvar.analyses.simulations.run import simulate
from methvar.analyses.simulations.settings import CheckedSimulation
from methvar.io.store import Store
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    store = Store(Path(snakemake.input[0]).parent) if snakemake.input else None
    settings = CheckedSimulation.model_validate(snakemake.params.settings)
    tables, facts = simulate(settings, store, snakemake.params.seed, snakemake.threads)
    TABLES.save(Path(snakemake.output.facts).parent, tables, facts)
