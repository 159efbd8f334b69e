"""False discovery rates from p-values. NaN stays NaN and is not counted as a test."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, quietly

# Built this way, not as rounded decimals, so that rounded p-values fall in the same bins as in R.
LAMBDAS = np.minimum(0.05 + 0.05 * np.arange(19), 0.95)

# A smoothing spline is linear in its input. With 3 degrees of freedom on LAMBDAS, its value at
# 0.95 is the dot product with these weights.
SPLINE_AT_LAST_LAMBDA = np.array([
    -0.002482571588886, -0.006518909506574, -0.01052686823094, -0.01442952517082,
    -0.01806634217962, -0.02116232731292, -0.0232994631485, -0.02389262740788,
    -0.02217336361473, -0.01718617867654, -0.007803486357818, 0.007233220941485,
    0.02923705518126, 0.05945435836703, 0.09888798411117, 0.1480555524116,
    0.2066750195281, 0.2732738571701, 0.3447246154841,
])  # fmt: skip


class QValues(NamedTuple):
    """`estimated` is false where pi0 could not be estimated and 1 was used."""

    q: Array
    pi0: float
    estimated: bool


def benjamini_hochberg(p_values: ArrayLike) -> Array:
    """Adjust p-values to control the false discovery rate.

    Parameters
    ----------
    p_values : array or Series
        One dimension. NaN stays NaN, and is not counted as a test.

    Returns
    -------
    ndarray
        The adjusted p-values, in the order given.

    References
    ----------
    Benjamini and Hochberg (1995), J R Stat Soc B 57:289-300.
    """
    p = np.asarray(p_values, dtype=np.float64)
    tested = np.flatnonzero(~np.isnan(p))
    return q_values(p, tested[np.argsort(p[tested])])


def q_values(p: Array, order: Array, pi0: float = 1) -> Array:
    """Benjamini-Hochberg's, times `pi0`. `order` has the places of the tests, by their p."""
    raw = p[order[::-1]]
    raw *= len(order)
    raw /= np.arange(len(order), 0, -1)
    np.minimum(np.minimum.accumulate(raw, out=raw), 1, out=raw)
    adjusted = np.full(len(p), np.nan)
    adjusted[order[::-1]] = np.multiply(raw, pi0, out=raw)
    return adjusted


def with_allowance(p: Any, factor: float) -> Any:
    """A p-value made `factor` times as large, for a test that can err that much too often."""
    return np.minimum(factor * p, 1)


@quietly
def null_share(at_least: Array, tested: Array | int) -> Array:
    """Storey's pi0 from the counts of p >= each of LAMBDAS (last axis); NaN if it fails."""
    smoothed = at_least / (1 - LAMBDAS) @ SPLINE_AT_LAST_LAMBDA / tested
    return np.where((at_least[..., -1] > 0) & (smoothed > 0), np.minimum(smoothed, 1), np.nan)


def storey_pi0(p: Array) -> tuple[float, bool]:
    """As in `QValues`."""
    at_least = np.array([np.count_nonzero(p >= level) for level in LAMBDAS])
    estimate = null_share(at_least, int(np.count_nonzero(~np.isnan(p))))
    return float(np.nan_to_num(estimate, nan=1)), not np.isnan(estimate)


def storey(p_values: ArrayLike) -> QValues:
    """Storey's q-values, with the share of true nulls estimated by a smoothing spline.

    Parameters
    ----------
    p_values : array or Series
        One dimension. NaN stays NaN, and is not counted as a test.

    Returns
    -------
    QValues
        `q` in the order given, and the share `pi0`. Where that cannot be `estimated` it is 1, which
        gives Benjamini-Hochberg's values.

    References
    ----------
    Storey and Tibshirani (2003), Proc Natl Acad Sci USA 100:9440-9445.
    """
    p = np.asarray(p_values, dtype=np.float64)
    pi0, estimated = storey_pi0(p)
    return QValues(pi0 * benjamini_hochberg(p), pi0, estimated)
