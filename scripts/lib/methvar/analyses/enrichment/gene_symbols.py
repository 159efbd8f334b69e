"""Matching old and current gene symbols through HGNC's table."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from methvar.analyses.enrichment.gene_ids import gene_keys
from methvar.errors import InputError, listing
from methvar.io.annotation.genes import as_lists, items
from methvar.io.annotation.table import AnnotationTable, open_table

_FIELDS = ("gene", "previous_symbols", "aliases")


def symbol_columns(table: AnnotationTable) -> dict[str, int]:
    if len(found := table.find(*_FIELDS)) < len(_FIELDS):
        raise InputError(
            f"{table.path} is not HGNC's table: it begins {listing(table.header)}. It needs the "
            "columns symbol, prev_symbol and alias_symbol."
        )
    return found


def current_symbols(files: Sequence[str]) -> pd.DataFrame:
    """By each name that can mean only one gene: its current symbol (`gene`), and `is_alias`.

    Names and symbols are `gene_keys`. It is empty without a table.
    """
    if not files:
        return pd.DataFrame()
    table = open_table(Path(files[0]))
    rows = table.read(symbol_columns(table))
    current = gene_keys(rows["gene"])

    def named(names: pd.Series, is_alias: bool) -> pd.DataFrame:
        genes = current[names.index].array
        return pd.DataFrame({"name": gene_keys(names).array, "gene": genes, "is_alias": is_alias})

    others = pd.concat(
        named(items(as_lists(rows[field])), field == "aliases") for field in _FIELDS[1:]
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
