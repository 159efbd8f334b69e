"""Matching the gene ids of a resource to those of the annotation."""

from pathlib import Path
from typing import TypeVar

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.numbers import POINT_ZERO

Ids = TypeVar("Ids", pd.Series, pd.Index)

_KINDS = {
    "Entrez ids": r"\d+",
    "Ensembl gene ids": r"ENS[A-Z]*G\d{11}",
    "Ensembl protein or transcript ids": r"(\d+\.)?ENS[A-Z]*[PT]\d{11}",
    "RefSeq ids": r"[NX][MRP]_\d+(\.\d+)?",
    "UniProt accessions": r"[OPQ]\d[A-Z\d]{3}\d(-\d+)?|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2}",
    "HGNC numbers": r"HGNC:\d+",
    "probe ids": r"CG\d{8}(_\w+)?",
}


def gene_keys(ids: Ids) -> Ids:
    """Without letter case, an Ensembl id's version, or the `.0` that a spreadsheet gives 7157."""
    upper = ids.astype("str").str.strip().str.upper()
    return upper.str.replace(rf"^(ENS[A-Z]+\d{{11}})\.\d+$|{POINT_ZERO}", r"\1\2", regex=True)


def _kind(keys: pd.Index) -> str:
    kinds = (kind for kind, pattern in _KINDS.items() if keys.str.fullmatch(pattern).mean() > 0.5)
    return next(kinds, "gene symbols")


def require_same_kind(ids: Ids, known: pd.Series | pd.Index, path: Path | str) -> None:
    """`known` are the annotation's genes."""
    own, other = (pd.Index(gene_keys(genes).dropna().unique()) for genes in (ids, known))
    if len(own) and len(other) and _kind(own) != _kind(other):
        raise InputError(
            f"{path} has {_kind(own)} ({listing(own[:2])}), but the annotation has "
            f"{_kind(other)} ({listing(other[:2])}). Give the file with {_kind(other)}, or an "
            f"annotation whose `gene` column has {_kind(own)}."
        )
