"""A small simulated table, for trying the analysis out."""

import numpy as np
import pandas as pd

from methvar.analyses.methylight.qpcr import Rows
from methvar.stats.pmr_sampling import draw_genomes, draw_pmr, draw_proportions

SIMULATED = "simulated"
GROUPS = {"group": "status", "reference": ["control"], "case": ["case"]}
DNA = "genomes"
_PER_GROUP = 100
# The mean share of methylated alleles in controls and in cases.
_MARKERS = {
    "raised": (0.2, 0.3),
    "slightly_raised": (0.2, 0.25),
    "same_low": (0.1, 0.1),
    "same_high": (0.5, 0.5),
}


def simulated_rows(seed: int) -> Rows:
    rng = np.random.default_rng(seed)
    genomes = np.maximum(draw_genomes(2 * _PER_GROUP, rng), 0.01)
    table = pd.DataFrame(
        {
            "sample": [f"T{number:03}" for number in range(1, len(genomes) + 1)],
            "status": np.repeat(["control", "case"], _PER_GROUP),
            DNA: [f"{amount:.3g}" for amount in genomes],
        }
    )
    for marker, means in _MARKERS.items():
        proportions = np.hstack([draw_proportions(mean, 0.01, _PER_GROUP, rng) for mean in means])
        table[marker] = draw_pmr(proportions, genomes, rng).round(3)
    return Rows(table.astype("str"), "the simulated table")
