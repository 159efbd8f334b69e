"""Kaplan-Meier curves, the log-rank test and Cox regression, for right-censored times."""

import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy import optimize, special

from methvar.stats.arrays import Array, quietly

_Z_95 = special.ndtri(0.975)
# Per SD of a term. A standard error beyond it belongs to an estimate on its way to infinity.
_LARGEST_SE = 20
_FLAT = 1e-4  # the gradient of a fit that has converged


@quietly
def kaplan_meier(time: Array, event: Array) -> pd.DataFrame:
    """A row per distinct time, with Greenwood's error and a 95% interval on the log scale."""
    times, at, leaving = np.unique(time, return_inverse=True, return_counts=True)
    events = np.bincount(at, event).astype(int)
    at_risk = leaving[::-1].cumsum()[::-1]
    survival = np.cumprod(1 - events / at_risk)
    log_se = np.sqrt(np.cumsum(events / (at_risk * (at_risk - events))))
    log_se[survival == 0] = np.nan
    table = {"time": times, "at_risk": at_risk, "events": events, "censored": leaving - events}
    return pd.DataFrame(table).assign(
        survival=survival,
        se=survival * log_se,
        low=survival * np.exp(-_Z_95 * log_se),
        high=np.minimum(survival * np.exp(_Z_95 * log_se), 1),
    )


def log_rank(time: Array, event: Array, groups: Array) -> tuple[float, float]:
    """Chi-squared and p; NaN if the groups are never at risk together at an event."""
    from statsmodels.duration.survfunc import survdiff  # slow to import

    try:
        chi2 = float(survdiff(time, event, groups)[0])
    except np.linalg.LinAlgError:
        return np.nan, np.nan
    return chi2, special.chdtrc(len(np.unique(groups)) - 1, chi2)


def _maximise(time: Array, event: Array, terms: Array) -> Array:
    """Coefficients and their errors. PHReg's own Newton steps overshoot on a rare level."""
    from statsmodels.duration.hazard_regression import PHReg  # slow to import

    model = PHReg(time, terms, event, ties="efron")
    fit = optimize.minimize(
        lambda coef: -model.loglike(coef),
        np.zeros(terms.shape[1]),
        jac=lambda coef: -model.score(coef),
        hess=lambda coef: -model.hessian(coef),
        method="trust-exact",
        options={"gtol": 1e-7, "maxiter": 50},
    )
    se = np.sqrt(np.diag(np.linalg.inv(fit.hess)))
    return np.array([fit.x, se if np.abs(fit.jac).max() < _FLAT else se * np.nan])


@quietly
def cox(time: Array, event: Array, terms: Array) -> pd.DataFrame:
    """A row per column of `terms`, with Efron's ties and 95% Wald intervals.

    NaN for a term with no finite estimate, and for all if the terms are collinear.
    """
    coef = se = np.full(terms.shape[1], np.nan)
    centred, sd = terms - terms.mean(axis=0), terms.std(axis=0)
    if event.any() and sd.all() and np.linalg.matrix_rank(centred / sd) == len(sd):
        with (
            warnings.catch_warnings(action="ignore"),
            suppress(ValueError),
        ):  # singular, or overflow
            fit = _maximise(time, event, centred / sd)
            coef, se = np.where(fit[1] < _LARGEST_SE, fit, np.nan) / sd
    return pd.DataFrame({"coef": coef, "se": se}).assign(
        hr=np.exp(coef),
        low=np.exp(coef - _Z_95 * se),
        high=np.exp(coef + _Z_95 * se),
        p=2 * special.ndtr(-np.abs(coef / se)),
    )
