"""Gene-set tests for probes (Phipson et al. 2016; Maksimovic et al. 2021).

A gene with more probes is hit more often, and a probe in several genes is one observation. So is
a cluster of a set's genes, which one event can hit together; the papers count each of them.
"""

from typing import NamedTuple

import numpy as np
from scipy import fft, sparse, special

from methvar.stats.arrays import Array, quietly
from methvar.stats.wallenius import wallenius_tail

LOCUS_GAP = 1_000_000


class GeneSetTests(NamedTuple):
    """One value per set. `hits` counts genes; `credit` shares each probe among its genes."""

    hits: Array
    credit: Array
    expected: Array
    loci: Array
    p: Array
    p_gsameth: Array
    p_fisher: Array


def tricube_average(values: Array) -> Array:
    """A moving average over half the values, renormalised at the ends."""
    half = len(values) // 4
    reach = (2 * half + 1) / (2 * half + 2)
    weights = (1 - np.abs(np.linspace(-reach, reach, 2 * half + 1)) ** 3) ** 3
    length = fft.next_fast_len(len(values) + 2 * half, real=True)
    spectra = fft.rfft([values, np.ones(len(values))], length) * fft.rfft(weights, length)
    sums, totals = fft.irfft(spectra, length)[:, half : half + len(values)]
    return np.maximum(sums / totals, 0)


def hypergeometric_tail(least: Array, sizes: Array, total: int, drawn: int) -> Array:
    """P(X >= least) for sets of these sizes. SciPy's takes a millisecond each in a large urn."""
    distinct, which = np.unique(sizes, return_inverse=True)
    counts, marked = np.arange(min(sizes.max(initial=0), drawn) + 1), distinct[:, None]
    cells = counts, marked - counts, drawn - counts, total - drawn - marked + counts
    log_factorials = np.r_[special.gammaln(np.arange(total + 1) + 1), np.inf]  # last for below 0
    masses = special.softmax(-sum(log_factorials[np.maximum(x, -1)] for x in cells), axis=1)
    return np.minimum(masses[:, ::-1].cumsum(axis=1)[:, ::-1][which, least], 1)


def locus_shares(sets: sparse.csr_array, places: Array) -> sparse.csr_array:
    """Sets x genes: one over the number of the set's genes in the gene's locus.

    A locus is a chain of the set's genes with gaps of at most `LOCUS_GAP`. NaN is near nothing.
    """
    owners, genes = sets.nonzero()
    order = np.lexsort((places[genes], owners))
    owners, genes = owners[order], genes[order]
    chained = np.diff(places[genes], prepend=np.nan) <= LOCUS_GAP
    loci = np.cumsum(~chained | (np.diff(owners, prepend=-1) > 0))
    return sparse.csr_array((1 / np.bincount(loci)[loci], (owners, genes)), sets.shape)


class GeneUniverse:
    """From distinct pairs of a probe and a gene. Genes are numbered from 0, in order of id."""

    def __init__(self, probes: Array, genes: Array) -> None:
        self._probes, self._genes = probes, genes
        self._shares = 1 / np.bincount(probes)[probes]
        self.sizes = np.bincount(genes, self._shares)
        self._by_size = np.argsort(self.sizes.round(9), kind="stable")

    def credit(self, is_hit: Array) -> Array:
        """Each gene's hits, up to 1, where a probe is shared equally among its genes."""
        return np.minimum(np.bincount(self._genes, self._shares * is_hit[self._probes]), 1)

    def hit_chance(self, has_hit: Array) -> Array:
        """For each gene, how often genes of about its size have a hit."""
        chance = np.empty(len(has_hit))
        chance[self._by_size] = tricube_average(has_hit[self._by_size].astype(np.float64))
        return chance

    @quietly
    def test(self, is_hit: Array, sets: sparse.csr_array, shares: sparse.csr_array) -> GeneSetTests:
        """`sets` is sets x genes, with 1 for a member, and `shares` are their `locus_shares`."""
        credit = self.credit(is_hit)
        has_hit = credit > 0
        chance, sizes, drawn = self.hit_chance(has_hit), sets.sum(axis=1), has_hit.sum()
        hits, expected = sets @ has_hit.astype(np.int64), sets @ chance
        whole = np.floor(sets @ credit + 1e-9)
        others = len(credit) - sizes
        odds = (expected / sizes) / ((chance.sum() - expected) / others)
        odds = np.where(np.isfinite(odds) & (odds > 1e-9), odds, 1)
        fisher = hypergeometric_tail(hits, sizes, len(credit), drawn)
        gsameth = wallenius_tail(whole, sizes, others, drawn, odds)
        # A locus has its genes' mean credit, which varies no more than a single gene's.
        loci, by_locus = shares.sum(axis=1).round(), np.floor(shares @ credit + 1e-9)
        p = np.maximum(gsameth, wallenius_tail(by_locus, loci, len(credit) - loci, drawn, odds))
        return GeneSetTests(hits, whole, expected, loci.astype(int), p, gsameth, fisher)
