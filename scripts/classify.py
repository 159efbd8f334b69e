from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.classifiers.model import save_model
from methvar.analyses.classifiers.run import train
from methvar.analyses.classifiers.settings import CheckedClassifier
from methvar.io.store import open_stores
from methvar.io.tables import write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    stores, params = open_stores(snakemake.input), snakemake.params
    classifier = train(
        stores,
        CheckedClassifier.model_validate(snakemake.params.settings),
        params.seed,
        snakemake.threads,
    )
    for name, table in classifier.tables().items():
        write_table(table, snakemake.output[name])
    save_model(classifier.model(), Path(snakemake.output.model).parent)
    write_json(classifier.facts(), snakemake.output.facts)
