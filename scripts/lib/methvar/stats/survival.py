"""Kaplan-Meier curves and the log-rank test, for right-censored times."""

import numpy as np
import pandas as pd
from scipy import special

from methvar.stats.arrays import Array, quietly
from methvar.stats.histograms import at_or_above
from methvar.stats.tails import Z_95


@quietly
def kaplan_meier(time: Array, event: Array) -> pd.DataFrame:
    """A row per distinct time, with Greenwood's error and a 95% interval on the log scale."""
    times, at, leaving = np.unique(time, return_inverse=True, return_counts=True)
    events = np.bincount(at, event).astype(int)
    at_risk = at_or_above(leaving)
    survival = np.cumprod(1 - events / at_risk)
    log_se = np.sqrt(np.cumsum(events / (at_risk * (at_risk - events))))
    log_se[survival == 0] = np.nan
    table = {"time": times, "at_risk": at_risk, "events": events, "censored": leaving - events}
    return pd.DataFrame(table).assign(
        survival=survival,
        se=survival * log_se,
        low=survival * np.exp(-Z_95 * log_se),
        high=np.minimum(survival * np.exp(Z_95 * log_se), 1),
    )


def log_rank(time: Array, event: Array, groups: Array) -> tuple[float, float]:
    """Chi-squared and p; NaN if the groups are never at risk together at an event."""
    from statsmodels.duration.survfunc import survdiff  # slow to import

    try:
        chi2 = float(survdiff(time, event, groups)[0])
    except np.linalg.LinAlgError:
        return np.nan, np.nan
    return chi2, special.chdtrc(len(np.unique(groups)) - 1, chi2)
