"""Each marker's leading fit. Its form depends on the design and the DNA, never on a result."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

from methvar.analyses.methylight.fit import Model
from methvar.analyses.methylight.settings import MethylightSettings
from methvar.engine.design import Design
from methvar.stats.arrays import Array
from methvar.stats.chance import permutation_p
from methvar.stats.empirical_weights import BINS
from methvar.stats.robust_t import robust_slope

LEVEL = 0.05
# In a smaller group with skewed PMRs, a few samples get most of the weight.
FEWEST_PER_GROUP = 40
FEWEST_PER_BIN = 10
_FEWEST_PER_STRATUM = 6
_TIE = 1 + 1e-9  # a permutation that repeats the observed labels must count, whatever the rounding


def fewest_individuals(settings: MethylightSettings) -> int:
    return max(2 * FEWEST_PER_GROUP, FEWEST_PER_BIN * settings.bins)


def headline(
    individuals: int, smaller_group: int, has_dna: bool, settings: MethylightSettings
) -> str:
    enough = individuals >= fewest_individuals(settings) and smaller_group >= FEWEST_PER_GROUP
    method = "wls_q" if has_dna and enough else "ols"
    return f"{method}_log" if settings.scale == "log" else method


def differs_in_dna(design: Design, amount: pd.Series) -> bool:
    means = amount.groupby([design.codes, design.samples["patient"]]).mean()
    return means.nunique() > 1 and stats.mannwhitneyu(means[0], means[1]).pvalue < LEVEL


def within_dna(design: Design, amount: pd.Series) -> Design:
    """Scant DNA reads as PMR 0 more often, so its quantiles join the covariates."""
    strata = np.clip(len(amount) // _FEWEST_PER_STRATUM, 2, BINS)
    columns = pd.get_dummies((amount.rank() - 0.5) * strata // len(amount))
    return design.adjusted_for("DNA quantile", columns)


def headline_fit(
    model: Model, values: Array, weights: Array, permutations: int, seed: int
) -> dict[str, Any]:
    """The largest p, and the widest interval, of three that fail in different ways.

    Permutations are exact for any shape of PMRs, but assume that the groups vary alike. The robust
    test does not, but needs many samples. The regression's own pools the scatter of a few.
    """
    own = model.fit(values, weights)
    robust = robust_slope(values, weights, model.design.matrix, model.clusters)
    if model.design.is_unbalanced:
        # The smaller group's skew is not offset. PMRs' tails are long enough to matter at any size.
        robust = robust._replace(allowance=2)
    p, ends = [own["p"], robust.p], [own["low"], own["high"], *robust.interval]
    found = {"estimate": own["estimate"], "se": robust.se, "df": robust.df}
    if model.design.can_permute:
        null = np.sort(model.permuted_p_values(values, weights, permutations, seed))
        found["shuffled_p"] = permutation_p(np.count_nonzero(null <= own["p"] * _TIE), permutations)
        found["chance_rate"] = float(np.mean(null < LEVEL))
        critical = null[int(LEVEL * (1 + permutations)) - 1] / _TIE
        half = own["se"] * special.stdtrit(own["df"], 1 - critical / 2)
        p.append(found["shuffled_p"])
        ends += [own["estimate"] - half, own["estimate"] + half]
    t = np.divide(robust.estimate, robust.se or np.nan)
    return found | {"t": t, "p": np.nanmax(p), "low": np.nanmin(ends), "high": np.nanmax(ends)}
