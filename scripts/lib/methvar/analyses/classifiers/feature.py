"""A classifier of subtypes, and its accuracy."""

from methvar.analyses.classifiers import checks, columns, figures, text
from methvar.analyses.classifiers.settings import ClassifierSettings
from methvar.analyses.feature import Feature
from methvar.render.palette import SUBTYPES

CLASSIFIERS = Feature(
    name="classifiers",
    settings=ClassifierSettings,
    check=checks.check,
    tables={"classify": columns.TABLES},
    findings=text.findings,
    figures=[
        figures.curves,
        figures.confusion,
        figures.calibration,
        figures.distances,
        figures.wide_cpgs,
        figures.selection,
        figures.stability,
        figures.cpgs,
    ],
    text=text,
    palette=SUBTYPES,
)
