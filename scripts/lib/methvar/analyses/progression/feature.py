"""Whether a comparison's top probes move further in later disease."""

from methvar.analyses.feature import Feature
from methvar.analyses.progression import checks, columns, text
from methvar.analyses.progression.settings import ProgressionSettings
from methvar.render.drawers import drawn_in

PROGRESSION = Feature(
    name="progression",
    settings=ProgressionSettings,
    check=checks.check,
    tables={"progression": columns.TABLES},
    findings=text.findings,
    figures=drawn_in("progression.figures", "ppv"),
    text=text,
)
