"""Transcription start sites, from a table of genes or worked back from a gencode table."""

from pathlib import Path

import numpy as np
import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.annotation import cells, genes
from methvar.io.annotation.table import AnnotationTable
from methvar.io.numbers import whole_numbers
from methvar.io.text import present

_LISTS = ["transcript_genes", "transcript_types", "transcripts"]
_GENCODE = ("chrom", "pos_from_zero", *_LISTS, "distances")
_SLACK = 2  # bases; a distance may count from either end of the CpG
_FURTHEST_UPSTREAM = 5000  # the lab lists probes up to 1,500 bases before a start


def tss_columns(table: AnnotationTable) -> dict[str, int]:
    if len(gencode := table.find(*_GENCODE)) == len(_GENCODE):
        return gencode
    for fields in [("tss",), ("pos",), ("start", "end"), ("pos_from_zero", "end")]:
        found = table.find("gene", "chrom", "strand", *fields)
        if len(found) == 3 + len(fields):
            return found
    raise InputError(
        f"{table.path} is no table of start sites: it begins {listing(filter(None, table.header))}"
        ". It needs a header with gene, chrom, strand and tss (or start and end)."
    )


def _listed_sites(block: pd.DataFrame, path: Path) -> pd.DataFrame:
    sites = pd.DataFrame(
        {
            "gene": genes.whole_ids(present(block["gene"])),
            "chrom": cells.chromosomes(block["chrom"]),
        }
    ).dropna()
    block = block.loc[sites.index]
    strand = cells.strands(block["strand"], path)
    first, *end = block.columns.drop(["gene", "chrom", "strand"])
    pos = whole_numbers(block[first], path, "a position") + int(first == "pos_from_zero")
    if end:
        pos = pos.where(strand == "+", whole_numbers(block["end"], path, "a position"))
    return sites.assign(pos=pos, strand=strand).dropna()


def _transcript_spans(block: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Where each probe would put its transcripts' starts, on the plus and on the minus strand."""
    rows = genes.per_transcript(block, _LISTS, path)
    chrom = cells.chromosomes(block["chrom"])
    pos = whole_numbers(block["pos_from_zero"].where(chrom.notna()), path, "a position") + 1
    pos, distance = pos.loc[rows.index].array, rows["distance"].array
    spans = {"gene": rows["transcript_genes"].array, "chrom": chrom.loc[rows.index].array}
    spans |= {"transcript": rows["transcripts"].array, "nearest": distance}
    spans |= {"plus_low": pos - distance, "plus_high": pos - distance}
    spans |= {"minus_low": pos + distance, "minus_high": pos + distance}
    spans["coding"] = (rows["transcript_types"] == "protein_coding").to_numpy()
    return _by_transcript(pd.DataFrame(spans).dropna())


def _by_transcript(spans: pd.DataFrame) -> pd.DataFrame:
    lows = dict.fromkeys(["nearest", "plus_low", "minus_low"], "min")
    highs = dict.fromkeys(["coding", "plus_high", "minus_high"], "max")
    return spans.groupby(["gene", "chrom", "transcript"], as_index=False).agg(lows | highs)


def _gene_starts(spans: pd.DataFrame, path: Path) -> pd.DataFrame:
    """The table gives no strand, but a transcript's probes agree on a start for only one."""
    plus = (spans["plus_high"] - spans["plus_low"] <= _SLACK).astype(int)
    minus = (spans["minus_high"] - spans["minus_low"] <= _SLACK).astype(int)
    is_misread = (plus + minus == 0) | (spans["nearest"] < -_FURTHEST_UPSTREAM)
    if is_misread.sum() > 0.1 * len(spans):
        raise InputError(
            f"{path}: distToTSS does not run along each transcript, negative upstream, so it "
            "gives no start sites. Give a table of them as `annotation: tss`."
        )
    by_gene = spans.assign(votes=plus - minus)[~is_misread].groupby(["gene", "chrom"])
    found = by_gene.agg({"votes": "sum", "coding": "max", "plus_low": "min", "minus_high": "max"})
    found = found[found["coding"] & (found["votes"] != 0)].reset_index()
    is_plus = found["votes"] > 0
    return found[["gene", "chrom"]].assign(
        pos=found["plus_low"].where(is_plus, found["minus_high"]),
        strand=np.where(is_plus, "+", "-"),
    )


def read_tss(table: AnnotationTable) -> pd.DataFrame:
    """A symbol may have several rows, on different chromosomes too: each is a site of its own."""
    path, columns = table.path, tss_columns(table)
    if "distances" in columns:
        spans = table.read(columns, lambda block: _transcript_spans(block, path))
        sites = _gene_starts(_by_transcript(spans), path)
    else:
        sites = table.read(columns, lambda block: _listed_sites(block, path))
    if sites.empty:
        raise InputError(f"{path} gives no gene a start site. Check that it is the right file.")
    return sites.drop_duplicates(ignore_index=True)
