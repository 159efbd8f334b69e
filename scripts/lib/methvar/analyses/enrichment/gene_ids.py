"""Matching the gene ids of a resource to those of the annotation, also under old symbols."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.annotation.genes import as_lists, items
from methvar.io.annotation.table import AnnotationTable, open_table
from methvar.io.numbers import POINT_ZERO

Ids = TypeVar("Ids", pd.Series, pd.Index)

_HGNC_FIELDS = ("gene", "previous_symbols", "aliases")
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


def open_hgnc(path: Path) -> tuple[AnnotationTable, dict[str, int]]:
    """The table, and where its symbols are."""
    table = open_table(path)
    if len(found := table.find(*_HGNC_FIELDS)) < len(_HGNC_FIELDS):
        raise InputError(
            f"{table.path} is not HGNC's table: it begins {listing(table.header)}. It needs the "
            "columns symbol, prev_symbol and alias_symbol."
        )
    return table, found


def current_symbols(files: Sequence[str]) -> pd.DataFrame:
    """By each name that can mean only one gene: its current symbol (`gene`), and `is_alias`.

    Names and symbols are `gene_keys`. It is empty without a table.
    """
    if not files:
        return pd.DataFrame()
    table, columns = open_hgnc(Path(files[0]))
    rows = table.read(columns)
    current = gene_keys(rows["gene"])

    def named(names: pd.Series, is_alias: bool) -> pd.DataFrame:
        genes = current[names.index].array
        return pd.DataFrame({"name": gene_keys(names).array, "gene": genes, "is_alias": is_alias})

    others = pd.concat(
        named(items(as_lists(rows[field])), field == "aliases") for field in _HGNC_FIELDS[1:]
    )
    claims = pd.concat([named(current, False), others[~others["name"].isin(current)]])
    claims = claims.drop_duplicates(["name", "gene"]).drop_duplicates("name", keep=False)
    return claims.set_index("name")


def as_annotated(keys: pd.Index, known: pd.Index, current: pd.DataFrame) -> pd.Index:
    """A resource's genes, under the annotation's (`known`) names for them.

    A gene that has two names on either side is left as it is, so that no two genes ever become
    one and every match by name stays.
    """
    if current.empty:
        return keys
    # Pathways also list viral genes, such as gM and TRM3, whose names are aliases of human ones.
    genes = current["gene"][~current["is_alias"] | current.index.isin(known)]
    own, theirs = (
        genes.reindex(names.unique()).dropna().drop_duplicates(keep=False)
        for names in (keys, known)
    )
    names = own.map(pd.Series(theirs.index, theirs.array)).reindex(keys)
    return pd.Index(names.where(names.notna(), keys), dtype="str")
