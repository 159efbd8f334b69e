"""Matching old and current gene symbols through HGNC's table."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.annotation.genes import as_lists, items
from methvar.io.annotation.table import Table, open_table
from methvar.io.gene_ids import gene_keys

_FIELDS = ("gene", "previous_symbols", "aliases")


def symbol_columns(table: Table) -> dict[str, int]:
    if len(found := table.find(*_FIELDS)) < len(_FIELDS):
        raise InputError(
            f"{table.path} is not HGNC's table: it begins {listing(table.header)}. It needs the "
            "columns symbol, prev_symbol and alias_symbol."
        )
    return found


def current_symbols(resources: Sequence[dict[str, str]]) -> pd.Series:
    """The current symbol of each name that can mean only one gene, both as `gene_keys`.

    It is empty without a table, or with the empty file that a failed download leaves.
    """
    paths = [Path(own["file"]) for own in resources]
    if not paths or not paths[0].stat().st_size:
        return pd.Series(dtype="str")
    table = open_table(paths[0])
    rows = table.read(symbol_columns(table))[0]
    current = gene_keys(rows["gene"])
    others = gene_keys(pd.concat(items(as_lists(rows[field])) for field in _FIELDS[1:]))
    claims = pd.DataFrame({"name": others.array, "gene": current[others.index].array})
    claims = claims[~claims["name"].isin(current)].drop_duplicates()
    claims = claims.drop_duplicates("name", keep=False).set_index("name")["gene"]
    return pd.concat([current.set_axis(current).drop_duplicates(), claims])


def as_annotated(keys: pd.Index, known: pd.Index, current: pd.Series) -> pd.Index:
    """A resource's genes, under the annotation's (`known`) names for them.

    A gene that has two names on either side is left as it is, so that no two genes ever become
    one and every match by name stays.
    """
    own, theirs = (
        current.reindex(names.unique()).dropna().drop_duplicates(keep=False)
        for names in (keys, known)
    )
    names = own.map(pd.Series(theirs.index, theirs.array)).reindex(keys)
    return pd.Index(names.where(names.notna(), keys), dtype="str")
