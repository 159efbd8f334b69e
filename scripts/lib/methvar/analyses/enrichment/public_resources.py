"""Reactome's pathways, STRING's human network and HGNC's symbols, through the download cache."""

from csv import QUOTE_NONE
from pathlib import Path

import pandas as pd

from methvar.analyses.enrichment.gene_ids import open_hgnc
from methvar.analyses.enrichment.gmt import read_gene_sets
from methvar.errors import InputError
from methvar.io.download import Downloads
from methvar.io.reader import text_blocks

STRING_VERSION, STRING_LEAST_SCORE = "v12.0", 800
_ROWS_PER_CHUNK = 500_000


def reactome(downloads: Downloads, url: str) -> str:
    """The pathways as the text of a GMT file."""
    archive = downloads.fetch(f"{url.rstrip('/')}/ReactomePathways.gmt.zip", read_gene_sets)
    return "".join(text_blocks(archive, largest=True))


def hgnc_table(downloads: Downloads, url: str) -> str:
    try:
        table = downloads.fetch(f"{url.rstrip('/')}/hgnc_complete_set.txt", open_hgnc)
    except InputError as error:
        raise InputError(
            f"{error} To do without this download, give the enrichment `symbols: none`, which "
            "matches genes by name, or the path of a copy of HGNC's table."
        ) from error
    return "".join(text_blocks(table))


def string_network(downloads: Downloads, url: str) -> pd.DataFrame:
    """Each confident link once, between gene symbols."""

    def fetch(table: str, separator: str, columns: list[str]) -> Path:
        def check(path: Path) -> None:
            if missing := set(columns) - set(
                pd.read_csv(path, sep=separator, nrows=0, quoting=QUOTE_NONE)
            ):
                raise InputError(f"{path} has no column {min(missing)}. Check `string_url`.")

        name = f"protein.{table}.{STRING_VERSION}"
        return downloads.fetch(f"{url.rstrip('/')}/{name}/9606.{name}.txt.gz", check)

    naming = ["#string_protein_id", "preferred_name"]
    info = fetch("info", "\t", naming)
    symbols = pd.read_csv(
        info, sep="\t", usecols=naming, index_col=0, na_filter=False, quoting=QUOTE_NONE
    )
    links = fetch("links", " ", ["protein1", "protein2", "combined_score"])
    with pd.read_csv(links, sep=" ", chunksize=_ROWS_PER_CHUNK) as chunks:
        kept = pd.concat(chunk[chunk["combined_score"] >= STRING_LEAST_SCORE] for chunk in chunks)
    kept = kept[kept["protein1"] < kept["protein2"]]  # each link is listed both ways
    ends = {"gene_a": "protein1", "gene_b": "protein2"}
    return pd.DataFrame({k: kept[v].map(symbols[naming[1]]) for k, v in ends.items()}).dropna()
