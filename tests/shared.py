"""Real cohorts and the R originals' values, which live beside the checkout and not in it."""

from functools import cache
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
COHORTS = SHARED / "data" / "cohorts"

needs_shared = pytest.mark.skipif(
    not (SHARED / "reference").is_dir(),
    reason="../shared, with the real cohorts and the R originals' values, is absent",
)


@cache
def reference(name):
    path = SHARED / "reference" / f"{name}.tsv"
    if not path.exists():
        path = path.with_suffix(".tsv.gz")
    return pd.read_csv(path, sep="\t", index_col=0)
