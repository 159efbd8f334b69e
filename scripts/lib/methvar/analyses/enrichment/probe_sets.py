"""The sets of probes that hits are compared with: from the annotation, and from users' files."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from methvar.analyses.enrichment.probe_genes import REGIONS
from methvar.analyses.enrichment.site_sets import read_sites
from methvar.errors import placed
from methvar.io.store import Store
from methvar.stats.arrays import Array

BUILT_IN = ("gene region", "island", "artefact")
_ISLANDS = {"island": "island", "shore": "shore", "shelf": "shelf", "open_sea": "open sea"}
_FLAGS = {"cross_reactive": "cross-reactive", "snp": "SNP", "masked": "masked"}


@dataclass(frozen=True)
class ProbeSets:
    """`names` has a `collection` and a `set` for each row of `members`, which is sets x probes."""

    names: pd.DataFrame
    members: sparse.csr_array

    @cached_property
    def by_probe(self) -> sparse.csr_array:
        return self.members.T.tocsr()

    def flags(self, at: int) -> Array:
        return self.members[[at]].toarray()[0]


def _annotated_sets(annotation: pd.DataFrame, pairs: pd.DataFrame) -> dict[str, dict[str, Array]]:
    found: dict[str, dict[str, Array]] = {}
    if pairs["region"].notna().any():
        rows = pairs.reset_index(names="row").groupby("region")["row"].unique()
        labels = [*REGIONS, *rows.index.difference(REGIONS)]
        found["gene region"] = {label: rows[label] for label in labels if label in rows}
        found["gene region"]["no gene"] = np.flatnonzero(annotation["gene"].isna())
    if "island" in annotation:
        found["island"] = {
            v: np.flatnonzero(annotation["island"] == k) for k, v in _ISLANDS.items()
        }
    if "flags" in annotation:
        flags = annotation["flags"].str
        found["artefact"] = {v: np.flatnonzero(flags.contains(k)) for k, v in _FLAGS.items()}
    return found


def collect_sets(
    store: Store, pairs: pd.DataFrame, sites: Mapping[str, str], tested: Array
) -> tuple[ProbeSets, list[dict[str, Any]]]:
    """The sets that hold some, but not all, tested probes; and how much of each file matched."""
    found, matches = _annotated_sets(store.annotation, pairs), []
    probes = store.annotation.assign(probe=store.probes)
    for name, source in sites.items():
        with placed(f"sites.{name}"):
            read = read_sites(name, Path(source), probes, store.build)
        found[name] = read.members
        matches.append(
            {"resource": name, "kind": "sites", "file": Path(source).name}
            | {"unit": read.unit, "listed": read.rows, "matching": read.matched}
            | {"sets": len(read.members)}
        )
    total = tested.sum()
    kept = {
        (collection, name): inside
        for collection, sets in found.items()
        for name, rows in sets.items()
        if 0 < len(inside := rows[tested[rows]].astype(np.int32)) < total
    }
    for match in matches:
        match["sets_tested"] = sum(collection == match["resource"] for collection, _ in kept)
    rows = np.concatenate([np.empty(0, np.int32), *kept.values()])
    ends = np.cumsum([0, *map(len, kept.values())])
    members = sparse.csr_array(
        (np.ones(len(rows), np.float32), rows, ends), (len(kept), store.n_probes)
    )
    return ProbeSets(pd.DataFrame(list(kept), columns=["collection", "set"]), members), matches
