from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.methylight.columns import TABLES
from methvar.analyses.methylight.run import analyse
from methvar.analyses.methylight.settings import MethylightSettings
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    settings = MethylightSettings.model_validate(snakemake.params.settings)
    TABLES.save(Path(snakemake.output.facts).parent, *analyse(settings, snakemake.params.seed))
