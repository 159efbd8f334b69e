"""The regions that were found: their places, genes, effects, and the samples that carry them."""

from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.de_novo.columns import TABLES
from methvar.analyses.de_novo.run import DeNovo
from methvar.analyses.de_novo.scan import Scan
from methvar.analyses.de_novo.searches import NOISE, residuals_of, window_averages
from methvar.engine.block import Block
from methvar.engine.clusters import Windows
from methvar.engine.design import Design
from methvar.engine.membership import Regions
from methvar.io.store import Dataset, Store
from methvar.stats.arrays import Array, runs
from methvar.stats.blocks import block_rows
from methvar.stats.centres import median
from methvar.stats.moments import difference_of, group_moments

CARRIER_SDS, _CARRIERS_NAMED = 3, 100
_SD_PER_MAD = 1.4826
FLANK = 2000


def directions(test: str, design: Design) -> list[str]:
    """For each group that may lead."""
    if design.kind == "several groups":
        most = "highest" if test == "mean" else "most variable"
        return [f"{most} in {label}" for label in design.labels]
    what = "methylated" if test == "mean" else "variable"
    return [f"hypo{what}", f"hyper{what}"]


def _carriers(averages: Array, design: Design, variances: Array, leading: Array) -> dict[str, Any]:
    """The leading group's samples that lie outside the steadiest group, the furthest first."""
    codes = design.codes[:, None]
    others = np.where(np.arange(len(variances))[:, None] == leading, np.inf, variances)
    steady = np.where(codes == np.nan_to_num(others, nan=np.inf).argmin(axis=0), averages, np.nan)
    centre = median(np.sort(steady, axis=0))
    sd = np.maximum(_SD_PER_MAD * median(np.sort(np.abs(steady - centre), axis=0)), NOISE)
    distances = np.nan_to_num(np.abs(averages - centre) / sd) * (codes == leading)
    counts = (distances > CARRIER_SDS).sum(axis=0)
    furthest = np.argsort(-distances, axis=0, kind="stable")[:_CARRIERS_NAMED].T
    ids = design.samples.index.to_numpy()
    names = [
        ";".join(ids[own[:count]]) or None for own, count in zip(furthest, counts, strict=True)
    ]
    return {"n_carriers": counts.tolist(), "carriers": names}


def _effects(test: str, scan: Scan, regions: Regions) -> pd.DataFrame:
    """Of the regions' average beta values, adjusted for the covariates."""
    betas, design, sizes = scan.betas(regions.rows), scan.design, regions.sizes
    block, windows = Block(betas, design), Windows(np.cumsum(sizes) - sizes, sizes)
    own = block if scan.designs[test] is design else Block(betas, scan.designs[test])
    shifts = difference_of(windows.means(own.beta.spread_moments.mean))
    variances = group_moments(window_averages(residuals_of(block), windows), design.codes).variance
    with np.errstate(divide="ignore", invalid="ignore"):  # a group may be constant
        ratio = difference_of(np.log2(np.where(variances > 1e-20, variances, np.nan)))
    table = pd.DataFrame({"delta_beta": shifts, "log2_var_ratio": ratio})
    if design.kind == "an exposure":
        table["slope"] = windows.means(own.beta.parts[0])[0]
    if test == "mean":
        return table.assign(n_carriers=None, carriers=None)
    # Not the residuals: an exposure's curve bends towards outliers, and so blames their neighbours.
    averages = window_averages(block.beta.adjusted - block.beta.level, windows)
    return table.assign(
        **_carriers(averages, design, variances, regions.table["leading"].to_numpy())
    )


def _nearest_start(store: Dataset, table: pd.DataFrame) -> pd.Series:
    """The gene of the start site that is nearest each region's middle, if it is in or by it."""
    if not isinstance(store, Store) or store.tss.empty:
        return pd.Series(index=table.index, dtype="str")
    middles = table[["chrom"]].assign(middle=(table["start"] + table["end"]) // 2)
    found = (
        pd.merge_asof(
            middles.sort_values("middle").reset_index(names="row"),
            store.tss.sort_values("pos").astype({"pos": "int64"}),
            left_on="middle",
            right_on="pos",
            by="chrom",
            direction="nearest",
        )
        .set_index("row")
        .loc[table.index]
    )
    return found["gene"].where(found["pos"].between(table["start"] - FLANK, table["end"] + FLANK))


def _described(result: DeNovo, test: str) -> pd.DataFrame:
    scan, found = result.scan, result.regions(test)
    if found.empty:
        return TABLES.frame("de_novo.tsv")
    lengths = (found["last"] - found["first"] + 1).to_numpy()
    places, owners = runs(found["first"].to_numpy(), lengths), np.repeat(found.index, lengths)
    tested = result.tested[places]
    members = Regions(found.assign(n_probes=np.bincount(owners[tested])), places[tested])
    pieces = members.pieces(block_rows(scan.store.n_samples))
    effects = [_effects(test, scan, piece) for piece in pieces]
    regions, probes = (
        Regions(members.table, scan.clusters.rows[members.rows]),
        scan.store.annotation,
    )
    first, last = (probes.iloc[scan.clusters.rows[found[end]]] for end in ("first", "last"))
    table = members.table.join(pd.concat(effects, ignore_index=True)).assign(
        test=test,
        chrom=first["chrom"].to_numpy(),
        start=first["pos"].to_numpy(np.int64),
        end=last["pos"].to_numpy(np.int64),
        gene=regions.genes(probes),
        island=regions.island_relation(probes),
        direction=np.array(directions(test, scan.design))[found["leading"]],
    )
    return table.assign(gene=table["gene"].fillna(_nearest_start(scan.store, table)))


def region_table(result: DeNovo) -> pd.DataFrame:
    """As de_novo.tsv."""
    columns = TABLES.names("de_novo.tsv")
    if result.scan.design.kind == "an exposure":
        columns.insert(columns.index("score"), "slope")
    parts = [_described(result, test).reindex(columns=columns) for test in result.searches]
    text = dict.fromkeys(["test", "chrom", "gene", "island", "direction", "carriers"], "str")
    whole = dict.fromkeys(["start", "end", "n_probes"], "int64")
    others = {"n_carriers": "Int64", "significant": "boolean"}
    types = dict.fromkeys(columns, "float64") | text | whole | others
    return pd.concat([part.astype(types) for part in parts], ignore_index=True)
