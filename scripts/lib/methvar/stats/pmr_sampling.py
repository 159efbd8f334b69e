"""The MethyLight paper's model of sampling DNA fragments from an archival tumour."""

import numpy as np

from methvar.stats.arrays import Array

FRAGMENTS_PER_GENOME = 10_000
REFERENCE_GENOMES = 5_500


def draw_genomes(shape: int | tuple[int, ...], rng: np.random.Generator) -> Array:
    """At most 550; 23% of samples have under 10, and 9% under 1."""
    return 10 ** (2.74 - rng.lognormal(0, 0.75, shape))


def draw_proportions(
    mean: float, variance: float, shape: int | tuple[int, ...], rng: np.random.Generator
) -> Array:
    """From the beta distribution with these moments."""
    size = mean * (1 - mean) / variance - 1
    return rng.beta(mean * size, (1 - mean) * size, shape)


def draw_pmr(proportions: Array, genomes: Array, rng: np.random.Generator) -> Array:
    """What the assay reads when these proportions of alleles are methylated."""
    fragments = np.maximum(np.rint(genomes * FRAGMENTS_PER_GENOME), 1).astype(np.int64)
    methylated = rng.binomial(fragments, proportions / FRAGMENTS_PER_GENOME)
    in_reference = REFERENCE_GENOMES * FRAGMENTS_PER_GENOME
    reference = rng.binomial(in_reference, 1 / FRAGMENTS_PER_GENOME, genomes.shape)
    return 100 * (methylated / fragments) / (reference / in_reference)
