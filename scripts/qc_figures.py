from pathlib import Path
from typing import TYPE_CHECKING

from methvar.figures.qc import draw_all
from methvar.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    draw_all(Path(snakemake.input[0]).parent)
