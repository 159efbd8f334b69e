from typing import TYPE_CHECKING

from methvar.cohort import simulated_resources
from methvar.cohort.simulated import SimulatedCohort
from methvar.io.tables import write_chunks, write_table, write_text
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    cohort = SimulatedCohort(**snakemake.params.size, seed=snakemake.params.seed)
    write_table(cohort.sheet.reset_index(), snakemake.output.samples)
    write_table(cohort.truth, snakemake.output.truth)
    write_table(cohort.annotation, snakemake.output.annotation)
    write_table(cohort.start_sites, snakemake.output.tss)
    seed, output = snakemake.params.seed, snakemake.output
    write_table(simulated_resources.network(cohort, seed), output.network)
    write_text(simulated_resources.gene_sets(cohort, seed), output.gene_sets)
    write_text(simulated_resources.sites(cohort, seed), output.sites)
    write_chunks(cohort.beta_chunks(), snakemake.output.betas)
