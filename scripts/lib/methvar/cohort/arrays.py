"""From one array's two IDAT files to betas and measures of quality."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import ndtr

from methvar.cohort.array_layout import ArrayLayout
from methvar.cohort.noob import median_and_mad, noob
from methvar.cohort.swan import swan, swan_weights
from methvar.errors import InputError
from methvar.io.idat import Idat, platform_of, read_idat
from methvar.stats.arrays import Array

BETA_OFFSET = 100  # Illumina's, which steadies the beta values of dim probes
# Revisions of a platform differ by 2% of addresses; other platforms can share most of theirs.
_LEAST_FIT_OF_WHOLE_CHIP = 0.95
_LEAST_FIT = 0.5
# Controls this close to the background measure noise, which would read as 50% converted.
_LEAST_TIMES_BACKGROUND = 2


@dataclass(frozen=True)
class ArrayValues:
    """float32, aligned to the layout's probes, NaN where the chip lacks an address."""

    betas: Array
    detection_p: Array
    beads: Array | None
    methylated: Array  # raw, as is `unmethylated`
    unmethylated: Array
    conversion: float


def _require_fit(present: Array, chip: Idat, path: Path, layout: ArrayLayout) -> None:
    platform = platform_of(len(chip.addresses))
    fit = (present[layout.methylated_at] & present[layout.unmethylated_at]).mean()
    kind = f"{platform} array" if platform else f"array of {len(chip.addresses):,} addresses"
    if fit < (_LEAST_FIT_OF_WHOLE_CHIP if platform else _LEAST_FIT):
        raise InputError(
            f"the manifest does not fit {path}: only {fit:.0%} of its probes are on this {kind}. "
            "Correct the cohort's `platform`, or `probes` under its `annotation`."
        )
    for name, at in layout.controls_at.items():
        if present[at].mean() < _LEAST_FIT:
            raise InputError(
                f"the controls do not fit {path}: {present[at].sum()} of the {len(at)} {name} "
                f"controls are on this {kind}. Correct `controls` under the cohort's `annotation`."
            )


def _read_pair(green: Path, red: Path, layout: ArrayLayout) -> tuple[Array, Array | None]:
    """Intensities (green above red) and bead counts at the layout's addresses."""
    first, second = read_idat(green), read_idat(red)
    if not np.array_equal(first.addresses, second.addresses):
        raise InputError(f"{green} and {red} list different addresses. Use the files of one scan.")
    if np.ptp(first.means) and np.array_equal(first.means, second.means):
        raise InputError(f"{green} and {red} hold the same colour. Copy both from the scan again.")
    at = first.addresses.searchsorted(layout.addresses).clip(max=len(first.addresses) - 1)
    present = first.addresses[at] == layout.addresses
    _require_fit(present, first, green, layout)
    intensities = np.where(present, [first.means[at], second.means[at]], np.nan)
    if first.beads is None or second.beads is None:
        return intensities, None
    return intensities, np.where(present, np.minimum(first.beads, second.beads)[at], np.nan)


def _detection_p(total: Array, medians: Array, spreads: Array, layout: ArrayLayout) -> Array:
    """The chance of so high a total from background alone. A blank colour detects nothing."""
    expected = medians[layout.methylated_colour] + medians[layout.unmethylated_colour]
    spreads = np.where(spreads > 0, spreads, np.nan)
    spread = spreads[layout.methylated_colour] + spreads[layout.unmethylated_colour]
    p = ndtr((expected - total) / spread)
    return np.where(np.isnan(p) & ~np.isnan(total), 1, p)


def _conversion(intensities: Array, background: Array, layout: ArrayLayout) -> float:
    """Bisulfite conversion: the median over controls of the converted share of their signal.

    A type I pair is read in its brighter colour, since platforms number the colours differently.
    A type II control is red when converted and green when not.
    """
    pairs, singles = layout.conversion_pairs_at, layout.conversion_singles_at
    colour = (intensities[:, pairs].sum(axis=1) - 2 * background[:, None]).argmax(axis=0)
    green, red = intensities[:, singles]
    converted = np.concatenate([intensities[colour, pairs[0]], red])
    total = converted + np.concatenate([intensities[colour, pairs[1]], green])
    noise = np.concatenate([2 * background[colour], np.full(len(singles), background.sum())])
    lit = total > _LEAST_TIMES_BACKGROUND * noise
    return float(np.median(converted[lit] / total[lit])) if lit.any() else np.nan


def measure_array(
    green: Path, red: Path, layout: ArrayLayout, steps: Collection[str] = ()
) -> ArrayValues:
    """Safe to call from several threads. Of the `steps`, it applies noob and then SWAN."""
    intensities, beads = _read_pair(green, red, layout)
    negatives = intensities[:, layout.controls_at["negative"]]
    medians, spreads = np.array([median_and_mad(colour) for colour in negatives]).T
    raw = layout.signals(intensities)
    signals = layout.signals(noob(intensities, layout)) if "noob" in steps else raw
    methylated, unmethylated = signals
    if "swan" in steps:
        weights = swan_weights(layout)
        methylated, unmethylated = (
            swan(signal, layout.type_two, weights, medians.mean()) for signal in signals
        )
    if beads is not None:
        beads = np.minimum(beads[layout.methylated_at], beads[layout.unmethylated_at])
    return ArrayValues(
        betas=(methylated / (methylated + unmethylated + BETA_OFFSET)).astype(np.float32),
        detection_p=_detection_p(raw[0] + raw[1], medians, spreads, layout).astype(np.float32),
        beads=None if beads is None else beads.astype(np.float32),
        methylated=raw[0].astype(np.float32),
        unmethylated=raw[1].astype(np.float32),
        conversion=_conversion(intensities, medians, layout),
    )
