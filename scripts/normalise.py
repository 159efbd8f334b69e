from pathlib import Path
from typing import TYPE_CHECKING

from methvar.cohort.normalise import join_batches, measure_cohort
from methvar.cohort.origin import Origin
from methvar.cohort.settings import CheckedCohort
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    folder = Path(snakemake.output[0])
    if batches := snakemake.input.get("batches"):
        parts = join_batches(list(map(Path, batches)), folder)
    else:
        origin = Origin(CheckedCohort.model_validate(snakemake.params.settings))
        parts = measure_cohort(origin, folder, snakemake.threads)
    for measured in parts:
        measured.save()
