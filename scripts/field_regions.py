from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.field_defects.columns import REGION_TABLES
from methvar.analyses.field_defects.regions import bed_text, outlier_regions
from methvar.analyses.field_defects.settings import FieldDefectsSettings
from methvar.engine.stages import open_stages
from methvar.io.store import open_stores
from methvar.io.tables import write_text
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    settings = FieldDefectsSettings.model_validate(snakemake.params.settings)
    stages = open_stages(open_stores(snakemake.input), snakemake.params.stages)
    tables = outlier_regions(stages, settings, snakemake.threads)
    REGION_TABLES.save(Path(snakemake.output.regions).parent, tables)
    write_text(bed_text(tables["regions"]), snakemake.output.regions_bed)
