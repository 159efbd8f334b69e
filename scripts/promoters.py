from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.de_novo.found import open_searches
from methvar.analyses.promoters.columns import TABLES
from methvar.analyses.promoters.run import find_promoters
from methvar.analyses.promoters.settings import CheckedPromoters
from methvar.io.store import open_stores
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    stores, params = open_stores(snakemake.input.stores), snakemake.params
    settings = CheckedPromoters.model_validate(params.settings)
    searches = open_searches(snakemake.input.searches)
    tables, facts = find_promoters(stores, settings, params.seed, snakemake.threads, searches)
    TABLES.save(Path(snakemake.output.facts).parent, tables, facts)
