"""The regressions that are compared. Real data and simulations take their weights from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from methvar.stats import empirical_weights
from methvar.stats.arrays import Array

_GENOME_THRESHOLDS = (1, 10)
_CT_THRESHOLDS = (24,)


@dataclass(frozen=True)
class Method:
    """`floor` is the amount of DNA that a sample must exceed. For a Ct, the amount is minus it."""

    name: str
    title: str
    scale: Literal["raw", "log"] = "raw"
    weighting: Literal["quantile", "window"] | None = None
    floor: float | None = None
    bins: int = empirical_weights.BINS
    window: int | None = None

    def response(self, pmr: Array) -> Array:
        return np.log1p(pmr) if self.scale == "log" else pmr

    def variances(self, pmr: Array) -> Array:
        if self.weighting == "quantile":
            return empirical_weights.quantile_variances(self.response(pmr), self.bins)
        return empirical_weights.window_variances(self.response(pmr), self.window)

    def weights(self, pmr: Array, amount: Array) -> Array:
        """For samples in order of rising `amount` of DNA."""
        if self.weighting:
            return empirical_weights.inverse_variances(self.variances(pmr))
        return np.ones(pmr.shape) if self.floor is None else (amount > self.floor).astype(float)


UNWEIGHTED = [Method("ols", "PMR"), Method("ols_log", "ln(PMR + 1)", "log")]


def all_methods(
    thresholds: Sequence[float] | None = None,
    is_ct: bool = False,
    bins: int = empirical_weights.BINS,
    window: int | None = None,
) -> list[Method]:
    if thresholds is None:
        thresholds = _CT_THRESHOLDS if is_ct else _GENOME_THRESHOLDS
    thresholded = [
        Method(f"ols_ct_under_{cut:g}", f"PMR, Ct < {cut:g}", floor=-cut)
        if is_ct
        else Method(f"ols_over_{cut:g}", f"PMR, DNA > {cut:g}", floor=cut)
        for cut in dict.fromkeys(thresholds)
    ]
    return [
        *UNWEIGHTED,
        *thresholded,
        Method("wls_q", "WLS-Q", "raw", "quantile", bins=bins),
        Method("wls_w", "WLS-W", "raw", "window", window=window),
        Method("wls_q_log", "WLS-Q, log", "log", "quantile", bins=bins),
        Method("wls_w_log", "WLS-W, log", "log", "window", window=window),
    ]


TITLES = {method.name: method.title for method in all_methods()}
