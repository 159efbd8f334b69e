from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.classifiers.columns import TABLES
from methvar.analyses.classifiers.model import save_model
from methvar.analyses.classifiers.run import train
from methvar.analyses.classifiers.settings import SAVED, CheckedClassifier
from methvar.io.store import open_stores
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    stores, params = open_stores(snakemake.input), snakemake.params
    settings = CheckedClassifier.model_validate(params.settings)
    classifier = train(stores, settings, params.seed, snakemake.threads)
    folder = Path(snakemake.output.facts).parent
    TABLES.save(folder, classifier.tables(), classifier.facts())
    save_model(classifier.model(), folder / "model")
    for kind in SAVED:
        save_model(classifier.model(kind), folder / "models" / kind)
