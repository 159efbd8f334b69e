"""One regression of one marker, and the same under permuted labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special
from statsmodels.regression.linear_model import WLS

from methvar.engine.design import Design
from methvar.stats.arrays import Array, group_codes, quietly
from methvar.stats.tails import two_sided_t
from methvar.stats.weighted_t import between_clusters, t_of_effects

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
        step = max(_VALUES_PER_CHUNK // len(values), 1)
        t = []
        for start in range(0, permutations, step):
            orders = self.design.exchangeability.draw(min(step, permutations - start), rng)
            t.append(self._absolute_t(values, weights, effect[orders]))
        # A permutation that the covariates explain in full has nothing to test.
        return np.nan_to_num(two_sided_t(np.concatenate(t), self.df), nan=1)
