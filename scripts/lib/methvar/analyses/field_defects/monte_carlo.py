"""Do the hits fall on the same probes in different samples, or anywhere?"""

import numpy as np
import pandas as pd

from methvar.analyses.field_defects.columns import TABLES
from methvar.stats.arrays import Array
from methvar.stats.hit_matrix import heterogeneity, stochasticity

# The tests keep to these sizes, which the paper's study fits.
MOST_PROBES, MOST_SAMPLES, FEWEST = 5000, 60, 3


def monte_carlo_tables(
    sets: dict[str, Array], runs: int, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    """Each set is samples x probes of 0, 1 and NaN.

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
