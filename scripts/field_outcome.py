from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.field_defects.columns import OUTCOME_TABLES, TABLES
from methvar.analyses.field_defects.outcome import outcome
from methvar.analyses.field_defects.outcome_sets import sample_sets
from methvar.analyses.field_defects.settings import FieldDefectsSettings
from methvar.io.results import Results
from methvar.io.store import open_stores
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    results, params = Results(Path(snakemake.input.scores).parent, TABLES), snakemake.params
    settings = FieldDefectsSettings.model_validate(params.settings)
    sheets = {name: store.sheet for name, store in open_stores(snakemake.input.stores).items()}
    shared_ids = results.facts["settings"]["shared_ids"]
    sets = sample_sets(results.table("scores.tsv"), sheets, params.patients, shared_ids)
    tables, facts = outcome(sets, results.facts["classes"], settings.clinical, settings.survival)
    OUTCOME_TABLES.save(results.folder, tables, facts)
