"""BMIQ: gives one sample's type II probes the distribution of its type I probes."""

import numpy as np
from scipy.special import betainc, betaincinv, expit, logit

from methvar.stats.arrays import Array
from methvar.stats.beta_mixture import STATES, Mixture, UnfitSample, fit_mixture

LEAST_PROBES = 50
_LEAST_IN_STATE = 5
_START = (0.2, 0.75)
_TYPE_TWO_PEAKS = (0.4, 0.6)  # the peaks are sought below the first and above the second
_DENSITY_POINTS = 512
_BINS_PER_POINT = 8
_KNOTS = 2048


def why_unfit(betas: Array, type_two: Array) -> str | None:
    """Why BMIQ cannot fit this sample, as far as counting shows; None if nothing does."""
    betas, type_two = np.asarray(betas), np.asarray(type_two, bool)
    present = ~np.isnan(betas)
    designs = {"I": betas[present & ~type_two], "II": betas[present & type_two]}
    for name, values in designs.items():
        if len(values) < LEAST_PROBES:
            return f"{len(values)} type {name} probes have a value, and BMIQ needs {LEAST_PROBES}"
        if values.min() < 0 or values.max() > 1:
            return "some values lie outside 0 to 1"
    if (middling := np.mean(np.abs(betas[present] - 0.5) < 0.2)) > 0.9:
        return f"{middling:.0%} of its betas are near 0.5 (0.3 to 0.7), as on a failed array"
    for (name, values), (low, high) in zip(designs.items(), (_START, _TYPE_TWO_PEAKS), strict=True):
        below, above = int(np.sum(values <= low)), int(np.sum(values > high))
        for state, count in zip(STATES, (below, len(values) - below - above, above), strict=True):
            if count < _LEAST_IN_STATE:
                return f"{count} type {name} probes are {state}, and BMIQ needs all three states"
    return None


def _off_the_ends(values: Array) -> Array:
    """0 and 1, which have no logarithm, become the nearest other value."""
    inner = values[(values > 0) & (values < 1)]
    return values.clip(inner.min(), inner.max())


def _mode(ordered: Array) -> float:
    """The peak of a Gaussian kernel density with Silverman's bandwidth, on 512 points."""
    if len(ordered) < 2 or ordered[0] == ordered[-1]:
        raise UnfitSample("the unmethylated or methylated probes form no peak")
    sd, iqr = ordered.std(ddof=1), np.ptp(np.quantile(ordered, [0.25, 0.75]))
    bandwidth = 0.9 * (min(sd, iqr / 1.34) or sd) * len(ordered) ** -0.2
    size = (_DENSITY_POINTS - 1) * _BINS_PER_POINT + 1
    ends = ordered[0] - 3 * bandwidth, ordered[-1] + 3 * bandwidth
    grid, step = np.linspace(*ends, size, retstep=True)
    counts = np.diff(ordered.searchsorted(np.append(grid, grid[-1] + step) - step / 2))
    reach = int(5 * bandwidth / step) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) * step / bandwidth) ** 2)
    density = np.convolve(counts, kernel)[reach:-reach]
    return grid[::_BINS_PER_POINT][density[::_BINS_PER_POINT].argmax()]


def _fit_both(one: Array, two: Array) -> tuple[Mixture, Mixture]:
    """Type II starts from type I's thresholds, shifted as far as its peaks are."""
    first = fit_mixture(one, np.array(_START))
    low, high = first.thresholds
    shifts = [
        _mode(two[two < _TYPE_TWO_PEAKS[0]]) - _mode(one[one < low]),
        _mode(two[two > _TYPE_TWO_PEAKS[1]]) - _mode(one[one > high]),
    ]
    start = first.thresholds + shifts
    if start[0] >= start[1]:
        raise UnfitSample("the type II peaks are too close to leave an intermediate state")
    return first, fit_mixture(two, start)


def _same_quantiles(values: Array, source: Array, target: Array) -> Array:
    """Maps values from one beta distribution to another, each given by its two shapes.

    The inverse beta function is slow, and the map is smooth between logits: so it is computed at
    knots, each from its nearer tail, and interpolated.
    """
    logits = logit(values)
    knots = np.linspace(logits.min(), logits.max(), _KNOTS)
    tiny = np.finfo(float).tiny
    below = betainc(*source, expit(knots)).clip(tiny)
    above = betainc(*source[::-1], expit(-knots)).clip(tiny)
    lower = below < above
    mapped = np.empty(_KNOTS)
    mapped[lower] = logit(betaincinv(*target, below[lower]).clip(tiny, 1 - 1e-16))
    mapped[~lower] = -logit(betaincinv(*target[::-1], above[~lower]).clip(tiny, 1 - 1e-16))
    return expit(np.interp(logits, knots, mapped))


def _transform(ordered: Array, first: Mixture, second: Mixture) -> Array:
    """Both ends by their quantiles, and the rest stretched to fit between them."""
    low_end = ordered.searchsorted(second.thresholds[0])
    high_start = ordered.searchsorted(max(second.thresholds[1], second.means[2]), "right")
    low, middle, high = ordered[:low_end], ordered[low_end:high_start], ordered[high_start:]
    if not (len(low) and len(high) and len(middle) and middle[0] < middle[-1]):
        raise UnfitSample("the fitted type II states do not separate")
    source, target = np.column_stack([second.a, second.b]), np.column_stack([first.a, first.b])
    new_low = _same_quantiles(low, source[0], target[0])
    new_high = _same_quantiles(high, source[2], target[2])
    ends = new_low[-1] + (middle[0] - low[-1]), new_high[0] - (high[0] - middle[-1])
    if not ends[0] < ends[1]:
        raise UnfitSample("the corrected unmethylated and methylated states overlap")
    return np.concatenate([new_low, np.interp(middle, middle[[0, -1]], ends), new_high])


def bmiq(betas: Array, type_two: Array) -> Array:
    """One sample's betas in float64, with type II corrected. All probes take part in the fit."""
    if reason := why_unfit(betas, type_two):
        raise UnfitSample(reason)
    result, type_two = np.array(betas, np.float64), np.asarray(type_two, bool)
    present = ~np.isnan(result)
    rows = np.flatnonzero(present & type_two)
    rows = rows[np.argsort(result[rows])]
    one, two = _off_the_ends(np.sort(result[present & ~type_two])), _off_the_ends(result[rows])
    result[rows] = _transform(two, *_fit_both(one, two))
    return result
