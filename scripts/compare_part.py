from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.comparisons.scatter import observe_probes, permute_range
from methvar.engine.comparison import Plan
from methvar.engine.settings import CheckedComparison
from methvar.io.store import Store
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    settings = CheckedComparison.model_validate(snakemake.params.settings)
    plan = Plan(Store(Path(snakemake.input.store[0]).parent), settings)
    output, threads = Path(snakemake.output[0]), snakemake.threads
    if observed := snakemake.input.get("observed"):
        part = int(snakemake.wildcards.part), int(snakemake.wildcards.parts)
        permute_range(plan, Path(observed), snakemake.params.seed, part, threads, output)
    else:
        observe_probes(plan, threads, output)
