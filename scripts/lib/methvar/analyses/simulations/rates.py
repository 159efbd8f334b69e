"""From each run's outcomes to rates with Monte-Carlo intervals."""

import numpy as np
import pandas as pd
from scipy import special

from methvar.stats.arrays import quietly
from methvar.stats.proportions import wilson_interval


@quietly
def summarise(test_results: pd.DataFrame, shares: bool = False) -> pd.DataFrame:
    """The mean `value` of the rows that agree in every other column, with its 95% interval.

    That is Wilson's for outcomes of 0 or 1, and Student's if they are `shares` of many probes.
    """
    keys = list(test_results.columns.drop("value"))
    values = test_results.groupby(keys, sort=False, dropna=False, observed=True)["value"]
    table = values.agg(["mean", "std", "count"])
    mean, sd, runs = table.to_numpy(float).T
    half = special.stdtrit(runs - 1, 0.975) * sd / np.sqrt(runs)
    low, high = np.clip([mean - half, mean + half], 0, 1) if shares else wilson_interval(mean, runs)
    columns = {"value": mean, "low": low, "high": high, "runs": table["count"]}
    return pd.DataFrame(columns, table.index).reset_index()
