from pathlib import Path
from typing import TYPE_CHECKING

from methvar.jobs import job
from methvar.prepare.normalise import measure_cohort
from methvar.prepare.origin import Origin

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    origin = Origin(snakemake.params.settings)
    for measured in measure_cohort(origin, Path(snakemake.output[0]), snakemake.threads):
        measured.save()
