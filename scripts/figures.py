from pathlib import Path
from typing import TYPE_CHECKING

from methvar.render.style import save_all
from methvar.workflow.features import FEATURES
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    folder = Path(snakemake.output[0]).parents[1]
    feature = FEATURES[snakemake.params.feature]
    save_all(feature.results(folder, snakemake.params.colours), feature.figures)
