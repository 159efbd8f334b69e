from pathlib import Path
from typing import TYPE_CHECKING

from methvar.cohort.batches import measure_batch
from methvar.cohort.origin import Origin
from methvar.cohort.settings import CheckedCohort
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    origin, folder = (
        Origin(CheckedCohort.model_validate(snakemake.params.settings)),
        Path(snakemake.output[0]),
    )
    number, batches = int(snakemake.wildcards.batch), int(snakemake.wildcards.batches)
    for measured in measure_batch(origin, number, batches, folder, snakemake.threads):
        measured.save()
