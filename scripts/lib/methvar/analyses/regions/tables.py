"""The result tables of a comparison's regions."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.comparisons import tables as comparison
from methvar.analyses.regions.combine import PASSING_SHARE
from methvar.analyses.regions.run import RegionResults, TestedSet
from methvar.analyses.regions.sets import ISLAND_GAP, MOST_PROBES
from methvar.engine.comparison import Comparison
from methvar.engine.effects import classes
from methvar.engine.methods.base import Method
from methvar.io.tables import in_chunks
from methvar.stats.region_average import PROBE_MISSING, SAMPLE_MISSING

_EFFECTS = ["n_reference", "n_case", "mean_reference", "delta_beta"]
_EFFECTS += ["log2_var_ratio", "log2_var_ratio_m", "slope"]
_GENES_NAMED = 5
_TOP_PER_LIST = 5
_LOCI, _PROBES_PER_LOCUS = 6, 60


def _genes(results: RegionResults, tested: TestedSet) -> pd.Series:
    """Those that the annotation gives the region's probes, the commonest first."""
    probes, regions = results.store.annotation, tested.regions
    cells = probes["gene"] if "gene" in probes else pd.Series(index=probes.index, dtype="str")
    genes = cells.iloc[regions.rows].set_axis(regions.owners).dropna().str.split(";").explode()
    pairs = pd.DataFrame({"region": genes.index, "gene": genes.to_numpy()}).value_counts()
    ranked = pairs.reset_index().sort_values(["count", "gene"], ascending=[False, True])
    named = ranked.groupby("region").head(_GENES_NAMED).groupby("region")["gene"].agg(";".join)
    return named.reindex(regions.table.index).astype("str")


def descriptions(results: RegionResults) -> dict[str, pd.DataFrame]:
    """For each set: its regions, and the effects on their averages."""
    tables = {}
    for name, tested in results.sets.items():
        place = tested.regions.table.assign(gene=_genes(results, tested))
        place.insert(0, "set", name)
        tables[name] = place.join(tested.approaches["average"].effects.filter(_EFFECTS))
    return tables


def _lists(results: RegionResults) -> Iterator[tuple[str, str, Comparison]]:
    for name, tested in results.sets.items():
        for approach, result in tested.approaches.items():
            yield name, approach, result


def region_chunks(
    results: RegionResults, described: dict[str, pd.DataFrame]
) -> Iterator[pd.DataFrame]:
    for name, tested in results.sets.items():
        parts = [described[name], tested.scales]
        for approach, result in tested.approaches.items():
            tests = comparison.probe_table(result).drop(columns=result.effects.columns)
            parts.append(tests.add_prefix(f"{approach}_"))
        yield from in_chunks(pd.concat(parts, axis=1))


def _hits(regions: pd.DataFrame, approach: str, result: Comparison, method: Method) -> pd.DataFrame:
    test_result = result.test_results[method.name]
    several = result.design.kind == "several groups"
    tests = {
        "class": None if several else classes(regions, method.scale),
        "direction": test_result.columns.get("direction"),
        "agreement": test_result.columns.get("agreement", np.nan),
        "p": test_result.p,
        "q": test_result.q,
        "perm_fdr": result.perm_fdr(method.name),
        "significant": result.significant(method.name),
    }
    table = regions.assign(**tests)
    table.insert(1, "approach", approach)
    table.insert(2, "method", method.name)
    table.insert(3, "rank", pd.array(test_result.rank, dtype="Int32"))
    table = table[test_result.selected].astype({"class": "str", "direction": "str"})
    return table.sort_values("rank")


def hit_table(results: RegionResults, described: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The selected regions, indexed by their place in their set."""
    return pd.concat(
        _hits(described[name], approach, result, method)
        for name, approach, result in _lists(results)
        for method in results.methods
    )


def top_table(hits: pd.DataFrame) -> pd.DataFrame:
    """The first few significant regions of each list."""
    significant = hits[hits["significant"].fillna(False).to_numpy(bool)]
    return significant.groupby(["set", "approach", "method"]).head(_TOP_PER_LIST)


def _stacked(results: RegionResults, tables: list[pd.DataFrame]) -> pd.DataFrame:
    keys = [(name, approach) for name, approach, _ in _lists(results)]
    return pd.concat(tables, keys=keys, names=["set", "approach"]).reset_index(["set", "approach"])


def summary_table(results: RegionResults) -> pd.DataFrame:
    tables = [comparison.summary_table(result) for *_, result in _lists(results)]
    for_probes = ["significant_hypervariable", "significant_both_scales"]
    return _stacked(results, tables).drop(columns=for_probes)


def chance_table(results: RegionResults) -> pd.DataFrame:
    return _stacked(results, [comparison.chance_table(result) for *_, result in _lists(results)])


def match_table(results: RegionResults) -> pd.DataFrame:
    return pd.DataFrame([{"set": name, **tested.match} for name, tested in results.sets.items()])


def profile_table(results: RegionResults, top: pd.DataFrame) -> pd.DataFrame:
    """Every sample's values across the best regions, taking the sets in turn."""
    store, design = results.store, results.design
    votes = top.rename_axis("region").groupby(["set", "region"], sort=False)["rank"]
    best = votes.agg(["size", "mean"]).sort_values(["size", "mean"], ascending=[False, True])
    turn = best.groupby("set").cumcount().sort_values(kind="stable")
    columns = ["locus", "set", "name", "chrom", "probe", "pos", "sample", "group", "beta"]
    tables: list[pd.DataFrame] = []
    shown: set[int] = set()
    for name, at in turn.index:
        region = results.sets[name].regions.part(slice(at, at + 1))
        if len(tables) == _LOCI or shown.intersection(region.rows):  # an island in a promoter
            continue
        shown.update(region.rows)
        rows = region.rows[:: -(-len(region.rows) // _PROBES_PER_LOCUS)]
        samples = len(design.codes)
        values = {
            "locus": len(tables) + 1,
            "set": name,
            **region.table.iloc[0][["name", "chrom"]],
            "probe": np.repeat(store.probes[rows], samples),
            "pos": np.repeat(store.annotation["pos"].iloc[rows].to_numpy(np.int64), samples),
            "sample": np.tile(design.samples.index, len(rows)),
            "group": np.tile(design.groups, len(rows)),
            "beta": store.matrix.take(rows)[:, design.columns].ravel(),
        }
        tables.append(pd.DataFrame(values))
    return pd.concat(tables) if tables else pd.DataFrame(columns=columns)


def facts(results: RegionResults) -> dict[str, Any]:
    """What the figures and the report need to know besides the tables."""
    design = results.design
    return {
        "settings": results.settings,
        "simulated": results.store.simulated,
        "build": results.store.build,
        "kind": design.kind,
        "groups": design.sizes,
        "shuffles": results.permutations,
        "withheld": results.withheld,
        "methods": {
            method.name: {"title": method.title, "finds": method.finds, "scale": method.scale}
            for method in results.methods
        },
        "island_gap": ISLAND_GAP,
        "most_probes": MOST_PROBES,
        "passing_share": PASSING_SHARE,
        "probe_missing": PROBE_MISSING,
        "sample_missing": SAMPLE_MISSING,
    }
