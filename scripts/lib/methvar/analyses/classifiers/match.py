"""Whether a sample resembles a level: its distance from the level's median profile."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from methvar.stats.arrays import Array, quietly, zero_filled

# Added to each CpG's SD, so that a small shift of a very steady CpG is no evidence.
_STEADINESS = 0.1
# Fewer CpGs do not show a sample's own mean and SD.
FEWEST_CPGS = 20
# A true member is within each of its two limits with this probability.
WITHIN_LIMIT = 0.96
# About what separates two laboratories' arrays of one tissue, however alike one's own samples are.
LEAST_LIMIT = 0.06
_PRIOR_SAMPLES = 10
_TINY = 1e-3


@dataclass(frozen=True)
class Profiles:
    cpgs: list[str]
    medians: Array  # levels x CpGs
    spreads: Array  # each CpG's SD within the levels
    limits: Array  # for each level, the greatest distance of a match

    @classmethod
    def of(cls, cpgs: list[str], values: Array, codes: Array) -> "Profiles":
        """Every level must have a value of every CpG. There are no limits yet."""
        levels = pd.DataFrame(values).groupby(codes)
        df = levels.count() - 1
        variances = (levels.var() * df).sum() / df.sum().clip(lower=1)
        limits = np.full(levels.ngroups, np.inf)
        return cls(cpgs, levels.median().to_numpy(), np.sqrt(variances.to_numpy(float)), limits)

    @quietly
    def distances(self, values: Array, codes: Array) -> Array:
        """Each sample's weighted root mean square difference in beta from the level in `codes`.

        It is NaN where too few CpGs are measured.
        """
        values = np.ascontiguousarray(values, dtype=float)
        measured, every_weight = np.isfinite(values), (self.spreads + _STEADINESS) ** -2
        weights = measured * every_weight / (measured * every_weight).sum(axis=1, keepdims=True)

        def mean(terms: Array) -> Array:
            return (weights * terms).sum(axis=1, keepdims=True)

        sample, level = zero_filled(values), self.medians[codes].astype(float)
        squared = mean((sample - level) ** 2)
        if len(self.cpgs) >= 2 * FEWEST_CPGS:
            # Laboratories differ in range, so the sample is given the profile's mean and SD.
            sample, level = sample - mean(sample), level - mean(level)
            own, typical = mean(sample**2), mean(level**2)
            r = mean(sample * level) / np.sqrt(np.maximum(own * typical, _TINY**4))
            # The model reads the values as they are, so only half their distance is forgiven.
            squared = np.maximum(2 * typical * (1 - r), squared / 4)
            squared[measured.sum(axis=1) < FEWEST_CPGS] = np.nan
        # Another platform's CpGs may be steadier than the rest, and so lie closer.
        noise = self.spreads**2 + _TINY**2
        return np.sqrt(squared * np.average(noise, weights=every_weight) / mean(noise))[:, 0]


class Gate(NamedTuple):
    own: Profiles  # on the model's CpGs
    background: Profiles  # on random ones


def limits_from(distances: Array, codes: Array) -> Array:
    """For each level, an upper prediction limit of the log distance of its held-out samples.

    A small level borrows its variance from all levels.
    """
    known = np.isfinite(distances)
    logs = np.log(np.maximum(distances, _TINY))
    levels = [logs[known & (codes == code)] for code in range(codes.max() + 1)]
    levels = [own if len(own) > 1 else logs[known] for own in levels]
    if known.sum() < 2:
        return np.full(len(levels), LEAST_LIMIT)
    sizes, centres = np.array([(len(own), np.median(own)) for own in levels]).T
    squares = np.array([((own - np.median(own)) ** 2).sum() for own in levels])
    df = (sizes - 1).sum()
    variances = (squares + _PRIOR_SAMPLES * squares.sum() / df) / (sizes - 1 + _PRIOR_SAMPLES)
    reach = stats.t.ppf(WITHIN_LIMIT, df) * np.sqrt(variances * (1 + 1 / sizes))
    return np.maximum(np.exp(centres + reach), LEAST_LIMIT)
