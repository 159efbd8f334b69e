"""What quality control needs to know of a cohort before any probe or sample is removed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from methvar.cohort.cpgs import CpgMatrix
from methvar.cohort.y_signal import FEWEST_Y_PROBES
from methvar.io.annotation.align import is_genotype, is_not_cpg
from methvar.progress import in_order
from methvar.stats.arrays import Array, quietly
from methvar.stats.histograms import binned, quantile_bins

BINS = 50
# Betas below 0.16, from 0.2 to 0.6, and from 0.7.
_UNMETHYLATED, _HALF, _METHYLATED = slice(8), slice(10, 30), slice(35, BINS)
_LOW_END = 0.2
_FEWEST_OTHER_PROBES = 50
_MOST_GENOTYPES = 500


@dataclass(frozen=True)
class Survey:
    missing: Array  # per probe, the share of the kept samples
    samples: pd.DataFrame
    densities: pd.DataFrame
    genotypes: pd.DataFrame


def _histograms(block: Array) -> Array:
    """Samples x bins, with missing values in a last bin."""
    return binned(np.fmin(np.minimum(block * BINS, BINS - 1), BINS), BINS + 1)


@quietly
def _signs_of_sex(x: Array, y: Array, other: Array) -> dict[str, Array]:
    """From the histograms of X, Y and the other probes."""

    def share(counts: Array, bins: slice, fewest: int = 1) -> Array:
        values = counts[:, :BINS].sum(axis=1)
        return np.where(values >= fewest, counts[:, bins].sum(axis=1) / values, np.nan)

    x_probes = x[:, :BINS].sum(axis=1)
    # Without a Y, its probes fail detection or give the middling betas of background.
    expected = y.sum(axis=1) * x_probes / x.sum(axis=1)
    definite = y[:, _UNMETHYLATED].sum(axis=1) + y[:, _METHYLATED].sum(axis=1)
    return {
        "x_probes": x_probes,
        "x_unmethylated": share(x, _UNMETHYLATED),
        "other_unmethylated": share(other, _UNMETHYLATED, _FEWEST_OTHER_PROBES),
        "x_half": share(x, _HALF),
        "other_half": share(other, _HALF, _FEWEST_OTHER_PROBES),
        "x_low_end": np.where(
            x_probes, (quantile_bins(x[:, :BINS], _LOW_END) + 0.5) / BINS, np.nan
        ),
        "y_definite": np.where(expected >= FEWEST_Y_PROBES, definite / expected, np.nan),
    }


def survey(matrix: CpgMatrix, chromosomes: pd.Series, threads: int) -> Survey:
    samples, kept = matrix.samples.copy(), matrix.samples["removed"].isna().to_numpy()
    is_cpg = ~is_not_cpg(matrix.probes)
    on_x, on_y = (is_cpg & chromosomes.isin([name]).to_numpy() for name in ("chrX", "chrY"))
    missing = np.empty(len(matrix.probes))

    def count(rows: Array) -> Array:
        block = matrix.read(rows)
        missing[rows] = np.count_nonzero(np.isnan(block) & kept, axis=1) / kept.sum()
        return np.stack([_histograms(block[chosen[rows]]) for chosen in (is_cpg, on_x, on_y)])

    counts = np.zeros((3, len(samples), BINS + 1), dtype=np.int64)
    everywhere, x, y = sum(in_order(count, matrix.pieces(np.arange(len(missing))), threads), counts)
    samples["missing_share"] = everywhere[:, BINS] / max(is_cpg.sum(), 1)
    samples = samples.assign(**_signs_of_sex(x, y, everywhere - x - y))
    centres = [f"{(b + 0.5) / BINS:.2f}" for b in range(BINS)]
    densities = pd.DataFrame(everywhere[:, :BINS], samples.index, centres)
    densities = BINS * densities.div(densities.sum(axis=1), axis=0)
    snps = np.flatnonzero(is_genotype(matrix.probes))[:_MOST_GENOTYPES]
    genotypes = pd.DataFrame(matrix.read(snps).T, samples.index, matrix.probes[snps])
    return Survey(missing, samples, densities, genotypes)
