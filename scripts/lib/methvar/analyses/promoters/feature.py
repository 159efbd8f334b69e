"""Promoters that are specific to one subtype."""

from methvar.analyses.feature import Feature
from methvar.analyses.promoters import checks, columns, figures, text
from methvar.analyses.promoters.settings import PromotersSettings
from methvar.render.palette import SUBTYPES

PROMOTERS = Feature(
    name="promoters",
    settings=PromotersSettings,
    check=checks.check,
    tables={"promoters": columns.TABLES},
    findings=text.findings,
    figures=[
        figures.calls,
        figures.loci,
        figures.heat_map,
        figures.replication,
        figures.coverage,
        figures.shapes,
    ],
    text=text,
    needs=checks.needs,
    palette=SUBTYPES,
)
