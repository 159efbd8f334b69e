"""Each gene's statistic, and the part of the network that can be searched."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from methvar.analyses.modules.network import Network
from methvar.analyses.modules.promoters import promoter_pieces
from methvar.engine.block import Block
from methvar.engine.permute import permuted_blocks, rows_per_block
from methvar.engine.stages import Stage
from methvar.io.store import InMemory
from methvar.stats.arrays import Array, quietly, varies
from methvar.stats.hotspots import Graph, adjacency, graph_of
from methvar.stats.linear import Fit
from methvar.stats.moderated import moderate, only
from methvar.stats.permuted import Permutations


class Searchable(NamedTuple):
    """`keys` are the graph's genes, in its order."""

    keys: pd.Index
    graph: Graph
    facts: dict[str, Any]


def _limma(probes: pd.DataFrame, genes: pd.Index, stage: Stage) -> dict[str, Array]:
    """On beta values and with plain moderation, as EpiMod has it."""
    if genes.empty:
        return dict.fromkeys(("delta_beta", "t", "p"), np.empty(0))
    fits = []
    for values in promoter_pieces(probes, genes, stage):
        beta = Block(values, stage.design).beta
        fits.append(only(beta.mean_fit, varies(beta.raw)))
    fit = Fit(*np.hstack(fits))
    if np.isnan(fit.s2).all():
        return dict.fromkeys(("delta_beta", "t", "p"), fit.s2)
    test = moderate(fit, 1, None, robust=False)
    return {"delta_beta": test.coef, "t": test.stat, "p": test.p}


def gene_table(probes: pd.DataFrame, stage: Stage) -> pd.DataFrame:
    """The genes that could be tested, by key."""
    genes = probes.groupby("key").agg(
        gene=("gene", "first"), region=("region", "first"), n_probes=("probe", "size")
    )
    genes = genes.assign(**_limma(probes, genes.index, stage))
    return genes[np.isfinite(genes["t"])]


@quietly
def permuted_strengths(
    probes: pd.DataFrame, genes: pd.Index, stage: Stage, permutations: Permutations
) -> Array:
    """The |t| of the tested `genes` (columns) under each permutation of the samples (rows).

    The t pools the groups' variances. Moving samples between groups of unlike size would hide
    that the smaller one varies more, so there the residuals change sign instead.
    """
    design, parts = stage.design.in_own_columns(), []
    flips = design.is_unbalanced
    for values in map(InMemory, promoter_pieces(probes, genes, stage)):
        for span in values.spans(rows_per_block(design, len(permutations))):
            for block in permuted_blocks(values, np.r_[span], design, permutations):
                scale = block.beta.for_mean_tests if flips else block.beta
                parts.append(np.array(np.broadcast_arrays(*scale.mean_fit), np.float32))
    fits = (Fit(*np.hstack([part[:, at] for part in parts])) for at in range(len(permutations)))
    return np.array([np.nan_to_num(np.abs(moderate(fit, 1, None, False).stat)) for fit in fits])


def largest_component(network: Network, tested: pd.Index) -> Searchable:
    matched = np.flatnonzero(network.genes.isin(tested))
    matrix = adjacency(network.edges, len(network.genes))[matched][:, matched]
    _, component = csgraph.connected_components(matrix, directed=False)
    sizes = np.bincount(component, minlength=1)
    kept = np.flatnonzero((component == sizes.argmax()) & (sizes.max() > 1))
    searched = matrix[kept][:, kept].sorted_indices()
    facts = {
        "genes": len(network.genes),
        "edges": len(network.edges),
        "loops": network.loops,
        "duplicates": network.duplicates,
        "lone": network.lone,
        "matched_genes": len(matched),
        "matched_edges": matrix.nnz // 2,
        "components": np.count_nonzero(sizes),
        "second_component": np.sort(sizes)[-2] if len(sizes) > 1 else 0,
        "searched_genes": len(kept),
        "searched_edges": searched.nnz // 2,
    }
    return Searchable(network.genes[matched[kept]], graph_of(searched), facts)
