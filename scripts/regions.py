from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.regions.columns import TABLES
from methvar.analyses.regions.run import compare_regions
from methvar.analyses.regions.settings import CheckedRegions
from methvar.analyses.regions.tables import tabulate
from methvar.analyses.regions.tracks import write_tracks
from methvar.io.store import Store
from methvar.workflow.jobs import job
from methvar.workflow.reruns.bystanders import restore_bystander

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    store, folder = Store(Path(snakemake.input[0]).parent), Path(snakemake.output.facts).parent
    settings = CheckedRegions.model_validate(snakemake.params.settings)
    if not restore_bystander(snakemake, store, settings):
        sets = compare_regions(store, settings, snakemake.params.seed, snakemake.threads, folder)
        tables, facts = tabulate(store, settings, sets)
        write_tracks(tables["hits"], tables["summary"], facts["build"], Path(snakemake.output.bed))
        TABLES.save(folder, tables, facts)
