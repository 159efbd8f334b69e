from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.qc.columns import MEASURED_TABLES
from methvar.cohort.cohort import store_cohort
from methvar.cohort.normalise import saved_parts
from methvar.cohort.origin import Origin
from methvar.cohort.settings import CheckedCohort
from methvar.io.store import Store
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    measured, purified = snakemake.input.get("measured"), snakemake.input.get("purified")
    array = snakemake.input.get("array")
    tables = store_cohort(
        Origin(CheckedCohort.model_validate(snakemake.params.settings)),
        Path(snakemake.output.store[0]).parent,
        saved_parts(Path(measured)) if measured else None,
        Store(Path(purified[0]).parent) if purified else None,
        snakemake.threads,
        Store(Path(array[0]).parent) if array else None,
    )
    MEASURED_TABLES.save(Path(snakemake.output.measurements).parent, tables)
