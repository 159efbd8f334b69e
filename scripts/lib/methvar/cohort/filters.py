"""Which probes a cohort loses, and why."""

import numpy as np
import pandas as pd

from methvar.cohort.array_layout import WITHDRAWN
from methvar.cohort.settings import CohortSettings
from methvar.errors import InputError
from methvar.io.annotation.align import is_not_cpg
from methvar.stats.arrays import Array
from methvar.stats.impute import MOSTLY_MISSING

_FLAG_FILTERS = {
    "snps": ("snp", "a SNP at the CpG"),
    "cross_reactive": ("cross_reactive", "cross-reactive"),
    "masks": ("masked", "masked"),
}


def removal_reasons(
    probes: pd.Index, annotation: pd.DataFrame, missing: Array, settings: CohortSettings
) -> pd.Categorical:
    """Per probe, the first filter that removes it; NaN if it stays. Every filter is a category."""
    filters = settings.filters
    tests = {"genotyping or control probe": is_not_cpg(probes)}
    if "withdrawn" in annotation:
        tests[WITHDRAWN] = annotation["withdrawn"]
    for name in filters.chromosomes:
        tests[f"on chromosome {name.upper()}"] = annotation["chrom"].isin([f"chr{name.upper()}"])
    for key, (flag, reason) in _FLAG_FILTERS.items():
        if getattr(filters, key):
            tests[reason] = annotation[flag]
    limit = min(filters.probe_failures, MOSTLY_MISSING if settings.impute else 1)
    if limit < 1:
        where = f"over {100 * limit:g}% of samples" if limit else "any sample"
        tests[f"failed or missing in {where}"] = missing > limit
    codes = np.select(
        [np.asarray(test, dtype=bool) for test in tests.values()], range(len(tests)), -1
    )
    reasons = pd.Categorical.from_codes(codes, list(tests))
    if (codes >= 0).all():
        counts = ", ".join(f"{n:,} {why}" for why, n in reasons.value_counts().items() if n)
        raise InputError(f"the filters remove every probe ({counts}). Relax `filters`.")
    return reasons
