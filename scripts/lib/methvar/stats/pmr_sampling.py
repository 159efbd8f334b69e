"""The MethyLight paper's model of sampling DNA fragments from an archival tumour."""

import numpy as np

from methvar.stats.arrays import Array

FRAGMENTS_PER_GENOME = 10_000
REFERENCE_GENOMES = 5_500


def draw_genomes(shape: int | tuple[int, ...], rng: np.random.Generator) -> Array:
    """Each sample's DNA in genomes: at most 550, under 10 in 23%, and under 1 in 9%."""
    return 10 ** (2.74 - rng.lognormal(0, 0.75, shape))


def draw_proportions(
    mean: float, variance: float, shape: int | tuple[int, ...], rng: np.random.Generator
) -> Array:
    """Methylated proportions from the beta distribution with this mean and variance."""
    size = mean * (1 - mean) / variance - 1
    return rng.beta(mean * size, (1 - mean) * size, shape)


def draw_pmr(proportions: Array, genomes: Array, rng: np.random.Generator) -> Array:
    """What the assay reads when these proportions of alleles are methylated."""
    fragments = np.maximum(np.rint(genomes * FRAGMENTS_PER_GENOME), 1).astype(np.int64)
    methylated = rng.binomial(fragments, proportions / FRAGMENTS_PER_GENOME)
    in_reference = REFERENCE_GENOMES * FRAGMENTS_PER_GENOME
    reference = rng.binomial(in_reference, 1 / FRAGMENTS_PER_GENOME, genomes.shape)
    return 100 * (methylated / fragments) / (reference / in_reference)
