"""The values that the figures of field defects draw, cut to a size that a figure can show."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from methvar.analyses.field_defects.columns import TABLES
from methvar.analyses.field_defects.later import Tested
from methvar.analyses.field_defects.scores import TOP_PROBES, Scored
from methvar.analyses.field_defects.signature import HYPERVARIABLE, Signature
from methvar.engine.stages import Stage
from methvar.stats.arrays import Array, evenly

_HEAT_SAMPLES, _PAIR_POINTS = 150, 20_000
_LOCUS_REACH, _LOCUS_PROBES, _TOP_PROBES = 3000, 40, 8


def heat_map(signature: Signature, staged: list[Scored]) -> pd.DataFrame:
    """The top hypervariable probes' z-scores, with each group's samples in order of burden."""
    columns = np.flatnonzero(signature.hypervariable)[:TOP_PROBES]
    columns = np.argsort(signature.classes[columns], kind="stable")
    names = [f"probe_{at + 1}" for at in range(len(columns))]
    tables = []
    for scored in staged:
        for _, part in scored.table.groupby("role", sort=False):
            rows = part.sort_values("burden", kind="stable").index[evenly(len(part), _HEAT_SAMPLES)]
            z = pd.DataFrame(scored.top_z[rows][:, columns].round(1), rows, names)
            tables.append(part.loc[rows, TABLES.names("heat_map.tsv.gz")].join(z))
    table = pd.concat(tables)
    return table.iloc[np.argsort(table["role"] != "control", kind="stable")]


def pair_points(tested: list[Tested]) -> pd.DataFrame:
    """Each patient's values at probes that were chosen without them."""
    tables, patients = [], sum(len(pairs.table) for _, pairs in tested)
    for kind, (signature, pairs) in product(HYPERVARIABLE, tested):
        own = np.flatnonzero(signature.classes == kind)
        some = signature.where(own[evenly(len(own), _PAIR_POINTS // max(patients, 1) + 1)])
        earlier, later = pairs.values(some, "earlier"), pairs.values(some, "later")
        points = {"before": earlier.ravel(), "after": later.ravel()}
        tables.append(pd.DataFrame({"class": kind, **points}).dropna())
    return TABLES.stacked("pair_points.tsv.gz", tables)


def _locus_rows(signature: Signature) -> Array:
    """The probes around the one with most selected neighbours; none without positions."""
    top, probes = signature.rows[signature.hypervariable], signature.store.annotation
    placed = probes.iloc[top].dropna(subset="pos") if "pos" in probes else probes[:0]
    if not len(placed):
        return top[:0]
    bins = placed.groupby(["chrom", placed["pos"] // _LOCUS_REACH], sort=False)["pos"]
    centre = placed.loc[bins.transform("size").idxmax()]
    distance = (probes["pos"] - centre["pos"]).abs()[probes["chrom"] == centre["chrom"]].dropna()
    return distance[distance <= _LOCUS_REACH].nsmallest(_LOCUS_PROBES).index.to_numpy()


def locus(signature: Signature, laters: dict[str, Stage]) -> pd.DataFrame:
    """Each group's mean and range at one locus, or else at the top probes."""
    near, store, discovery = _locus_rows(signature), signature.store, signature.discovery
    rows = near if len(near) >= 3 else signature.rows[signature.hypervariable][:_TOP_PROBES]
    about = pd.DataFrame({"probe": store.probes[rows], "selected": np.isin(rows, signature.rows)})
    if len(near) >= 3:
        about["pos"] = store.annotation["pos"][rows].to_numpy(float)
        about["chrom"] = store.annotation["chrom"][rows[0]]
    shown = replace(signature, rows=rows)
    groups = [(discovery, 0), (discovery, 1), *((stage, 1) for stage in laters.values())]
    tables = []
    for order, (stage, code) in enumerate(groups):
        betas = pd.DataFrame(shown.group_values(stage, code))
        spread = {"mean": betas.mean(), "low": betas.quantile(0.05), "high": betas.quantile(0.95)}
        tables.append(about.assign(stage=order, group=stage.design.labels[code], **spread))
    return TABLES.stacked("locus.tsv", tables)
