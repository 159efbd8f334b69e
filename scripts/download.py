from itertools import chain
from typing import TYPE_CHECKING

from methvar.cohort.origin import Origin
from methvar.cohort.settings import CheckedCohort
from methvar.io.tables import write_text
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    origin, lines = Origin(CheckedCohort.model_validate(snakemake.params.settings)), []
    for platform in origin.platforms:
        annotation = origin.annotation(platform)
        lines += annotation.sources if annotation else []
    for part in origin.parts() if origin.series else []:
        files = [part.matrix] if part.matrix else chain(*part.idats.values())
        lines += map(str, files)
    write_text("".join(f"{line}\n" for line in lines), snakemake.output[0])
