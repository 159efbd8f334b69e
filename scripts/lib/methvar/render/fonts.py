"""Embeds fonts in a PDF quickly. Matplotlib otherwise spends half of a figure's time on that."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fontTools import subset

# How to choose and place glyphs, which a PDF has settled already.
_SHAPING_TABLES = ("GDEF", "GPOS", "GSUB", "MATH", "kern")


@contextmanager
def outlines_only() -> Iterator[None]:
    """Matplotlib has no setting for which of a font's tables fontTools reads."""
    load = subset.load_font

    def load_outlines(file: Any, options: Any) -> Any:
        font = load(file, options, dontLoadGlyphNames=True)
        for table in filter(font.has_key, _SHAPING_TABLES):
            del font[table]
        if "glyf" in font:  # a PDF finds these by number
            font.setGlyphOrder([".notdef", *map("g{}".format, range(1, font["maxp"].numGlyphs))])
        return font

    subset.load_font = load_outlines
    try:
        yield
    finally:
        subset.load_font = load
