"""Modules of a network in which large statistics gather, and how strong they get by chance."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.stats import rankdata

from methvar.stats.arrays import Array
from methvar.stats.chance import global_p
from methvar.stats.module_search import edge_weights, grow, inner_degrees


class Graph(NamedTuple):
    starts: Array
    neighbours: Array

    def neighbours_of(self, gene: int) -> Array:
        return self.neighbours[self.starts[gene] : self.starts[gene + 1]]


class Module(NamedTuple):
    """`shares` are the members' shares of the ends of its inner edges."""

    members: Array
    shares: Array


def adjacency(edges: Array, genes: int) -> sparse.csr_array:
    """The symmetric matrix of `edges`, which has two different genes' numbers in each row."""
    one_way = sparse.coo_array((np.ones(len(edges), dtype=bool), edges.T), shape=(genes, genes))
    return (one_way + one_way.T).tocsr().sorted_indices()


def graph_of(matrix: sparse.csr_array) -> Graph:
    # Unsigned indices spare the compiled search a test for negative ones at each access.
    return Graph(matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32))


def top_seeds(values: Array, count: int) -> Array:
    return np.argsort(-values, kind="stable")[:count]


def search(graph: Graph, values: Array, seeds: Array) -> list[Array]:
    """Each seed's members. `values` are absolute statistics."""
    weights, strengths = edge_weights(*graph, values)
    total = strengths.sum()
    return [grow(*graph, weights, strengths, total, seed) for seed in seeds]


def module_of(graph: Graph, members: Array) -> Module:
    degrees = inner_degrees(*graph, members)
    return Module(members, degrees / max(degrees.sum(), 1))


def mean_weight(module: Module, values: Array) -> float:
    """The published score: the mean weight of the inner edges."""
    return float(module.shares @ values[module.members]) if module.shares.any() else np.nan


def standard_ranks(values: Array) -> Array:
    """The values' ranks, scaled to mean 0 and SD 1."""
    ranks = rankdata(values) - (len(values) + 1) / 2
    return ranks / ranks.std() if ranks.any() else ranks


def standard_score(module: Module, ranks: Array) -> float:
    """The mean weight on `standard_ranks`, in SDs of random genes', which makes sizes comparable.

    On the statistics themselves, a single extreme gene with many partners outscores a pathway in
    which every gene has changed, and in the permutations such genes set the bar.
    """
    genes = len(ranks)
    variance = (genes * module.shares @ module.shares - 1) / (genes - 1)
    return mean_weight(module, ranks) / variance**0.5 if variance > 1e-12 else 0.0


def excess_weight(module: Module, values: Array) -> float:
    """The mean weight beyond that of a normal t, in SDs. Unlike ranks, it shows their size."""
    mean, variance = (2 / np.pi) ** 0.5, (1 - 2 / np.pi) * module.shares @ module.shares
    return (mean_weight(module, values) - mean) / variance**0.5 if variance else 0.0


def fixed_membership_p(module: Module, values: Array, runs: int, rng: np.random.Generator) -> float:
    """The published p-value, which ignores that the members were chosen for their values."""
    drawn = np.array([rng.choice(values, len(module.members), replace=False) for _ in range(runs)])
    return float(np.mean(drawn @ module.shares > mean_weight(module, values)))


@dataclass(frozen=True)
class Procedure:
    """All that is done to the observed statistics, and so to each permutation of them."""

    graph: Graph
    seeds: int
    smallest: int
    largest: int

    def is_tested(self, members: Array) -> bool:
        return self.smallest <= len(members) <= self.largest

    def _tested_modules(self, values: Array) -> list[Module]:
        found = search(self.graph, values, top_seeds(values, self.seeds))
        return [module_of(self.graph, members) for members in filter(self.is_tested, found)]

    def best_score(self, values: Array) -> float:
        """The highest `standard_score`; minus infinity if no module has a size that is tested."""
        ranks, modules = standard_ranks(values), self._tested_modules(values)
        return max((standard_score(module, ranks) for module in modules), default=-np.inf)

    def best_excess(self, values: Array) -> float:
        modules = self._tested_modules(values)
        return max((excess_weight(module, values) for module in modules), default=-np.inf)


def family_wise_p(scores: Array, best_by_chance: Array) -> Array:
    """The share of permutations, the observed one included, whose best module scores as high."""
    return global_p(best_by_chance, scores - 1e-9)
