"""One regression of one marker, the same under permuted labels, and the marker's headline.

The headline's form depends on the design and the DNA, never on a result.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats
from statsmodels.regression.linear_model import WLS

from methvar.analyses.methylight.settings import MethylightSettings
from methvar.engine.design import Design
from methvar.stats.arrays import Array, group_codes, quietly
from methvar.stats.blocks import blocks
from methvar.stats.chance import permutation_p
from methvar.stats.empirical_weights import BINS
from methvar.stats.robust_t import robust_slope
from methvar.stats.tails import two_sided_t
from methvar.stats.weighted_t import between_clusters, t_of_effects

LEVEL = 0.05
# In a smaller group with skewed PMRs, a few samples get most of the weight.
FEWEST_PER_GROUP = 40
FEWEST_PER_BIN = 10
_FEWEST_PER_STRATUM = 6
_TIE = 1 + 1e-9  # a permutation that repeats the observed labels must count, whatever the rounding
_VALUES_PER_CHUNK = 200_000  # it decides how the random numbers are drawn


@dataclass(frozen=True)
class Model:
    """Samples of one patient are a cluster: standard errors and permutations take them together.

    A cluster-robust error trusts each group's own scatter, which a few patients often understate,
    so it is raised to the one that pools all patients.
    """

    design: Design

    @cached_property
    def individuals(self) -> int:
        return self.design.samples["patient"].nunique()

    @cached_property
    def smaller_group(self) -> int:
        return int(self.design.samples.groupby("code")["patient"].nunique().min())

    @cached_property
    def clusters(self) -> Array | None:
        patients = self.design.samples["patient"].to_numpy(str)
        return None if self.individuals == len(patients) else group_codes(patients)

    @property
    def df(self) -> int:
        samples, columns = self.design.matrix.shape
        return samples - columns if self.clusters is None else self.individuals - 1

    @quietly
    def fit(self, values: Array, weights: Array) -> dict[str, float]:
        model = WLS(values, self.design.matrix, weights)
        if self.clusters is None:
            result = model.fit()
        else:
            result = model.fit(cov_type="cluster", cov_kwds={"groups": self.clusters})
        estimate, se = result.params[-1], result.bse[-1]
        if self.clusters is not None:
            nuisance, effect = self.design.matrix[:, :-1], self.design.matrix[None, :, -1]
            se = max(se, between_clusters(values, weights, nuisance, effect, self.clusters)[1][0])
        half, t = special.stdtrit(self.df, 0.975) * se, estimate / se
        return {
            "estimate": estimate,
            "low": estimate - half,
            "high": estimate + half,
            "se": se,
            "t": t,
            "df": self.df,
            "p": float(two_sided_t(t, self.df)),
        }

    @quietly
    def _absolute_t(self, values: Array, weights: Array, effects: Array) -> Array:
        model = values, weights, self.design.matrix[:, :-1], effects
        t = np.abs(t_of_effects(*model, self.clusters))
        if self.clusters is None:
            return t
        slopes, least = between_clusters(*model, self.clusters)
        return np.minimum(t, np.abs(slopes) / least)

    def permuted_p_values(
        self, values: Array, weights: Array, permutations: int, seed: int
    ) -> Array:
        """Permutes the part of the labels that the covariates do not explain.

        Each sample keeps its PMR, DNA and weight, none of which depends on its label. Markers
        measured on the same samples get the same permutations, which keeps their correlation.
        """
        rng, effect = np.random.default_rng(seed), self.design.adjusted_effect[:, 0]
        t = []
        for span in blocks(permutations, len(values), _VALUES_PER_CHUNK):
            orders = self.design.exchangeability.draw(span.stop - span.start, rng)
            t.append(self._absolute_t(values, weights, effect[orders]))
        # A permutation that the covariates explain in full has nothing to test.
        return np.nan_to_num(two_sided_t(np.concatenate(t), self.df), nan=1)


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
    """Adds the quantiles of DNA as a covariate, since scant DNA reads as PMR 0 more often."""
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
