from pathlib import Path
from typing import TYPE_CHECKING

from methvar.io.download import Downloads
from methvar.io.public_resources import reactome, string_network
from methvar.io.tables import write_table
from methvar.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    downloads, output = Downloads(Path(snakemake.params.cache)), Path(snakemake.output[0])
    if output.stem == "reactome":
        output.write_text(reactome(downloads, snakemake.params.url), encoding="utf-8")
    else:
        write_table(string_network(downloads, snakemake.params.url), output)
