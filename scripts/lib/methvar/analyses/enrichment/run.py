"""One enrichment, from a comparison's results to its tables."""

from pathlib import Path

import numpy as np
import pandas as pd

from methvar.analyses.enrichment import explained, gene_sets, shifts
from methvar.analyses.enrichment.gene_symbols import current_symbols
from methvar.analyses.enrichment.hits import (
    Hits,
    genome_order,
    kind_of_hit,
    lead_method,
    list_table,
    read_hits,
)
from methvar.analyses.enrichment.overlaps import overlap_table
from methvar.analyses.enrichment.probe_genes import probe_genes
from methvar.analyses.enrichment.probe_sets import ProbeSets, collect_sets
from methvar.engine.design import Design, Settings
from methvar.engine.from_sheet import build_design
from methvar.engine.permute import draw_permutations
from methvar.io.results import Results
from methvar.io.store import Store
from methvar.stats.arrays import Array, evenly
from methvar.stats.permuted import Permutations

_RESOURCE_COLUMNS = [
    "resource",
    "kind",
    "file",
    "unit",
    "listed",
    "matching",
    "sets",
    "sets_tested",
    "renamed",
]
_DRAWN = 20_000


def _manhattan_table(store: Store, own: Hits, shift: pd.Series, order: Array) -> pd.DataFrame:
    """The smallest p-values and the best hits, and enough other probes to fill the picture."""
    probes = store.annotation.reindex(columns=["chrom", "pos", "gene"]).assign(probe=store.probes)
    probes = probes.assign(p=own.p, delta_beta=shift, hit=own.flags(own.rows))
    placed = order[(probes[["chrom", "pos", "p"]].notna().all(axis=1)).to_numpy()[order]]
    best = placed[np.argsort(own.p[placed], kind="stable")[:_DRAWN]]
    drawn = np.r_[best, own.rows[:_DRAWN], placed[evenly(len(placed), 2 * _DRAWN)]]
    return probes.iloc[placed[np.isin(placed, drawn)]]


def _shift_tables(
    store: Store, design: Design, sets: ProbeSets, permutations: Permutations, threads: int
) -> dict[str, pd.DataFrame]:
    if sets.names.empty or design.tested > 1:  # several groups have no signed statistic
        return {"shifts": pd.DataFrame(columns=shifts.COLUMNS), "densities": sets.names[:0]}
    observed = shifts.observed_statistics(store, design, threads)
    return {
        "shifts": shifts.shift_table(store, design, sets, observed, permutations, threads),
        "densities": shifts.density_table(sets, observed),
    }


def enrich(
    store: Store, comparison: Results, settings: Settings, seed: int, threads: int = 1
) -> tuple[dict[str, pd.DataFrame], Settings]:
    effects, hits = read_hits(comparison, settings)
    design = build_design(comparison.facts["settings"], store.sheet)
    tested = np.any([own.tested for own in hits.values()], axis=0)
    pairs, order = probe_genes(store.annotation), genome_order(store.annotation)
    sets, matches = collect_sets(store, pairs, settings["sites"], tested)
    tables = {"gene_sets": pd.DataFrame(columns=gene_sets.COLUMNS)}
    current = current_symbols(settings.get("hgnc", []))
    if files := [Path(own) for own in settings["gene_sets"]]:
        pathways = gene_sets.GeneSets(files, pairs[tested[pairs.index]], store.annotation, current)
        tables["gene_sets"] = gene_sets.gene_set_table(hits, pathways, settings)
        matches += pathways.matches

    lead, level = lead_method(hits, settings), effects["mean_reference"].to_numpy()
    permutations = draw_permutations(store, design, comparison.facts["settings"], seed)
    tables |= _shift_tables(store, design, sets, permutations, threads) | {
        "hit_lists": list_table(hits),
        "probe_sets": overlap_table(hits, sets, order, level, tested),
        "explained": explained.explained_table(store, design, settings["explained_by"], hits, seed),
        "manhattan": _manhattan_table(store, hits[lead], effects["delta_beta"], order),
        "resources": pd.DataFrame(matches, columns=_RESOURCE_COLUMNS),
    }
    borrowed = {key: comparison.facts[key] for key in ("simulated", "kind", "groups", "methods")}
    exposure = {k: v for k, v in comparison.facts["settings"].items() if k == "exposure"}
    return tables, borrowed | {
        "settings": settings.dump() | exposure,
        "hits": kind_of_hit(comparison, settings),
        "lead": lead,
        "shuffles": len(permutations),
        "collections": list(sets.names["collection"].unique()),
        "tested": tested.sum(),
        "tested_with_a_gene": tested[pairs.index.unique()].sum(),
        "used_hgnc": not current.empty,
        "least_r2": explained.LEAST_R2,
    }
