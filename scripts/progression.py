from typing import TYPE_CHECKING

from methvar.analyses.progression.ppv import progression
from methvar.engine.stages import open_stages
from methvar.io.store import open_stores
from methvar.io.tables import write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    settings = snakemake.params.settings
    stages = open_stages(open_stores(snakemake.input), snakemake.params.stages)
    discovery = stages.pop(settings["discovery"])
    table, facts = progression(
        discovery, stages, settings, snakemake.params.seed, snakemake.threads
    )
    write_table(table, snakemake.output.ppv)
    write_json(facts, snakemake.output.facts)
