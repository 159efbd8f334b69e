"""What quality control needs to know of a cohort before any probe or sample is removed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from methvar.prepare.cpgs import CpgMatrix
from methvar.prepare.probe_kinds import is_genotype, is_not_cpg
from methvar.progress import in_order
from methvar.stats.arrays import Array

BINS = 50
UNMETHYLATED_BINS = 8  # beta below 0.16
_MOST_GENOTYPES = 500


@dataclass(frozen=True)
class Survey:
    missing: Array  # per probe, the share of the kept samples
    samples: pd.DataFrame
    densities: pd.DataFrame
    genotypes: pd.DataFrame


def _histograms(block: Array) -> Array:
    """Samples x bins, with missing values in a last bin."""
    bins = np.fmin(np.minimum(block * BINS, BINS - 1), BINS).astype(np.intp)
    bins += np.arange(block.shape[1]) * (BINS + 1)
    return np.bincount(bins.ravel(), minlength=block.shape[1] * (BINS + 1)).reshape(-1, BINS + 1)


def survey(matrix: CpgMatrix, chromosomes: pd.Series, threads: int) -> Survey:
    samples, kept = matrix.samples.copy(), matrix.samples["removed"].isna().to_numpy()
    is_cpg, on_x = ~is_not_cpg(matrix.probes), chromosomes.isin(["chrX"]).to_numpy()
    missing = np.empty(len(matrix.probes))
    everywhere, x_only = np.zeros((2, len(samples), BINS + 1), dtype=np.int64)

    def count(rows: Array) -> tuple[Array, Array]:
        block = matrix.read(rows)
        missing[rows] = np.count_nonzero(np.isnan(block) & kept, axis=1) / kept.sum()
        return _histograms(block[is_cpg[rows]]), _histograms(block[is_cpg[rows] & on_x[rows]])

    for cpgs, x_linked in in_order(count, matrix.pieces(np.arange(len(missing))), threads):
        everywhere += cpgs
        x_only += x_linked

    def shares(counts: Array) -> pd.DataFrame:
        table = pd.DataFrame(counts[:, :BINS], samples.index)
        return table.div(table.sum(axis=1), axis=0)

    samples["missing_share"] = everywhere[:, BINS] / max(is_cpg.sum(), 1)
    samples["x_probes"] = x_only[:, :BINS].sum(axis=1)
    for name, counts in [("x", x_only), ("other", everywhere - x_only)]:
        low = shares(counts).iloc[:, :UNMETHYLATED_BINS]
        samples[f"{name}_unmethylated"] = low.sum(axis=1, skipna=False)
    densities = (BINS * shares(everywhere)).set_axis(
        [f"{(b + 0.5) / BINS:.2f}" for b in range(BINS)], axis=1
    )
    snps = np.flatnonzero(is_genotype(matrix.probes))[:_MOST_GENOTYPES]
    genotypes = pd.DataFrame(matrix.read(snps).T, samples.index, matrix.probes[snps])
    return Survey(missing, samples, densities, genotypes)
