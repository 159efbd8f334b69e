"""The shortcuts in saving a figure change nothing that is seen."""

import re
import zlib
from io import BytesIO

import matplotlib as mpl
import numpy as np
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont
from matplotlib.figure import Figure

from methvar.render.fonts import outlines_only
from methvar.render.ticks import remember_ticks


def crowded():
    figure = Figure(figsize=(6, 3), layout="constrained")
    left, middle, right = figure.subplots(1, 3, sharey=True, width_ratios=(3, 1, 2))
    left.plot([1, 10**4], [0, 3e7])
    left.set(xscale="log", title="Significant β − é", xlabel="Probes", ylabel="Count")
    middle.twiny().set_xlabel("Above")
    figure.colorbar(right.scatter([0, 1], [0, 1e7], c=[0, 1]), label="Shade")
    return figure


def saved(figure, kind):
    content = BytesIO()
    with mpl.rc_context({"pdf.fonttype": 42}):
        figure.savefig(content, format=kind)
    return content.getvalue()


def embedded_outlines(pdf):
    outlines = []
    for stream in re.findall(rb"(?s)/Length1 \d+[^>]*>>\s*stream\n(.*?)endstream", pdf):
        font = TTFont(BytesIO(zlib.decompress(stream)))
        glyphs = font.getGlyphSet()
        for character, name in font.getBestCmap().items():
            glyphs[name].draw(pen := DecomposingRecordingPen(glyphs))
            outlines.append((character, glyphs[name].width, str(pen.value)))
    return set(outlines)


def test_remembered_ticks_give_the_same_pixels():
    quick = crowded()
    remember_ticks(quick)
    assert np.array_equal(*(np.frombuffer(saved(x, "rgba"), np.uint8) for x in (quick, crowded())))


def test_a_pdf_has_the_same_outline_for_each_of_its_characters():
    whole = embedded_outlines(saved(crowded(), "pdf"))
    with outlines_only():
        quick = embedded_outlines(saved(crowded(), "pdf"))
    assert quick <= whole
    assert set(map(ord, "βé−Count")) <= {character for character, *_ in quick}
