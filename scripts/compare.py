from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.comparisons import tables
from methvar.analyses.comparisons.influence import influence_table
from methvar.analyses.comparisons.scatter import gather
from methvar.engine.comparison import Plan, compare
from methvar.engine.settings import CheckedComparison
from methvar.io.store import Store
from methvar.io.tables import write_chunks, write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    store, output = Store(Path(snakemake.input.store[0]).parent), snakemake.output
    settings, seed = (
        CheckedComparison.model_validate(snakemake.params.settings),
        snakemake.params.seed,
    )
    if observed := snakemake.input.get("observed"):
        ranges = map(Path, snakemake.input.ranges)
        result = gather(Plan(store, settings), Path(observed), ranges, seed)
    else:
        result = compare(store, settings, seed, snakemake.threads)
    top = tables.top_hits(result)
    write_chunks(tables.probe_chunks(result), output.probes, snakemake.threads)
    write_chunks(tables.hit_chunks(result), output.hits, snakemake.threads)
    write_table(top, output.top)
    influence = influence_table(result, snakemake.threads)
    write_table(tables.summary_table(result).merge(influence, "left"), output.summary)
    write_table(tables.chance_table(result), output.chance)
    write_table(tables.overlap_table(result), output.overlap)
    write_table(tables.type_table(result), output.types)
    write_table(tables.sample_table(result), output.samples)
    write_table(tables.profile_table(result, top), output.profiles)
    write_json(tables.facts(result), output.facts)
