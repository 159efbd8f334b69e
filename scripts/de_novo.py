from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.de_novo.columns import TABLES
from methvar.analyses.de_novo.run import find_de_novo
from methvar.analyses.de_novo.settings import CheckedDeNovo
from methvar.analyses.de_novo.tables import tabulate, track
from methvar.io.store import Store
from methvar.io.tables import write_text
from methvar.workflow.jobs import job
from methvar.workflow.reruns.bystanders import restore_bystander

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    store = Store(Path(snakemake.input[0]).parent)
    settings = CheckedDeNovo.model_validate(snakemake.params.settings)
    if not restore_bystander(snakemake, store, settings):
        tables, facts = tabulate(
            find_de_novo(store, settings, snakemake.params.seed, snakemake.threads)
        )
        write_text(track(tables["de_novo"], store.build), snakemake.output.de_novo_bed)
        TABLES.save(Path(snakemake.output.de_novo).parent, tables, facts)
