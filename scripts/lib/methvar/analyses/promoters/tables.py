"""The tables of called promoters, and the values behind their figures."""

from pathlib import Path

import numpy as np
import pandas as pd

from methvar.analyses.promoters.rule import Calls
from methvar.engine.design import Design
from methvar.engine.promoters import Promoters
from methvar.engine.values import build_of
from methvar.io.bed import probes_in_sites
from methvar.io.store import Store
from methvar.stats.arrays import Array, run_sums
from methvar.stats.ranks import level_pairs

_HEAT_MAP_ROWS = 60
_DIRECTIONS = {1: "hyper", -1: "hypo", 0: "mixed"}


def promoter_table(promoters: Promoters, calls: Calls, labels: list[str]) -> pd.DataFrame:
    """A row per promoter and level: the called first, then by p."""
    evidence, tables = calls.evidence, []
    for at, label in enumerate(labels):
        passing = evidence.passing[at].astype(int)
        lean, count = run_sums(passing, promoters.sizes), run_sums(abs(passing), promoters.sizes)
        lean *= abs(lean) == count
        own = {
            "gene": promoters.table["gene"],
            "level": label,
            "n_probes": promoters.sizes,
            "p": calls.p[at],
            "q": calls.q[at],
            "call": calls.call[at],
            "call_published": calls.call_published[at],
            "n_passing": count,
            "direction": pd.Series(np.sign(lean)).map(_DIRECTIONS).where(count > 0),
            "p_brown": evidence.p_brown[at],
            "p_rank": evidence.p_rank[at],
            "promoter": promoters.table.index + 1,
        }
        tables.append(pd.DataFrame(own).join(promoters.table.drop(columns=["gene", "n_probes"])))
    table = pd.concat(tables, ignore_index=True)
    return table.sort_values(["call", "p"], ascending=[False, True], kind="stable")


def member_probes(
    chosen: pd.DataFrame, promoters: Promoters, calls: Calls, labels: list[str], store: Store
) -> pd.DataFrame:
    """A row per probe of each of the `chosen` rows of `promoter_table`, with its store `row`."""
    members = pd.DataFrame({"promoter": promoters.owners + 1, "row": promoters.rows})
    table = chosen[["promoter", "gene", "level"]].merge(members.reset_index(names="entry"))
    table["probe"] = store.probes[table["row"]]
    levels = pd.Index(labels).get_indexer(table["level"])
    return table.assign(passing=calls.evidence.passing[levels, table.pop("entry")] != 0)


def top_of_each_level(table: pd.DataFrame, count: int) -> pd.DataFrame:
    """The levels take turns. Without any call, the best promoters stand in."""
    table = table[table["call"]] if table["call"].any() else table.dropna(subset="p")
    turns = np.argsort(table.groupby("level").cumcount().to_numpy(), kind="stable")
    return table.iloc[turns[:count]]


def sample_values(members: pd.DataFrame, store: Store, design: Design) -> pd.DataFrame:
    """`members`, with a row for each sample's `beta`."""
    betas = store.matrix.take(members["row"].to_numpy())[:, design.columns]
    samples = {"sample": design.samples.index, "group": design.groups}
    table = members.drop(columns="row").merge(pd.DataFrame(samples), how="cross")
    return table.assign(beta=betas.ravel())


def heat_map_table(
    table: pd.DataFrame, promoters: Promoters, calls: Calls, store: Store, design: Design
) -> pd.DataFrame:
    """Each sample's mean over a promoter's passing probes, or over all if none passes."""
    chosen = top_of_each_level(table, _HEAT_MAP_ROWS if table["call"].any() else 20)
    members = member_probes(chosen, promoters, calls, design.labels, store)
    has_passing = members.groupby(["promoter", "level"])["passing"].transform("any")
    values = sample_values(members[members["passing"] | ~has_passing], store, design)
    keys = ["promoter", "gene", "level", "sample", "group"]
    return values.groupby(keys, sort=False, dropna=False)["beta"].mean().reset_index()


def overlap_table(
    promoters: Promoters,
    calls: Calls,
    labels: list[str],
    limma: Array,
    regions: dict[str, str],
    store: Store,
) -> pd.DataFrame:
    """What other callers say of the calls, beside what they say of every tested promoter."""
    build = build_of(store)
    placed = store.annotation.set_index(store.probes) if regions else None
    inside = {
        name: run_sums(
            1 * probes_in_sites(Path(file), placed, build)[promoters.rows], promoters.sizes
        )
        > 0
        for name, file in regions.items()
    }
    rows = []
    for at, label in enumerate(labels):
        markers = calls.call[at][promoters.owners] & (calls.evidence.passing[at] != 0)
        contrasts = limma[(level_pairs(len(labels)) == at).any(axis=1)][:, promoters.rows]
        found = [
            ("limma, every contrast", "probes", markers, contrasts.all(axis=0)),
            ("limma, any contrast", "probes", markers, contrasts.any(axis=0)),
            *((name, "promoters", calls.call[at], hit) for name, hit in inside.items()),
        ]
        rows += [
            [name, label, unit, ours.sum(), hit[ours].sum(), hit.mean()]
            for name, unit, ours, hit in found
        ]
    return pd.DataFrame(rows, columns=["source", "level", "unit", "called", "shared", "baseline"])
