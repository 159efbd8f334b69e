"""A meta-analysis beside the analysis of the whole cohort.

python -m benchmarks.meta [--splits 20]

Splits the colon cohort of ../shared by patient into three, and counts the pooled top 100 probes
that are also the whole cohort's.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from methvar.analyses.meta.cohorts import line_up
from methvar.analyses.meta.effects import TESTS, observed_effects
from methvar.analyses.meta.run import meta_analysis
from methvar.analyses.meta.settings import MetaSettings
from methvar.engine.stages import Stage, open_stage
from methvar.stats.arrays import group_codes
from tests.builders import real_store, settings

_TOP = 100


def colon(folder: Path) -> Stage:
    tumours = settings("patient", reference="normal", case="tumour")
    return open_stage(real_store(folder, "colon_tcga"), tumours)


def beside_the_whole(whole: Stage, rng: np.random.Generator) -> dict[str, float]:
    """The whole cohort's probes are ranked by the same effects over their standard errors."""
    design = whole.design
    patients = group_codes(design.samples["patient"].to_numpy(str))
    # The patients of each group are dealt out in turn, so that no cohort lacks normal samples.
    order = np.lexsort((rng.permutation(len(patients))[patients], design.codes))
    third = np.argsort(order) % 3
    stages = {f"third {at}": whole.part(third == at) for at in range(3)}
    result = meta_analysis(stages, MetaSettings(comparisons=tuple(stages), permutations=20), 1)
    unsplit = observed_effects(line_up({"whole": whole, "again": whole})[1][:1], 1)
    found = {}
    for test in TESTS:
        table, effect = result.tests[test], unsplit.effect[test][0]
        top = pd.Series(effect**2 / unsplit.variance[test][0]).nlargest(_TOP).index
        for model, prefix in (("random", ""), ("fixed", "fixed_")):
            scores = (table[f"{prefix}effect"] / table[f"{prefix}se"]).abs()
            found[f"{test}, {model}: top"] = scores.nlargest(_TOP).index.isin(top).sum()
        found[f"{test}: correlation of effects"] = table["effect"].corr(pd.Series(effect))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--splits", type=int, default=20)
    given = parser.parse_args()
    with TemporaryDirectory() as folder, threadpool_limits(1):
        whole, rng = colon(Path(folder)), np.random.default_rng(0)
        splits = pd.DataFrame([beside_the_whole(whole, rng) for _ in range(given.splits)])
        print(splits.agg(["median", "min", "max"]).T.round(3))


if __name__ == "__main__":
    main()
