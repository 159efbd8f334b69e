from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.modules.columns import TABLES
from methvar.analyses.modules.run import epimod
from methvar.analyses.modules.settings import CheckedModules
from methvar.engine.stages import open_stages
from methvar.io.store import open_stores
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    settings = CheckedModules.model_validate(snakemake.params.settings)
    stages = open_stages(open_stores(snakemake.input.stores), snakemake.params.stages)
    tables, facts = epimod(stages, settings, snakemake.params.seed, snakemake.threads)
    TABLES.save(Path(snakemake.output.facts).parent, tables, facts)
