"""The colours that groups of samples can take."""

from collections.abc import Iterator
from colorsys import hls_to_rgb
from itertools import count
from typing import NamedTuple

# From Okabe and Ito's scheme and Tol's muted one, both made for colour-blind readers.
GROUP_COLOURS = (
    *("#009E73", "#D55E00", "#332288", "#56B4E9", "#E69F00"),
    *("#882255", "#000000", "#CC79A7", "#0072B2", "#999933"),
)
_GOLDEN_TURN = 0.381966


class Palette(NamedTuple):
    """Features that show the same groups share one sequence of colours, from `start` on.

    A new comparison then does not recolour, and so redraw, the subtypes of the promoters.
    """

    name: str
    start: int = 0


STAGES, SUBTYPES = Palette("stages"), Palette("subtypes", 3)


def colours(start: int = 0) -> Iterator[str]:
    """Endless, since groups in one figure must differ; only the first ten are colour-blind-safe."""
    yield from GROUP_COLOURS[start:] + GROUP_COLOURS[:start]
    for step in count():
        shade = hls_to_rgb(step * _GOLDEN_TURN % 1, 0.35 + 0.15 * (step % 3), 0.6)
        yield "#" + bytes(round(255 * part) for part in shade).hex().upper()
