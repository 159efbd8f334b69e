"""noob: background correction from out-of-band intensities, then single-sample dye correction."""

import numpy as np
from scipy.special import erfcx

from methvar.cohort.array_layout import GREEN, RED, ArrayLayout
from methvar.stats.arrays import Array

OFFSET = 15
_LEAST_SIGNAL = 10
_HUBER_WIDTH = 1.5


def median_and_mad(values: Array) -> tuple[float, float]:
    """Of the values present. The MAD is scaled to estimate a normal SD."""
    values = values[~np.isnan(values)]
    if not len(values):
        return np.nan, np.nan
    median = np.median(values)
    return median, 1.4826 * np.median(np.abs(values - median))


def huber(values: Array) -> tuple[float, float]:
    """Huber's robust mean with the MAD as its scale, and that scale."""
    values = values[~np.isnan(values)]
    centre, scale = median_and_mad(values)
    while scale > 0:
        reach = _HUBER_WIDTH * scale
        previous, centre = centre, values.clip(centre - reach, centre + reach).mean()
        if abs(centre - previous) < 1e-6 * scale:
            break
    return centre, scale


def expected_signal(observed: Array, noise: float, noise_sd: float, signal: float) -> Array:
    """The mean of an exponential signal, given its sum with normal noise."""
    z = (observed - noise) / noise_sd - noise_sd / signal
    # Normal density over distribution function, in a form that holds far into either tail.
    return noise_sd * (z + np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2)))


def _without_background(values: Array, colour: int, layout: ArrayLayout) -> Array:
    """SNP probes are corrected, but take no part in the estimates."""
    at = np.stack([layout.methylated_at, layout.unmethylated_at])
    own = np.stack([layout.methylated_colour, layout.unmethylated_colour]) == colour
    noise, noise_sd = huber(values[at[~own & ~layout.type_two & ~layout.is_snp]])
    if not noise_sd > 0:
        return np.full_like(values, np.nan)
    values = np.maximum(values, 1)
    signal = max(huber(values[at[own & ~layout.is_snp]])[0] - noise, _LEAST_SIGNAL)
    return expected_signal(values, noise, noise_sd, signal) + OFFSET


def noob(intensities: Array, layout: ArrayLayout) -> Array:
    """Corrected intensities, with red on green's scale. All NaN if a colour is blank."""
    corrected = np.stack([_without_background(intensities[c], c, layout) for c in (GREEN, RED)])
    green = corrected[GREEN, layout.controls_at["green normalisation"]]
    red = corrected[RED, layout.controls_at["red normalisation"]]
    if np.isnan(green).all() or np.isnan(red).all():
        return np.full_like(corrected, np.nan)
    corrected[RED] *= np.nanmean(green) / np.nanmean(red)
    return corrected
