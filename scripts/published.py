from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.published.run import figures_table
from methvar.analyses.published.settings import CheckedPublished
from methvar.io.tables import write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    settings, outdir = (
        CheckedPublished.model_validate(snakemake.params.settings),
        Path(snakemake.output.facts).parents[2],
    )
    write_table(figures_table(settings.figures, outdir), snakemake.output.figures)
    facts = {"kind": "published figures", "simulated": settings["simulated"], "settings": settings}
    write_json(facts, snakemake.output.facts)
