"""A region's average in each sample. Probes are in runs, one per region, of lengths `sizes`."""

import numpy as np

from methvar.stats.arrays import Array, quietly, run_sums, zero_filled

# The shares of samples that a probe may lack, and of a region's probes that a sample may lack.
PROBE_MISSING, SAMPLE_MISSING = 0.2, 0.1


@quietly
def region_averages(betas: Array, sizes: Array) -> Array:
    """Regions x samples, from probes x samples.

    Probes differ in level, so a plain mean of the observed ones would jump wherever one is
    missing, and pass for an outlier. Their departures from their own means are averaged instead.
    That is still noisier over fewer probes, so a sample that lacks many has no average.
    """
    observed = ~np.isnan(betas)
    kept = (~observed).mean(axis=1) <= PROBE_MISSING
    # Where every probe is patchy, they serve for the samples that do have them.
    kept |= np.repeat(run_sums(1 * kept, sizes) == 0, sizes) & observed.any(axis=1)
    observed &= kept[:, None]
    values = np.where(observed, betas, 0).astype(np.float64)
    level = zero_filled(values.sum(axis=1) / observed.sum(axis=1))
    probes, seen = run_sums(1 * kept, sizes)[:, None], run_sums(1 * observed, sizes, 0)
    departure = run_sums((values - level[:, None]) * observed, sizes, 0) / seen
    average = np.clip(run_sums(level, sizes)[:, None] / probes + departure, 0, 1)
    return np.where((probes - seen) / probes <= SAMPLE_MISSING, average, np.nan)
