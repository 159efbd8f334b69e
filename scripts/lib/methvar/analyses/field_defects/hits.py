"""Hits, which are values outside the controls' range: their shares, and whether they recur."""

import numpy as np
import pandas as pd

from methvar.analyses.field_defects.columns import TABLES
from methvar.analyses.field_defects.settings import FieldDefectsSettings
from methvar.stats.arrays import Array, quietly
from methvar.stats.deviation import Deviations, deviations
from methvar.stats.hit_matrix import heterogeneity, stochasticity

# The Monte-Carlo tests keep to these sizes, which the paper's study fits.
MOST_PROBES, MOST_SAMPLES, FEWEST = 5000, 60, 3


def score(
    values: Array, control: Array, settings: FieldDefectsSettings, covariates: Array | None = None
) -> Deviations:
    return deviations(values, control, covariates, settings.hit_p, settings.hit_test == "normal")


def hit_counts(hits: Array, axis: int) -> Array:
    """Of 0, 1 and NaN: the hits, and the values. Pieces' counts add up."""
    return np.array([np.count_nonzero(hits == 1, axis), np.count_nonzero(~np.isnan(hits), axis)])


@quietly
def burden(counts: Array) -> Array:
    return counts[0] / counts[1]


def hit_share(hits: Array, axis: int) -> Array:
    return burden(hit_counts(hits, axis))


def monte_carlo_tables(
    sets: dict[str, Array], runs: int, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    """Tests whether samples are hit at the same probes. Each set is samples x probes of 0, 1, NaN.

    `p` is withheld. Hits recur without any defect, since selection favours probes that are hit
    often and all samples share the errors of one reference.
    """
    tests, frequencies = [], []
    for name, hits in sets.items():
        if min(hits.shape) >= FEWEST:
            found = zip(
                ("stochasticity", "overlap", "manhattan"),
                (stochasticity(hits, runs, rng), *heterogeneity(hits, runs, rng)),
                strict=True,
            )
            tests += [[name, test, *hits.shape, *result, np.nan] for test, result in found]
            counts = np.bincount(np.nansum(hits, axis=0).astype(int), minlength=len(hits) + 1)
            frequencies += [[name, at, n] for at, n in enumerate(counts)]
    return {
        "monte_carlo": TABLES.frame("monte_carlo.tsv", tests),
        "frequencies": TABLES.frame("frequencies.tsv", frequencies),
    }
