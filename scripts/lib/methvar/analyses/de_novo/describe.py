"""The regions that were found: their places, genes, effects, and the samples that carry them."""

from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.de_novo.columns import TABLES
from methvar.analyses.de_novo.run import DeNovo
from methvar.analyses.de_novo.searches import NOISE, residuals_of, window_averages
from methvar.engine.block import Block
from methvar.engine.clusters import Windows
from methvar.engine.design import Design
from methvar.engine.membership import Regions
from methvar.stats.arrays import Array, runs
from methvar.stats.blocks import block_rows
from methvar.stats.centres import median
from methvar.stats.moments import difference_of

CARRIER_SDS, _CARRIERS_NAMED = 3, 100
_SD_PER_MAD = 1.4826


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


def _effects(test: str, block: Block, regions: pd.DataFrame) -> pd.DataFrame:
    """Of the regions' average beta values, adjusted for the covariates."""
    design, sizes = block.design, regions["n_probes"].to_numpy()
    windows = Windows(np.cumsum(sizes) - sizes, sizes)
    means = windows.means(block.beta.spread_moments.mean)
    averages = window_averages(residuals_of(block), windows)
    variances = pd.DataFrame(averages).groupby(design.codes).var().to_numpy()
    with np.errstate(divide="ignore", invalid="ignore"):  # a group may be constant
        ratio = difference_of(np.log2(np.where(variances > 1e-20, variances, np.nan)))
    table = pd.DataFrame({"delta_beta": difference_of(means), "log2_var_ratio": ratio})
    if design.kind == "an exposure":
        table["slope"] = windows.means(block.beta.parts[0])[0]
    else:
        averages += means[design.codes]
    if test == "variability":
        return table.assign(**_carriers(averages, design, variances, regions["leading"].to_numpy()))
    return table.assign(n_carriers=None, carriers=None)


def _described(result: DeNovo, test: str) -> pd.DataFrame:
    scan, found = result.scan, result.regions(test)
    if found.empty:
        return TABLES.frame("de_novo.tsv")
    lengths = (found["last"] - found["first"] + 1).to_numpy()
    places, owners = runs(found["first"].to_numpy(), lengths), np.repeat(found.index, lengths)
    tested = result.tested[places]
    members = Regions(found.assign(n_probes=np.bincount(owners[tested])), places[tested])
    pieces = members.pieces(block_rows(scan.store.n_samples))
    effects = [_effects(test, scan.block(piece.rows), piece.table) for piece in pieces]
    regions, probes = (
        Regions(members.table, scan.clusters.rows[members.rows]),
        scan.store.annotation,
    )
    first, last = (probes.iloc[scan.clusters.rows[found[end]]] for end in ("first", "last"))
    return members.table.join(pd.concat(effects, ignore_index=True)).assign(
        test=test,
        chrom=first["chrom"].to_numpy(),
        start=first["pos"].to_numpy(np.int64),
        end=last["pos"].to_numpy(np.int64),
        gene=regions.genes(probes),
        island=regions.island_relation(probes),
        direction=np.array(directions(test, scan.design))[found["leading"]],
    )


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
