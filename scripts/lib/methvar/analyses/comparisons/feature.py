"""Every method's test of every probe, with its chance level."""

from methvar.analyses.comparisons import checks, columns, figures, text
from methvar.analyses.feature import Feature
from methvar.engine.settings import ComparisonSettings
from methvar.render.palette import STAGES

COMPARISONS = Feature(
    name="comparisons",
    settings=ComparisonSettings,
    check=checks.check,
    tables={"compare": columns.TABLES},
    findings=text.findings,
    figures=[
        figures.chance,
        figures.p_values,
        figures.variability_mean,
        figures.profiles,
        figures.types,
    ],
    text=text,
    palette=STAGES,
)
