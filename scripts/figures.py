from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from methvar.io.results import Results
from methvar.render.style import save_all
from methvar.workflow.jobs import job
from methvar.workflow.sections import FIGURES

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    folder = Path(snakemake.output[0]).parents[1]
    section = folder.parent.name
    drawers = import_module(f"methvar.analyses.{section}.figures")
    results = Results(folder, snakemake.params.colours)
    save_all(results, {name: getattr(drawers, name) for name in FIGURES[section]})
