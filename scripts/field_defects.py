from typing import TYPE_CHECKING

from methvar.analyses.field_defects.run import field_defects
from methvar.analyses.field_defects.settings import FieldDefectsSettings
from methvar.engine.stages import open_stages
from methvar.io.store import open_stores
from methvar.io.tables import write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    stores, params = open_stores(snakemake.input), snakemake.params
    stages = open_stages(stores, params.stages)
    tables, facts = field_defects(
        stages,
        stores,
        FieldDefectsSettings.model_validate(snakemake.params.settings),
        params.seed,
        snakemake.threads,
    )
    for name, table in tables.items():
        write_table(table, snakemake.output.get(name))
    write_json(facts, snakemake.output.facts)
