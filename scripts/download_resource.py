from pathlib import Path
from typing import TYPE_CHECKING

from methvar.analyses.enrichment.public_resources import hgnc_table, reactome, string_network
from methvar.io.download import Downloads
from methvar.io.tables import write_table, write_text
from methvar.workflow.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    downloads, output = Downloads(Path(snakemake.params.cache)), Path(snakemake.output[0])
    if output.stem == "reactome":
        write_text(reactome(downloads, snakemake.params.url), output)
    elif output.stem == "hgnc":
        write_text(hgnc_table(downloads, snakemake.params.url), output)
    else:
        write_table(string_network(downloads, snakemake.params.url), output)
