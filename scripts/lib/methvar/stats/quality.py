"""Figures of quality control: leading components, genotype agreement and lopsided tables."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from methvar.stats.arrays import Array, mean_of_observed, quietly, zero_filled
from methvar.stats.chance import global_p

_PERMUTATIONS = 2000


class Components(NamedTuple):
    """`chance` is the largest share of variance once each probe is permuted on its own."""

    scores: Array  # samples x components
    shares: Array
    chance: float


@quietly
def leading_components(blocks: Iterable[Array], count: int, rng: np.random.Generator) -> Components:
    """The SVD of centred probes x samples, through its Gram matrix. A gap counts as the mean."""
    gram = permuted_gram = np.zeros(())
    for block in blocks:
        centred = zero_filled(block - mean_of_observed(block, 1)[:, None])
        permuted = rng.permuted(centred, axis=1)
        gram, permuted_gram = gram + centred.T @ centred, permuted_gram + permuted.T @ permuted
    values, vectors = (part[..., ::-1] for part in np.linalg.eigh(gram))
    count = min(count, int((values > 1e-9 * max(values[0], 1e-9)).sum()))
    scores = vectors[:, :count] * np.sqrt(values[:count])
    scores *= np.sign(scores[np.abs(scores).argmax(axis=0), np.arange(count)])
    chance = np.linalg.eigvalsh(permuted_gram)[-1] / values.sum()
    return Components(scores, values[:count] / values.sum(), float(chance))


@quietly
def genotype_agreement(betas: Array) -> tuple[Array, Array]:
    """Samples x samples: the share of SNP probes with the same call, and how many both have."""
    calls = [betas < 0.3, (betas >= 0.3) & (betas <= 0.7), betas > 0.7]
    same = sum(call.T.astype(np.float32) @ call for call in calls)
    seen = (~np.isnan(betas)).astype(np.float32)
    return same / (seen.T @ seen), seen.T @ seen


def association_p(first: Array, second: Array, rng: np.random.Generator) -> float:
    """Pearson's chi-squared of two sets of codes, by permutation since cells are often small."""
    expected = np.outer(np.bincount(first), np.bincount(second))
    labellings = [first, *(rng.permutation(first) for _ in range(_PERMUTATIONS))]
    tables = (
        np.bincount(x * expected.shape[1] + second, minlength=expected.size) for x in labellings
    )
    stats = np.array([(table**2 / expected.ravel()).sum() for table in tables])
    return float(global_p(stats[1:], stats[0] * (1 - 1e-12)))
