from pathlib import Path
from typing import TYPE_CHECKING

from methvar.cohort.normalise import measure_cohort
from methvar.cohort.origin import Origin
from methvar.cohort.settings import CheckedCohort
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    origin = Origin(CheckedCohort.model_validate(snakemake.params.settings))
    folder = Path(snakemake.output[0])
    batch, batches = int(snakemake.wildcards.batch), int(snakemake.wildcards.batches)
    for measured in measure_cohort(origin, folder, snakemake.threads, batch, batches):
        measured.save()
