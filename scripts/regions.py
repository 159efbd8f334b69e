from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.regions import tables
from methvar.analyses.regions.results import write_tracks
from methvar.analyses.regions.run import compare_regions
from methvar.analyses.regions.settings import CheckedRegions
from methvar.io.store import Store
from methvar.io.tables import write_chunks, write_json, write_table
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    store, output, params = (
        Store(Path(snakemake.input[0]).parent),
        snakemake.output,
        snakemake.params,
    )
    folder = Path(output.facts).parent
    results = compare_regions(
        store,
        CheckedRegions.model_validate(snakemake.params.settings),
        params.seed,
        snakemake.threads,
        folder,
    )
    described, facts = tables.descriptions(results), tables.facts(results)
    hits, summary = tables.hit_table(results, described), tables.summary_table(results)
    top = tables.top_table(hits)
    write_chunks(tables.region_chunks(results, described), output.regions)
    write_table(hits, output.hits)
    write_table(top, output.top)
    write_table(summary, output.summary)
    write_table(tables.chance_table(results), output.chance)
    write_table(tables.match_table(results), output.matched)
    write_table(tables.profile_table(results, top), output.profiles)
    write_tracks(hits, summary, facts["build"], Path(output.bed))
    write_json(facts, output.facts)
