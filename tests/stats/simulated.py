"""Simulated skewed probes with ties and missing values, and their samples."""

import numpy as np

RNG = np.random.default_rng(0)
CASE = RNG.permutation(40) < 17
THREE = RNG.permutation(40) % 3
AGE = RNG.normal(50, 10, 40)
DESIGN = np.column_stack([np.ones(40), AGE, CASE])
VALUES = (RNG.gamma(3, 1, (60, 40)) * RNG.uniform(0.3, 3, (60, 1)) + 0.5 * CASE).round(1)
VALUES[RNG.random(VALUES.shape) < 0.1] = np.nan


def per_probe(function, *aligned):
    """Calls `function` with each probe's observed values and the matching part of `aligned`."""
    seen = ~np.isnan(VALUES)
    return np.array(
        [function(row[ok], *(x[ok] for x in aligned)) for row, ok in zip(VALUES, seen, strict=True)]
    ).T
