from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.comparisons.columns import TABLES
from methvar.analyses.comparisons.scatter import gather
from methvar.analyses.comparisons.tables import comparison_tables, facts
from methvar.engine.comparison import Plan
from methvar.engine.settings import CheckedComparison
from methvar.io.store import Store
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    settings = CheckedComparison.model_validate(snakemake.params.settings)
    plan = Plan(Store(Path(snakemake.input.store[0]).parent), settings)
    seed, threads = snakemake.params.seed, snakemake.threads
    if observed := snakemake.input.get("observed"):
        result = gather(plan, Path(observed), map(Path, snakemake.input.ranges), seed)
    else:
        result = plan.run(seed, threads)
    folder = Path(snakemake.output.facts).parent
    TABLES.save(folder, comparison_tables(result, threads), facts(result), threads)
