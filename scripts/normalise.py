from pathlib import Path
from typing import TYPE_CHECKING

from methvar.jobs import job
from methvar.prepare.batches import join_batches
from methvar.prepare.normalise import measure_cohort
from methvar.prepare.origin import Origin

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    folder = Path(snakemake.output[0])
    if batches := snakemake.input.get("batches"):
        parts = join_batches(list(map(Path, batches)), folder)
    else:
        parts = measure_cohort(Origin(snakemake.params.settings), folder, snakemake.threads)
    for measured in parts:
        measured.save()
