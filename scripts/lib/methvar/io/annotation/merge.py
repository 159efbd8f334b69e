"""Several files' tables and probe lists as one table."""

from itertools import combinations

import pandas as pd

from methvar.io.annotation import genome
from methvar.io.annotation.align import cpg_ids, is_described, listed, matched, places
from methvar.io.annotation.model import FLAGS

# Columns that only make sense together come from one file, the first that fills the leader.
_GROUPS = (
    ("chrom", "pos"),
    ("gene", "region"),
    ("island",),
    ("design",),
    ("channel",),
    ("address_a", "address_b"),
    ("n_cpg",),
)


def _all_probes(tables: list[pd.DataFrame]) -> pd.Index:
    """Where one file names a CpG and another its replicates, the replicates stand for it."""
    ids = pd.Index([], dtype="str").append([table.index for table in tables])
    if len(tables) > 1:
        ids = pd.Index(ids.array.unique())
        cpgs = cpg_ids(ids)
        ids = ids[places(ids, cpgs[cpgs != ids]) < 0]
    return ids.rename("probe")


def _first_known(tables: list[pd.DataFrame], group: tuple[str, ...]) -> dict[str, pd.Series]:
    having = [table for table in tables if group[0] in table]
    dtypes = {name: table[name].dtype for table in having for name in group if name in table}
    parts = [table.reindex(columns=list(dtypes)).astype(dtypes) for table in having]
    if not parts:
        return {}
    known = parts[0]
    for part in parts[1:]:
        known = known.mask(known[group[0]].isna(), part, axis=0)
    return dict(known.items())


def merged(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Earlier files win. The keys name the files."""
    probes = _all_probes(list(tables.values()))
    rows = {
        source: (table if len(tables) == 1 else matched(table, probes)).reset_index(drop=True)
        for source, table in tables.items()
    }
    for one, other in combinations([source for source in rows if "pos" in rows[source]], 2):
        genome.require_same_positions(rows[one]["pos"], rows[other]["pos"], f"{one} and {other}")
    columns: dict[str, pd.Series] = {}
    for group in _GROUPS:
        columns |= _first_known(list(rows.values()), group)
    for flag in FLAGS:
        if having := [table[flag] for table in rows.values() if flag in table]:
            columns[flag] = pd.concat(having, axis=1).any(axis=1)
    return pd.DataFrame(columns).set_axis(probes)


def with_flag(probes: pd.DataFrame, flag: str, ids: pd.Index) -> pd.DataFrame:
    """Listed probes that no table describes get a row too, so that they can still be filtered."""
    new = ids[places(cpg_ids(ids), cpg_ids(probes.index[is_described(probes)])) < 0]
    new = new[places(new, probes.index) < 0]
    flags = {name: False for name in FLAGS if name in probes}
    rows = probes.iloc[:0].drop(columns=list(flags)).reindex(new).assign(**flags)
    probes = pd.concat([probes, rows]).rename_axis("probe")
    return probes.assign(**{flag: listed(probes.index, ids) | probes.get(flag, False)})
