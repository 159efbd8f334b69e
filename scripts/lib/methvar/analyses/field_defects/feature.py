"""Each sample's burden of outliers, with its validation, progression and outcome."""

from methvar.analyses.feature import Feature
from methvar.analyses.field_defects import checks, columns, figures, figures_outcome, text
from methvar.analyses.field_defects.settings import FieldDefectsSettings
from methvar.render.palette import STAGES

FIELD_DEFECTS = Feature(
    name="field_defects",
    settings=FieldDefectsSettings,
    check=checks.check,
    tables={
        "field_defects": columns.TABLES,
        "field_outcome": columns.OUTCOME_TABLES,
        "field_regions": columns.REGION_TABLES,
    },
    findings=text.findings,
    figures=[
        figures.defects,
        figures.frequency,
        figures.validation,
        figures.later,
        figures.pairs,
        figures.scores,
        figures.locus,
        figures_outcome.clinical,
        figures_outcome.survival,
        figures.regions,
    ],
    text=text,
    palette=STAGES,
)
