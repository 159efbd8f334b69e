"""How well a score separates cases from controls. Higher scores always mean cases."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from methvar.stats.arrays import Array, quietly
from methvar.stats.labels import aligned
from methvar.stats.tails import Z_95

_TOUCHES = 1e-9  # an AUC summed from a curve's steps misses 1 by rounding


class Auc(NamedTuple):
    value: float
    variance: float
    low: float
    high: float


class Curve(NamedTuple):
    """Cases and controls at or above each distinct score, from the highest down."""

    cases: Array
    controls: Array

    @property
    @quietly
    def sensitivity(self) -> Array:
        return self.cases / self.cases[..., -1:]

    @property
    @quietly
    def false_positive_rate(self) -> Array:
        return self.controls / self.controls[..., -1:]

    @property
    def precision(self) -> Array:
        return self.cases / np.maximum(self.cases + self.controls, 1)

    @property
    def auc(self) -> Array:
        height = self.sensitivity - np.diff(self.sensitivity, prepend=0) / 2
        return (np.diff(self.false_positive_rate, prepend=0) * height).sum(axis=-1)

    @property
    def pr_auc(self) -> Array:
        """Average precision: joining the points by straight lines would flatter the score."""
        return (np.diff(self.sensitivity, prepend=0) * self.precision).sum(axis=-1)


def curve(scores: Array, case: Array, counts: Array | None = None) -> Curve:
    """The ROC curve, or one for each row of `counts`: how often a resample drew each sample."""
    order = np.argsort(-scores, kind="stable")
    last_of_tie = np.append(np.diff(scores[order]) != 0, True)
    drawn = np.ones(len(order)) if counts is None else counts[..., order]
    sides = (np.cumsum(drawn * side[order], axis=-1) for side in (case, ~case))
    return Curve(*(side[..., last_of_tie] for side in sides))


def _share_below(scores: Array, others: Array) -> Array:
    ordered = np.sort(others)
    places = np.searchsorted(ordered, scores) + np.searchsorted(ordered, scores, "right")
    return places / (2 * len(others))


def delong_auc(scores: ArrayLike, case: ArrayLike) -> Auc:
    """The area under the ROC curve of one score, with DeLong's variance and 95% interval.

    Parameters
    ----------
    scores : array or Series
        One for each sample, higher for cases. Samples with NaN are left out.
    case : array or Series of bool
        True for cases. Two Series are joined by id.

    Returns
    -------
    Auc
        Its `value`, its `variance`, and the interval's `low` and `high` ends. All but the value
        need two cases and two controls, and are NaN otherwise.

    References
    ----------
    As `ci.auc` of the R package pROC, with `direction="<"`.
    """
    values = np.asarray(scores, dtype=float)
    is_case = np.asarray(aligned(case, "case", scores), dtype=bool)
    cases, controls = (values[side & ~np.isnan(values)] for side in (is_case, ~is_case))
    if not len(cases) or not len(controls):
        return Auc(np.nan, np.nan, np.nan, np.nan)
    shares = _share_below(cases, controls), 1 - _share_below(controls, cases)
    value = float(shares[0].mean())
    variance = sum(s.var(ddof=1) / len(s) if len(s) > 1 else np.nan for s in shares)
    low, high = np.clip(value + np.array([-Z_95, Z_95]) * np.sqrt(variance), 0, 1).tolist()
    return Auc(value, float(variance), low, high)


def beyond_separation(
    auc: float, low: float, high: float, cases: int, controls: int
) -> tuple[float, float]:
    """DeLong's and the bootstrap's 95% intervals vanish as the groups separate. One that touches
    0 or 1 is joined by the AUCs that a score test with Hanley and McNeil's variance accepts."""
    if not (low <= _TOUCHES or high >= 1 - _TOUCHES):
        return low, high
    grid = np.linspace(0, 1, 1001)
    shared = ((cases + controls) / 2 - 1) * ((1 - grid) / (2 - grid) + grid / (1 + grid))
    variance = grid * (1 - grid) * (1 + shared) / (cases * controls)
    ends = np.clip(np.r_[low, high, grid[(auc - grid) ** 2 <= Z_95**2 * variance]], 0, 1)
    return ends.min(), ends.max()


@quietly
def f1_score(said: Array, case: Array, counts: Array | int = 1) -> Array:
    """The F1 score of the calls in `said`; NaN without cases."""
    cases = (counts * case).sum(axis=-1)
    f1 = 2 * (counts * (said & case)).sum(axis=-1) / (cases + (counts * said).sum(axis=-1))
    return np.where(cases > 0, f1, np.nan)
