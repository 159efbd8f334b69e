"""A comparison's cell fractions, tested for a difference in mean and in spread."""

from methvar.analyses.composition import checks, columns, text
from methvar.analyses.feature import Feature
from methvar.engine.settings import ComparisonSettings
from methvar.render.drawers import drawn_in
from methvar.render.palette import STAGES

COMPOSITION = Feature(
    name="composition",
    settings=ComparisonSettings,
    check=checks.check,
    tables={"composition": columns.TABLES},
    findings=text.findings,
    figures=drawn_in("composition.figures", "fractions"),
    text=text,
    part_of="comparisons",
    palette=STAGES,
)
