"""Regressions of MethyLight markers."""

from methvar.analyses.feature import Feature
from methvar.analyses.methylight import checks, columns, figures, text
from methvar.analyses.methylight.settings import MethylightSettings

METHYLIGHT = Feature(
    name="methylight",
    settings=MethylightSettings,
    check=checks.check,
    tables={"methylight": columns.TABLES},
    findings=text.findings,
    figures=[figures.markers, figures.forest, figures.histograms, figures.quantity, figures.spread],
    text=text,
    stands_alone=True,
)
