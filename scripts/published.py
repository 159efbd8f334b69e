from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.published.columns import TABLES
from methvar.analyses.published.run import figures_table
from methvar.analyses.published.settings import CheckedPublished
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    settings = CheckedPublished.model_validate(snakemake.params.settings)
    folder = Path(snakemake.output.facts).parent
    facts = {"kind": "published figures", "simulated": settings.simulated, "settings": settings}
    TABLES.save(folder, {"figures": figures_table(settings.figures, folder.parents[1])}, facts)
