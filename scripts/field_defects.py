from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.field_defects.columns import TABLES
from methvar.analyses.field_defects.run import field_defects
from methvar.analyses.field_defects.settings import FieldDefectsSettings
from methvar.engine.stages import open_stages
from methvar.io.store import open_stores
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    stores, params = open_stores(snakemake.input), snakemake.params
    settings = FieldDefectsSettings.model_validate(params.settings)
    stages = open_stages(stores, params.stages)
    tables, facts = field_defects(stages, stores, settings, params.seed, snakemake.threads)
    TABLES.save(Path(snakemake.output.facts).parent, tables, facts)
