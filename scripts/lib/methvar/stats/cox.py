"""Cox regression with Efron's ties, and tests of its terms and of proportional hazards."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from methvar.stats.arrays import Array, quietly
from methvar.stats.survival import kaplan_meier
from methvar.stats.tails import Z_95, two_sided_t

# Per SD of a term. A standard error beyond it belongs to an estimate on its way to infinity.
_LARGEST_SE = 20
_FLAT, _MOST_STEPS = 1e-7, 60


class _Likelihood:
    """The partial likelihood at one set of coefficients. Patients are in order of time."""

    def __init__(self, time: Array, event: Array, terms: Array, coef: Array) -> None:
        self.time, self.event, self.terms, self.coef = time, event, terms, coef
        self.times = time[event]
        self.first = np.searchsorted(self.times, self.times)
        self.last = np.searchsorted(self.times, self.times, "right")
        # The kth of d tied events finds k / d of each of them gone.
        self.gone = (np.arange(len(self.times)) - self.first) / (self.last - self.first)
        linear = terms @ coef
        self.risk = np.exp(linear - linear.max())
        weighted = self.risk[:, None] * np.column_stack([np.ones(len(time)), terms])
        sums = weighted[::-1].cumsum(axis=0)[::-1][np.searchsorted(time, self.times)]
        sums -= self.gone[:, None] * self._over_ties(weighted[event])
        self.total, self.means = sums[:, 0], sums[:, 1:] / sums[:, :1]
        self.value = np.log(self.risk[event] / self.total).sum()
        self.schoenfeld = terms[event] - self.means

    def _over_ties(self, values: Array) -> Array:
        starts, which = np.unique(self.first, return_inverse=True)
        return np.add.reduceat(values, starts)[which]

    def expected(self, weights: Array | float = 1) -> Array:
        """Each patient's expected events, where each event has a weight."""
        steps = weights / self.total
        hazard = np.r_[0, steps.cumsum()][np.searchsorted(self.times, self.time, "right")]
        hazard[self.event] -= self._over_ties(self.gone * steps)
        return self.risk * hazard

    def information(self, weights: Array | float = 1) -> Array:
        second = (self.terms.T * self.expected(weights)) @ self.terms
        return second - (self.means.T * weights) @ self.means


def _maximise(time: Array, event: Array, terms: Array) -> _Likelihood:
    """Newton's steps, halved where they overshoot, as they do on a rare level."""
    fit = _Likelihood(time, event, terms, np.zeros(terms.shape[1]))
    for _ in range(_MOST_STEPS):
        gradient = fit.schoenfeld.sum(axis=0)
        if np.abs(gradient).max(initial=0) < _FLAT:
            return fit
        step = np.linalg.solve(fit.information(), gradient)
        for halvings in range(_MOST_STEPS):
            trial = _Likelihood(time, event, terms, fit.coef + step / 2**halvings)
            if fit.value - 1e-9 <= trial.value < np.inf:
                fit = trial
                break
    raise np.linalg.LinAlgError("the likelihood has no maximum")


def _fit(time: Array, event: Array, terms: Array) -> _Likelihood:
    """The maximum likelihood on standardised terms. Raises LinAlgError where there is no fit."""
    order, sd = np.argsort(time, kind="stable"), terms.std(axis=0)
    scaled = (terms - terms.mean(axis=0))[order] / sd
    if not event.any() or not sd.all() or np.linalg.matrix_rank(scaled) < len(sd):
        raise np.linalg.LinAlgError("there is no event, or the terms are collinear")
    return _maximise(time[order], event[order].astype(bool), scaled)


@quietly
def cox(time: Array, event: Array, terms: Array) -> pd.DataFrame:
    """A row per column of `terms`, with Wald's p and 95% interval.

    NaN for a term with no finite estimate, and for all if the terms are collinear.
    """
    coef = se = np.full(terms.shape[1], np.nan)
    with suppress(np.linalg.LinAlgError):
        fit = _fit(time, event, terms)
        se = np.sqrt(np.diag(np.linalg.inv(fit.information())))
        coef, se = np.where(se < _LARGEST_SE, [fit.coef, se], np.nan) / terms.std(axis=0)
    return pd.DataFrame({"coef": coef, "se": se}).assign(
        hr=np.exp(coef),
        low=np.exp(coef - Z_95 * se),
        high=np.exp(coef + Z_95 * se),
        p=2 * special.ndtr(-np.abs(coef / se)),
    )


@quietly
def residual_p(time: Array, event: Array, terms: Array) -> float:
    """A t test of the first term against the martingale residuals of a model of the others.

    Unlike Wald's test, it pays for the degrees of freedom that the others take.
    """
    try:
        null = _fit(time, event, terms[:, 1:])
    except np.linalg.LinAlgError:
        return np.nan
    others = np.column_stack([np.ones(len(time)), null.terms])
    both = np.column_stack([null.event - null.expected(), terms[time.argsort(kind="stable"), 0]])
    both -= others @ np.linalg.lstsq(others, both)[0]
    r, df = np.corrcoef(both.T)[0, 1], len(time) - others.shape[1] - 1
    return float(two_sided_t(r * np.sqrt(df / (1 - r**2)), df))


class HazardRatio(NamedTuple):
    hr: float
    low: float
    high: float
    p: float
    p_published: float


@quietly
def hazard_ratio(time: Array, event: Array, terms: Array) -> HazardRatio:
    """The first term's hazard ratio. Its p is the larger of Wald's and `residual_p`, and Wald's
    interval is widened to agree with it."""
    wald = cox(time, event, terms).iloc[0]
    p = np.maximum(wald["p"], residual_p(time, event, terms))
    se = abs(wald["coef"] / special.ndtri(p / 2)) if wald["p"] < p < 1 else wald["se"]
    low, high = np.exp(wald["coef"] + np.array([-1, 1]) * Z_95 * se)
    return HazardRatio(wald["hr"], low, high, p, wald["p"])


@quietly
def proportional_hazards(
    time: Array, event: Array, terms: Array, tested: list[int]
) -> tuple[float, float]:
    """Chi-squared and p of the score test that the `tested` columns' effects change with time.

    Time is on the scale of the Kaplan-Meier curve (Grambsch and Therneau 1994).
    """
    with suppress(np.linalg.LinAlgError):
        fit, curve = _fit(time, event, terms), kaplan_meier(time, event)
        g = 1 - np.r_[1, curve["survival"]][np.searchsorted(curve["time"], fit.times)]
        if np.ptp(g):
            g -= g.mean()
            u, cross = (g @ fit.schoenfeld)[tested], fit.information(g)
            variance = fit.information(g**2) - cross @ np.linalg.solve(fit.information(), cross)
            chi2 = u @ np.linalg.solve(variance[np.ix_(tested, tested)], u)
            return chi2, special.chdtrc(len(tested), chi2)
    return np.nan, np.nan
