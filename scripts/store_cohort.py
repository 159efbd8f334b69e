from pathlib import Path
from typing import TYPE_CHECKING

from methvar.io.matrix import beta_blocks
from methvar.io.matrix_layout import read_layout
from methvar.io.sheet import read_sheet
from methvar.io.store import write_store
from methvar.jobs import job
from methvar.progress import reporting

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    source, matrix = snakemake.params.source, Path(snakemake.input.matrix)
    sheet = read_sheet(Path(snakemake.input.sheet), snakemake.params.sample_id)
    layout = read_layout(matrix, sheet)
    blocks = beta_blocks(layout, "m_values" if source == "m_values" else "betas")
    write_store(
        Path(snakemake.output[0]).parent,
        reporting(blocks, lambda done: f"{4 * done:,} MB of text read"),
        sheet,
        {"source": source, "matrix": str(matrix), "columns_left_out": layout.left_out},
    )
