from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from methvar.figures.style import save_all
from methvar.io.results import Results
from methvar.jobs import job
from methvar.sections import FIGURES

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    folder = Path(snakemake.output[0]).parents[1]
    section = folder.parent.name
    drawers = import_module(f"methvar.figures.{section}")
    results = Results(folder, snakemake.params.colours)
    save_all(results, {name: getattr(drawers, name) for name in FIGURES[section]})
