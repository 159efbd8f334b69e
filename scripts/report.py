from pathlib import Path
from typing import TYPE_CHECKING

from methvar.io.tables import write_text
from methvar.jobs import job
from methvar.report.page import render

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    report = Path(snakemake.output[0])
    page = render(report.parent, snakemake.params.names, snakemake.params.seed)
    write_text(page, report)
