from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.progression.columns import TABLES
from methvar.analyses.progression.ppv import progression
from methvar.analyses.progression.settings import ProgressionSettings
from methvar.engine.stages import open_stages
from methvar.io.store import open_stores
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    params = snakemake.params
    settings = ProgressionSettings.model_validate(params.settings)
    stages = open_stages(open_stores(snakemake.input.stores), params.stages)
    discovery = stages.pop(settings.discovery)
    table, facts = progression(discovery, stages, settings, params.seed, snakemake.threads)
    TABLES.save(Path(snakemake.output.facts).parent, {"ppv": table}, facts)
