"""Whether hits fall in a set of probes, when neighbouring probes are hit, and listed, together.

Probes are in genome order. Sliding the hits along the genome keeps the clustering of both and
breaks their link. The overlap's variance over all such slides is the product of the two power
spectra, and its ratio to the variance for independent probes is a design effect.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import fft, special, stats

from methvar.stats.arrays import Array, quietly

_BANDS, _LOWEST_BAND, _NEGLIGIBLE = 200, 16, 1.05


class Tails(NamedTuple):
    over: Array
    under: Array

    @property
    def two_sided(self) -> Array:
        return np.minimum(2 * np.minimum(self.over, self.under), 1)


@quietly
def clustering(values: Array) -> Array:
    """A spectrum in bands, scaled so that the product of two of them is their design effect."""
    centred = (values - values.mean()).astype(np.float32)
    power = np.abs(fft.rfft(centred, fft.next_fast_len(len(centred), real=True))[1:]) ** 2
    cuts = np.geomspace(1, len(power) / _LOWEST_BAND + 1, _BANDS, endpoint=False).astype(np.intp)
    starts = _LOWEST_BAND * (np.unique(cuts) - 1)
    starts = starts[starts < len(power)]
    widths = np.diff(starts, append=len(power))
    return np.nan_to_num(
        np.add.reduceat(power, starts) / power.sum() * np.sqrt(len(power) / widths)
    )


def design_effect(sets: Array, hits: Array) -> Array:
    """Each set's design effect, from its `clustering` and the hits'. Near or below 1, it is 1."""
    effect = sets @ hits
    return np.where(effect > _NEGLIGIBLE, effect, 1)


def fisher_tails(shared: Array, size: Array, hits: int, total: int, effect: Array | int) -> Tails:
    """Fisher's exact test, on counts divided by the design effect."""
    cells = np.array([shared, hits - shared, size - shared, total - hits - size + shared]) / effect

    def tail(down: Array, test: Callable[..., Array], step: int) -> Array:
        """Each cell is rounded the way that weakens the claim."""
        both, hit_only, set_only, neither = np.floor(cells.T * down).T * down[:, None]
        urn = both + hit_only + set_only + neither, both + set_only, both + hit_only
        return test(both - step, *urn)

    diagonal = np.array([1, -1, -1, 1])
    return Tails(tail(diagonal, stats.hypergeom.sf, 1), tail(-diagonal, stats.hypergeom.cdf, 0))


@quietly
def matched_tails(
    shared: Array, sizes: Array, hits: Array, totals: Array, effect: Array
) -> tuple[Array, Tails]:
    """The overlap expected within strata, and the Cochran-Mantel-Haenszel test against it.

    `sizes` is sets x strata. Where few are expected, a Poisson tail stands in for the normal.
    """
    share = np.nan_to_num(hits / totals)
    expected = sizes @ share
    spread = np.nan_to_num(share * (1 - share) / (totals - 1), posinf=0)
    sd = np.sqrt(effect * ((sizes * (totals - sizes)) @ spread))
    over, under = (special.ndtr((0.5 + sign * (shared - expected)) / sd) for sign in (-1, 1))
    rare = special.gammainc(np.maximum(shared / effect, 1e-9), expected / effect)
    return expected, Tails(np.where(expected / effect < 10, np.maximum(over, rare), over), under)
